"""One look for every figure: large type, and classes told apart by marker as well as colour."""

from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

# Okabe and Ito's colour-blind-safe palette, then three of Paul Tol's.
COLOURS = [
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00",
    "#56B4E9", "#332288", "#999933", "#882255", "#555555",
]  # fmt: skip
MARKERS = "o^sDvPX*<>h"  # one more than the colours, so the pairs do not repeat
DASHES = ["-", "--", ":", "-."]
INK, GREY, HIGHLIGHT = "#1a1a1a", "#8a8a8a", "#F0E442"

# Places for a legend, where it hides no data.
ABOVE: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
BESIDE: dict[str, Any] = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}

CJK_FONTS = [
    "Noto Sans CJK JP", "Noto Sans CJK KR", "Noto Sans CJK SC", "Noto Sans KR", "Noto Sans SC",
    "Malgun Gothic", "Microsoft YaHei", "Microsoft JhengHei", "Apple SD Gothic Neo",
    "AppleGothic", "PingFang SC", "Arial Unicode MS", "NanumGothic", "WenQuanYi Zen Hei",
    "WenQuanYi Micro Hei",
]  # fmt: skip


def colour(k: int) -> str:
    """The colour of class number k."""
    return COLOURS[k % len(COLOURS)]


def marker(k: int) -> str:
    return MARKERS[k % len(MARKERS)]


def line(k: int) -> dict[str, Any]:
    """The colour and dashes of curve number k."""
    return {"color": colour(k), "ls": DASHES[k % len(DASHES)]}


def jitter(n: int, reach: float = 0.25) -> np.ndarray:
    """Small offsets, always the same, that keep equal values apart in a strip of points."""
    return np.random.default_rng(0).uniform(-reach, reach, n)


def tint(k: int, strength: float = 0.2) -> tuple[float, float, float]:
    """Class k's colour mixed with white, for backgrounds."""
    red, green, blue = 1 - strength * (1 - np.array(to_rgb(colour(k))))
    return red, green, blue


def plain(name: object) -> str:
    """A column or class name, safe from being read as a $formula$."""
    return str(name).replace("$", r"\$")


def clipped(text: str, letters: int) -> str:
    """The text or, if it has more letters than this, its start and an ellipsis."""
    return text if len(text) <= letters else text[: letters - 1] + "…"


def name_rows(ax: Axes, names: Any) -> None:
    """Label a line of the plot with each name, from the top down."""
    ax.set_yticks(range(len(names)), map(plain, names))
    ax.set_ylim(len(names) - 0.5, -0.5)


@cache
def fonts() -> list[str]:
    """The course's typeface, then any installed ones that have Korean and Chinese."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in CJK_FONTS if name in installed)]


def style() -> Any:
    """The course's matplotlib settings."""
    return {
        "font.family": fonts(),
        "font.size": 14,
        "axes.titlesize": 15,
        "axes.prop_cycle": mpl.rcsetup.cycler(color=COLOURS),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "xtick.labelsize": 13,
        "ytick.labelsize": 13,
        "legend.fontsize": 13,
        "legend.frameon": False,
        "lines.linewidth": 2.5,
        "figure.figsize": (8, 4),
        "figure.dpi": 100,
    }


def use_style() -> None:
    """Give this notebook's figures the course's look.

    Example:
        >>> import matplotlib
        >>> with matplotlib.rc_context():  # in a notebook, the one call is enough
        ...     ll.plots.use_style()
    """
    mpl.rcParams.update(style())


def panels(n: int = 1, size: tuple[float, float] | None = None, **options: Any) -> Any:
    """A new figure, as one Axes or a row of n.

    Args:
        n: The number of panels.
        size: The width and height, in inches.
        options: These go to `pyplot.subplots`.

    Example:
        >>> left, right = ll.plots.panels(2, sharey=True)
    """
    import matplotlib.pyplot as plt  # explorers draw without pyplot

    mpl.rcParams["font.family"] = list(dict.fromkeys([*mpl.rcParams["font.family"], *fonts()]))
    size = size or ((8, 4) if n == 1 else (10.5, 3.8))
    return plt.subplots(ncols=n, figsize=size, layout="constrained", **options)[1]


def axes(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    """The Axes that the caller gave, or a new one."""
    return panels(size=size) if ax is None else ax
