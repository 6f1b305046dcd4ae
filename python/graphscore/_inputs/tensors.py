"""Other libraries' arrays, as NumPy's."""

from typing import Any

import numpy as np

# NumPy has no such types, and float32 holds their values exactly.
_NARROW = ("bfloat16", "float8")


def _plain(tensor: Any) -> Any:
    """A torch tensor that NumPy can read: with no gradient, on the CPU, and of a type it has."""
    tensor = tensor.detach().cpu()
    return (
        tensor.float() if str(tensor.dtype).removeprefix("torch.").startswith(_NARROW) else tensor
    )


def as_numpy(source: Any) -> Any:
    array = np.asarray(_plain(source) if hasattr(source, "detach") else source)
    return array.astype(np.float32) if array.dtype.name.startswith(_NARROW) else array


def is_sparse(source: Any) -> bool:
    return str(getattr(source, "layout", "")).startswith("torch.sparse")


def entries(tensor: Any) -> tuple[Any, Any, Any]:
    """The rows, columns and values of a sparse torch matrix."""
    tensor = tensor.detach().cpu().to_sparse_coo()
    # One whose rows are stored whole has a single sparse axis.
    tensor = (tensor.to_dense().to_sparse() if tensor.dense_dim() else tensor).coalesce()
    rows, columns = as_numpy(tensor.indices())
    return rows, columns, as_numpy(tensor.values())
