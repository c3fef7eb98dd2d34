"""Runs in a chapter's kernel while the site is built, and films each explorer that is shown."""

import base64
import io
from typing import Any

import numpy as np
from IPython.core.formatters import JSONFormatter
from IPython.core.interactiveshell import InteractiveShell

from lecture_lib.explore.engine import Explorer

FILM = "application/vnd.lecture-lib.film+json"
BUDGET = 1_000_000  # bytes of frames for one explorer; past it, steps are left out evenly


def film(explorer: Explorer) -> dict[str, Any]:
    shown = _frame(explorer, explorer.step)
    size = max(len(frame["image"]) for frame in [shown, _frame(explorer, explorer.n_steps - 1)])
    affordable = 0 if explorer.error else min(explorer.n_steps, BUDGET // (size * 3 // 4))
    spread = np.linspace(0, explorer.n_steps - 1, affordable).round().astype(int)
    steps = sorted({explorer.step, *spread.tolist()})
    return {
        "frames": [_frame(explorer, step) for step in steps],
        "first": steps.index(explorer.step),
        "delay": 1000 * explorer.scene.seconds_per_step,
    }


def _frame(explorer: Explorer, step: int) -> dict[str, str]:
    picture, caption, label, error = explorer.frame(step)
    image = io.BytesIO()
    picture.save(image, "WEBP", quality=75, method=2)
    encoded = base64.b64encode(image.getvalue()).decode()
    return {"image": encoded, "caption": caption or error, "label": label}


def start_filming() -> None:
    display: Any = InteractiveShell.instance().display_formatter
    display.formatters[FILM] = JSONFormatter(parent=display, print_method="_repr_film_")
    display.formatters[FILM].for_type(Explorer, film)
    display.active_types = [*display.active_types, FILM]
