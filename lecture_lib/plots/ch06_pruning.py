"""Chapter 06's figures: training and validation error as a tree grows."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from lecture_lib.plots.style import ABOVE, COLOURS, GREY, INK, axes, plain

TRAINING: dict[str, Any] = {"color": GREY, "ls": "--", "label": "training"}
VALIDATION: dict[str, Any] = {"color": COLOURS[6], "label": "validation"}


def error_axes(ax: Axes) -> None:
    """The labels and key of a plot of training and validation error."""
    ax.set_ylabel("error")
    ax.yaxis.set_major_formatter("{x:.0%}")
    keys = [Line2D([], [], **look) for look in (TRAINING, VALIDATION)]
    ax.legend(handles=keys, ncols=2, **ABOVE)


def error_curves(errors: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Training and validation error against the index, with the best validation error ringed.

    Args:
        errors: A DataFrame with the columns `training` and `validation`.
        ax: The Axes to draw on; by default, a new figure.

    Example:
        >>> errors = pd.DataFrame({"training": [0.3, 0.1, 0], "validation": [0.3, 0.2, 0.25]})
        >>> ax = ll.plots.error_curves(errors.rename_axis("depth"))
    """
    ax = axes(ax)
    for look in (TRAINING, VALIDATION):
        ax.plot(errors.index, errors[look["label"]], marker="o", **look)
    best = errors["validation"].idxmin()
    ax.plot(best, errors["validation"][best], "o", ms=17, mfc="none", mec=INK, mew=1.8)
    ax.set_xlabel(plain(errors.index.name))
    error_axes(ax)
    return ax
