"""Other libraries' arrays, as NumPy's and SciPy's."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Coordinates(NamedTuple):
    """Stands in for a SciPy COO matrix, as SciPy may not be installed."""

    shape: tuple[int, ...]
    row: NDArray[Any]
    col: NDArray[Any]
    data: NDArray[Any]
    format: str = "coo"

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.data.dtype

    def tocoo(self) -> "Coordinates":
        return self


def as_numpy(source: Any) -> NDArray[Any]:
    """A dense array of any shape. Types that NumPy lacks become float32, which holds them all."""
    if hasattr(source, "is_sparse") and hasattr(source, "detach"):
        tensor = source.detach().cpu().to_dense()
        is_narrow = str(tensor.dtype).startswith(("torch.bfloat16", "torch.float8"))
        source = (tensor.float() if is_narrow else tensor).numpy(force=True)
    array = np.asarray(source)
    # JAX takes bfloat16 and its like from this package.
    return array.astype(np.float32) if array.dtype.type.__module__ == "ml_dtypes" else array


def as_coordinates(source: Any) -> Coordinates | None:
    """The entries of a sparse tensor of torch or JAX; None for anything else."""
    if str(getattr(source, "layout", "")).startswith("torch.sparse"):
        return _from_torch(source)
    if hasattr(source, "to_bcoo"):
        return _from_jax(source.to_bcoo())
    return _from_jax(source) if hasattr(source, "update_layout") else None


def _from_torch(tensor: Any) -> Coordinates | None:
    if tensor.dense_dim():
        # Whole rows are stored, so there are no columns to list.
        return None
    tensor = tensor.detach().cpu().to_sparse_coo().coalesce()
    indices = as_numpy(tensor.indices())
    return Coordinates(tuple(tensor.shape), indices[0], indices[-1], as_numpy(tensor.values()))


def _from_jax(matrix: Any) -> Coordinates:
    matrix = matrix.update_layout(n_batch=0, n_dense=0)
    indices = as_numpy(matrix.indices)
    # JAX pads with entries that lie outside the matrix.
    inside = (indices < matrix.shape).all(axis=1)
    values = as_numpy(matrix.data)[inside]
    return Coordinates(matrix.shape, indices[inside, 0], indices[inside, -1], values)
