"""The Axes to draw on."""

from matplotlib.axes import Axes


def axes_or_new(ax: Axes | None, side: float = 5) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(side, side), layout="constrained")[1]
