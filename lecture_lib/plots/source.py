"""Show the library's own code in a chapter, so that what is read is what runs."""

import inspect
import re
import textwrap
from dataclasses import dataclass
from typing import Any

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

DOCSTRING = re.compile(r'(:\n +r?""")(.*?)"""', re.DOTALL)  # a string that opens a block


@dataclass(frozen=True, repr=False)
class SourceListing:
    code: str

    def __repr__(self) -> str:
        return self.code

    def _repr_html_(self) -> str:
        # Jupyter and nbconvert both colour the class "highlight" to suit their theme.
        return highlight(self.code, PythonLexer(), HtmlFormatter(cssclass="highlight"))


def show_source(*things: Any) -> SourceListing:
    """The highlighted source of functions, methods or classes.

    Each docstring is cut to its first paragraph, so that the code fits on a slide. `?` shows all.

    Args:
        things: One or more functions, methods or classes.

    Example:
        >>> ll.show_source(ll.metrics.roc_auc)
        def roc_auc(...
    """
    sources = (textwrap.dedent(inspect.getsource(thing)) for thing in things)
    return SourceListing("\n\n".join(map(_shorten_docstrings, sources)))


def _shorten_docstrings(code: str) -> str:
    return DOCSTRING.sub(lambda found: found[1] + found[2].split("\n\n")[0] + '"""', code)
