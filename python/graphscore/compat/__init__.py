"""Drop-ins for other tools' scorers: the same names, arguments and definitions.

Those that compare two graphs also take `node_order`, for a bare matrix against numbered nodes that
are out of order. The rows then follow the order of "insertion", as in the originals, or of the
"labels". Without it, the two must give the same answer.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["castle", "cdt", "gadjid", "grasps", "notears"]

if TYPE_CHECKING:
    from graphscore.compat import castle, cdt, gadjid, grasps, notears
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f".{name}", __name__)

    def __dir__() -> list[str]:
        return __all__
