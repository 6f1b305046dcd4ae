"""The public objects that hold a matrix."""

from collections.abc import Hashable
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .. import _core
from .._typing import Columns, Direction, MatrixLike, NodeList
from .door import as_precision, content, to_matrix
from .labels import some
from .matrices import Square
from .request import checked


class _Holder:
    __slots__ = ("_square",)
    _square: Square

    def __graphscore__(self) -> Square:
        return self._square

    @property
    def nodes(self) -> tuple[Hashable, ...]:
        """The labels of the rows and columns; 0..d-1 if there were none."""
        return tuple(self._square.nodes.labels)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._square.size} nodes: {some(self.nodes)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._square,)


class Matrix(_Holder):
    """A square matrix with its nodes, as `read_matrix` returns it. Every function accepts one.

    Make one to say how a table in memory is to be read. The options are those of `read_matrix`.
    """

    __slots__ = ()

    def __init__(
        self,
        matrix: MatrixLike,
        nodes: NodeList = None,
        *,
        format: Literal["matrix", "edges"] | None = None,
        columns: Columns | None = None,
        direction: Direction | None = None,
    ) -> None:
        request = checked("scores", format, ("matrix", "edges"), columns, direction)
        square = to_matrix(content(matrix, "matrix", request), "matrix", nodes)
        self._square = square.transposed() if direction == "column_to_row" else square

    @property
    def shape(self) -> tuple[int, int]:
        return (self._square.size,) * 2

    @property
    def values(self) -> NDArray[Any]:
        """The cells as a dense array."""
        return self._square.dense()

    @property
    def T(self) -> "Matrix":
        """The transpose, for scores that were written from column to row."""
        return Matrix(self._square.transposed())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return (np.array if copy else np.asarray)(self.values, dtype=dtype)

    def to_pandas(self) -> Any:
        """A DataFrame with the nodes on both axes."""
        import pandas

        return pandas.DataFrame(self.values, index=list(self.nodes), columns=list(self.nodes))


class Precision(_Holder):
    """A precision matrix that is checked, ordered and factored once, for use with many estimates.

    It takes a copy, and is accepted wherever a matrix is. The factor is made by the first call
    that needs it, and that call fails if the matrix is not positive definite.
    """

    __slots__ = ()

    def __init__(self, truth: MatrixLike) -> None:
        square = as_precision(truth, "truth")
        if square.prepared is None:
            square = square.snapshot()
            prepared = _core.Prepared(square.cells, argument="truth", labels=square.nodes.labels)
            nodes = square.nodes._replace(positional=not square.is_pattern)
            square = square._replace(nodes=nodes, prepared=prepared)
        self._square = square
