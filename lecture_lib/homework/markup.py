"""Students' and markers' Markdown as HTML that runs nothing and fetches nothing."""

import re
from base64 import b64encode
from html import escape
from typing import Any
from urllib.parse import unquote

from nbconvert.filters.markdown_mistune import MarkdownWithMath

from lecture_lib.homework.work import Cell
from lecture_lib.publish.prose import Renderer

PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
LONGEST = 50_000  # characters. A longer text is shown as it was typed, and cut short.


class Inert(Renderer):
    def __init__(self, attachments: dict[str, dict[str, str]]) -> None:
        super().__init__(escape=True, allow_harmful_protocols=False, exclude_anchor_links=True)
        self.pasted = attachments

    def image(self, text: str, url: str, title: Any = None) -> str:
        """A pasted picture is shown, and any other is named."""
        bundle = self.pasted.get(unquote(url).removeprefix("attachment:"), {})
        if inline := re.fullmatch(r"data:([\w/]+);base64,(.*)", url):
            bundle = {inline[1]: inline[2]}
        return picture(bundle) or f"<i>[a picture that was not handed in: {escape(url[:200])}]</i>"

    def block_code(self, code: str, info: Any = None) -> str:
        return preformatted(code)


def inert_html(markdown: str, attachments: dict[str, dict[str, str]] | None = None) -> str:
    if len(markdown) > LONGEST:
        return preformatted(markdown)
    try:
        return MarkdownWithMath(renderer=Inert(attachments or {})).render(markdown)
    except RecursionError:
        return preformatted(markdown)


def cell_html(cell: Cell) -> str:
    """A cell as the student saw it: Markdown with its pictures, or code with its output."""
    if cell.is_code:
        return preformatted(cell.source) + outputs_html(cell)
    unshown = [
        b
        for name, b in cell.attachments.items()
        if f"](attachment:{name}" not in unquote(cell.source)
    ]
    return inert_html(cell.source, cell.attachments) + "".join(map(picture, unshown))


def outputs_html(cell: Cell) -> str:
    return "".join(picture(o) or preformatted(o.get("text/plain", "")) for o in cell.outputs[:50])


def picture(bundle: dict[str, str]) -> str:
    """In an <img>, even an SVG runs nothing."""
    if svg := bundle.get("image/svg+xml"):
        is_text = svg.lstrip().startswith("<")
        bundle = {"image/svg+xml": b64encode(svg.encode()).decode() if is_text else svg}
    for kind in (*PICTURES, "image/svg+xml"):
        if kind in bundle:
            data = escape("".join(bundle[kind].split()))
            return f'<img alt="A picture" style="max-width: 100%" src="data:{kind};base64,{data}">'
    return ""


def preformatted(text: str) -> str:
    text = text[:LONGEST] + "…" * (len(text) > LONGEST)
    return f"<pre>{escape(text)}</pre>" if text.strip() else ""
