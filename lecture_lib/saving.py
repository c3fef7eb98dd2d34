"""Keep saved notebooks readable without the kernel that made them."""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
EXPLORER = "Explorer: "  # how an explorer's plain text starts, and no other widget's


def keep_stills(notebook: dict[str, Any]) -> None:
    """Drop the live half of each explorer's output, which leaves its still.

    A widget lives in its kernel, so a saved one would reopen as "model not found".
    """
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            text = "".join(data.get("text/plain", ""))  # a string, or a list of lines
            if text.startswith(EXPLORER) and "image/png" in data:
                data.pop(WIDGET_VIEW, None)


def before_save(model: dict[str, Any], **_: Any) -> None:
    """A `pre_save_hook` for Jupyter, which jupyter/server.py adds to every server."""
    if model.get("type") == "notebook" and model.get("content"):
        keep_stills(model["content"])
