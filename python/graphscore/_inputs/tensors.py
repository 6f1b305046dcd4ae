"""Other libraries' arrays, as NumPy's."""

from typing import Any

import numpy as np


def as_numpy(source: Any, argument: str) -> Any:
    """An array of any shape."""
    return np.asarray(source)
