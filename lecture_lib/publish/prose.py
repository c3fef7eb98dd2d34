"""A notebook's Markdown as HTML, with its maths as MathML."""

import re
from typing import Any

from latex2mathml.converter import convert
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

SYNONYMS = {  # what latex2mathml lacks, or sets badly
    "{aligned}": "{align*}",
    r"\arg": r"\operatorname{arg}",
    r"\bar": r"\overline",
    r"\lvert": "|",
    r"\rvert": "|",
}


class Renderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return f'<span class="formula">{_mathml(body, "block")}</span>'

    def link(self, text: str, url: str, title: Any = None) -> str:
        return super().link(text, re.sub(r"^(\w+)\.ipynb", r"\1.html", url), title)


def _mathml(latex: str, display: str) -> str:
    for unknown, known in SYNONYMS.items():
        latex = latex.replace(unknown, known)
    mathml = convert(latex, display=display)
    return re.sub(r"<mi>(?=(ln|log|exp)<)", '<mi class="function">', mathml)  # to space them


def to_html(markdown: str) -> str:
    renderer = Renderer(escape=False, anchor_link_text="#")
    return MarkdownWithMath(renderer=renderer).render(markdown)
