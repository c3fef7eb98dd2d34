"""What an exercise says to a student, as Markdown that needs no kernel to unfold."""

import inspect
import string
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from lecture_lib.practice.answers import plain

# "unclear" is not right, but may be honest: too few digits, or not the kind of value asked for.
Status = Literal["right", "wrong", "unclear", "unanswered"]
SIGNS = {"right": "✓", "wrong": "✗", "unclear": "?", "unanswered": "○"}
LONGEST_QUOTE = 400  # characters
AS_ENTITIES = {ord(c): f"&#{ord(c)};" for c in string.punctuation}


@dataclass(frozen=True, repr=False)
class Note:
    """Markdown that shows itself in a notebook."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class Verdict(Note):
    """What `check` returns. It is true only if the answer is right.

    A saved notebook keeps its exercise, status and causes in the output's metadata.
    """

    status: Status
    cause: str = ""  # the known mistake that explains a wrong answer, if exactly one does
    causes: tuple[str, ...] = ()  # of a whole problem: each part's cause
    exercise: str = ""  # such as "ch01.read_a_matrix", if it is one of the chapters'

    def __bool__(self) -> bool:
        return self.status == "right"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        causes = list(self.causes or filter(None, [self.cause]))
        record = {"status": self.status, "causes": causes}
        named = {"exercise": self.exercise} if self.exercise else {}
        return {"text/markdown": self.text}, {"lecture_lib": named | record}


def verdict(status: Status, text: str, cause: str = "") -> Verdict:
    return Verdict(f"{SIGNS[status]} {text} {cause}".strip(), status, cause)


def wrong(text: str, causes: Sequence[str] = ()) -> Verdict:
    """A wrong answer. If several mistakes would explain it, none is called its cause."""
    if len(causes) > 1:
        options = " ".join(f"({i}) {cause}" for i, cause in enumerate(causes, start=1))
        return verdict("wrong", f"{text} More than one mistake leads there. {options}")
    return verdict("wrong", text, *causes)


UNANSWERED = verdict("unanswered", "Not answered yet. Replace each `...` and run this cell again.")


def quote(value: Any, figures: int = 6) -> str:
    """A value, rounded and shortened, and safe from being read as Markdown, HTML or maths."""
    text = " ".join((value if isinstance(value, str) else _written(value, figures)).split())
    text = text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…"
    return f"<code>{text.translate(AS_ENTITIES)}</code>"


def _written(value: Any, figures: int) -> str:
    brackets = "()" if isinstance(value, tuple) else "[]"
    value = plain(value)
    if isinstance(value, float):
        return repr(float(f"{value:.{figures}g}") + 0.0)
    if isinstance(value, dict):
        brackets, items = "{}", [f"{k!r}: {_written(v, figures)}" for k, v in value.items()]
    elif isinstance(value, set | frozenset) and value:
        brackets, items = "{}", sorted(_written(item, figures) for item in value)
    elif isinstance(value, list):
        items = [_written(item, figures) for item in value[:LONGEST_QUOTE]]
    else:
        return repr(value)
    comma = "," if brackets == "()" and len(items) == 1 else ""
    return brackets[0] + ", ".join(items) + comma + brackets[1]


def quote_arguments(case: Sequence[Any], names: Sequence[str] = ()) -> str:
    """A function's arguments, rounded, a line each: as `name = value`, if their names are known."""
    lines = []
    for i, value in enumerate(case):
        text = _written(value, 6)
        text = f"np.array({text})" if isinstance(value, np.ndarray) else text
        if hasattr(value, "columns"):
            columns, index = _written(value.to_dict("list"), 6), _written(value.index, 6)
            text = f"pd.DataFrame({columns}, index={index})"
        lines.append(quote(f"{names[i]} = {text}" if i < len(names) else text))
    return "  \n".join(lines)


def fold(title: str, body: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"


def markdown_table(header: Sequence[Any], rows: Any) -> str:
    """A table for a question or a solution."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def vector(values: Any) -> str:
    """Numbers for a question or a solution, to four decimals at most: (1, -0.25)."""
    return f"({', '.join(f'{round(value, 4) + 0.0:g}' for value in values)})"


def code_block(function: Any) -> str:
    """A function's source without its type annotations, so that a student can paste and run it."""
    source = textwrap.dedent(inspect.getsource(function))
    body = source.partition(":\n")[2]
    arguments = (
        p.replace(annotation=p.empty) for p in inspect.signature(function).parameters.values()
    )
    return f"```python\ndef {function.__name__}({', '.join(map(str, arguments))}):\n{body}```"
