"""Show the library's own code in a chapter, so that what is read is what runs."""

import inspect
import textwrap
from dataclasses import dataclass
from typing import Any

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer


@dataclass(frozen=True, repr=False)
class SourceListing:
    code: str

    def __repr__(self) -> str:
        return self.code

    def _repr_html_(self) -> str:
        # Jupyter and nbconvert both colour the class "highlight" to suit their theme.
        return highlight(self.code, PythonLexer(), HtmlFormatter(cssclass="highlight"))


def show_source(*things: Any) -> SourceListing:
    """The highlighted source of functions, methods or classes."""
    return SourceListing("\n\n".join(textwrap.dedent(inspect.getsource(thing)) for thing in things))
