"""The table that `compare.models` returns, as a figure."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from lecture_lib.compare import BASELINE, MEASURES
from lecture_lib.inputs import InputError, check_choice
from lecture_lib.plots.style import GREY, INK, colour, panels, plain

TITLES = {
    "accuracy": "accuracy ± spread",
    "fit_ms": "fit (ms)",
    "predict_ms": "predict (ms)",
    "noise_loss": "loss to noise",
    "growth": "time for\n2× the rows",
    "size_kb": "size (kB)",
}


def comparison(table: pd.DataFrame, show: Sequence[str] = tuple(TITLES), ax: Any = None) -> Any:
    """The result of `compare.models`, a panel for each measure in `show`; `ax` has as many Axes."""
    if not isinstance(table, pd.DataFrame) or not set(MEASURES) <= set(table.columns):
        raise InputError("Give the whole table that compare.models(X, y) returned.")
    show = [show] if isinstance(show, str) else list(show)
    for measure in show or [""]:
        check_choice("A measure to show", measure, TITLES)
    rivals = table.drop(index=BASELINE, errors="ignore")
    if ax is None:
        widths = [2 if measure == "accuracy" else 1 for measure in show]
        size = (min(11, 5 + 1.8 * sum(widths)), 1.1 + 0.29 * max(len(rivals), 3))
        ax = panels(len(show), size, width_ratios=widths)
    for i, (panel, measure) in enumerate(zip(np.ravel(ax), show, strict=True)):
        rows = np.arange(len(rivals))
        panel.set_yticks(rows, [plain(name) if i == 0 else "" for name in rivals.index])
        panel.set(ylim=(max(len(rivals), 1) - 0.4, -0.6), axisbelow=True)
        panel.set_xlabel(TITLES[measure], fontsize=13)
        panel.tick_params(left=False, labelsize=12)
        panel.grid(axis="y", color="#e4e4e4")
        error = rivals["spread"] if measure == "accuracy" else None
        panel.errorbar(rivals[measure], rows, xerr=error, fmt="o", color=colour(0), ms=7, lw=2)
        _scale(panel, measure, table, narrow=len(show) > 4)
    return ax


def _scale(ax: Axes, measure: str, table: pd.DataFrame, narrow: bool) -> None:
    ax.margins(x=0.1)
    ax.locator_params(axis="x", nbins=6 if measure == "accuracy" else 2 if narrow else 4)
    if measure in ("accuracy", "noise_loss"):
        ax.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{100 * x:.4g}%"))
    if measure == "accuracy" and BASELINE in table.index:
        baseline = table.loc[BASELINE, "accuracy"]
        ax.axvline(baseline, color=INK, ls="--", lw=1.5)
        ax.set_title(f"- - baseline {baseline:.1%}", fontsize=12, loc="left")
    elif measure in ("noise_loss", "growth"):
        ax.axvline(0 if measure == "noise_loss" else 1, color=GREY, lw=1)
        if measure == "growth":
            ax.xaxis.set_major_formatter("{x:g}×")
    elif measure != "accuracy" and table[measure].drop(BASELINE, errors="ignore").notna().any():
        ax.set_xscale("log")
        ax.set_xlim(10 ** np.floor(np.log10(ax.dataLim.x0)) / 1.3, ax.dataLim.x1 * 2)
        ax.xaxis.set_major_locator(LogLocator(numticks=3 if narrow else 5))
        ax.xaxis.set_minor_locator(NullLocator())
        ax.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:g}"))
