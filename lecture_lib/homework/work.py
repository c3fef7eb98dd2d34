"""Read a notebook as a student saved it, and tell their own cells from those handed out."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, NamedTuple

from lecture_lib.errors import InputError
from lecture_lib.homework import limits

ESSAY_WORDS = 20  # fewer, away from a written question, are a name or a remark


class Slot(NamedTuple):
    """A cell that was handed out."""

    id: str
    role: str  # text, given, question, code (an answer), written (an answer) or test
    question: str
    digest: str


@dataclass(eq=False)
class Cell:
    is_code: bool
    source: str
    ids: list[str] = field(default_factory=list)  # nbgrader's and Jupyter's: either may be lost
    is_answer: bool = False  # by nbgrader's metadata
    count: int | None = None  # the n of In [n]
    outputs: list[dict[str, str]] = field(default_factory=list)  # each by media type
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)  # pasted pictures
    is_untouched: bool = False  # by the notebook's own record, which a mended key does not change
    # Where it stands in the assignment, which `find_work` fills in.
    origin: Slot | None = None  # the cell that it started as
    question: str = ""  # the question that it stands under, if any
    position: int = 0  # the furthest slot that the notebook has reached here

    @property
    def prose(self) -> str:
        """Its words: all of a Markdown cell, or a code cell's comments and long strings."""
        if not self.is_code:
            return self.source
        return " ".join(re.findall(r'#.*|"""[\s\S]*?"""', self.source))


@dataclass
class Work:
    slots: list[Slot]
    cells: list[Cell] = field(default_factory=list)  # those that the student changed or added
    kept: dict[str, Cell] = field(default_factory=dict)  # the others, by slot
    found: set[str] = field(default_factory=set)  # the slots that occur, changed or not

    def under(self, question: str) -> list[Cell]:
        return [cell for cell in self.cells if cell.question == question]

    def essay(self, question: str) -> list[Cell]:
        """A written answer: what is under its question, and words between that and the last."""
        mine = [i for i, slot in enumerate(self.slots) if slot.question == question]
        before = [i for i, slot in enumerate(self.slots[: mine[0]]) if slot.question]
        last = before[-1] if before else 0
        gap = range(last + (self.slots[last].role == "written"), mine[0])
        return [
            cell
            for cell in self.cells
            if cell.question == question
            or (cell.position in gap and (_is_long(cell) or not cell.is_code))
        ]

    def words_for(self, question: str) -> list[Cell]:
        """All that a marker might take for a written answer, wherever it was put."""
        essay = self.essay(question)
        others = {s.question for s in self.slots if s.role == "written"} - {question}

        def may_be_part(cell: Cell) -> bool:
            is_loose = not cell.is_code and cell.question not in others
            return is_loose and (not essay or (_is_long(cell) and not cell.origin))

        return [cell for cell in self.cells if cell in essay or may_be_part(cell)]


def _is_long(cell: Cell) -> bool:
    return len(cell.prose.split()) >= ESSAY_WORDS


def digest(source: str) -> str:
    return hashlib.sha256("".join(source.split()).encode()).hexdigest()[:16]


def digest_of(cells: list[Cell]) -> str:
    pictures = [cell.attachments for cell in cells if cell.attachments]
    return digest("".join(dict.fromkeys(cell.source for cell in cells)) + ascii(pictures))


def read_limited(file: IO[bytes]) -> bytes:
    data = file.read(limits.NOTEBOOK_MEGABYTES * 2**20 + 1)
    if len(data) > limits.NOTEBOOK_MEGABYTES * 2**20:
        raise InputError(f"It is larger than {limits.NOTEBOOK_MEGABYTES} MB. Clear its outputs.")
    return data


def open_notebook(path: Path) -> tuple[list[Cell], dict[str, Any]]:
    try:
        with path.open("rb") as file:
            return read_notebook(read_limited(file))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_notebook(data: bytes) -> tuple[list[Cell], dict[str, Any]]:
    """The cells, and what release recorded in the notebook's metadata.

    Damage to an output, which nbformat would reject, costs nothing.
    """
    try:
        notebook = json.loads(data)
        if len(notebook["cells"]) > limits.CELLS:
            raise InputError(f"It has more than {limits.CELLS} cells.")
        cells = [_read_cell(cell) for cell in notebook["cells"]]
        record = _dict(_dict(notebook.get("metadata")).get("lecture_lib"))
        handed_out = set(re.findall(r"\w+", str(record.get("slots"))))
        for cell in cells:
            cell.is_untouched = digest(cell.source) in handed_out
        return cells, record
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        cause = "is not a Jupyter notebook, or was cut short" if data.strip() else "is empty"
        raise InputError(f"It {cause}.") from None


def _read_cell(cell: dict[str, Any]) -> Cell:
    nbgrader = (cell.get("metadata") or {}).get("nbgrader") or {}
    count, outputs = cell.get("execution_count"), cell.get("outputs")
    return Cell(
        cell["cell_type"] == "code",
        _text(cell.get("source", "")).replace("\r\n", "\n"),
        [str(name) for name in (nbgrader.get("grade_id"), cell.get("id")) if name],
        bool(nbgrader.get("solution")),
        count if isinstance(count, int) else None,
        [
            _bundle(output.get("data") or {"text/plain": output.get("text")})
            for output in map(_dict, outputs if isinstance(outputs, list) else [])
        ],
        {name: _bundle(picture) for name, picture in _dict(cell.get("attachments")).items()},
    )


def _bundle(data: Any) -> dict[str, str]:
    return {kind: _text(v) for kind, v in _dict(data).items() if isinstance(v, str | list)}


def _dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(lines: str | list[str]) -> str:
    text = lines if isinstance(lines, str) else "".join(map(str, lines))
    return text.encode(errors="replace").decode()


def find_work(cells: list[Cell], slots: list[Slot]) -> Work:
    """Know each cell by its id or, failing that, by its text. What is unchanged is not work."""
    by_id = {slot.id: slot for slot in slots}
    written = {slot.question for slot in slots if slot.role == "written"}
    work, question, previous, position = Work(slots), "", -1, -1
    for cell in cells:
        text = digest(cell.source)
        alike = [slot for slot in slots if slot.digest == text]
        named = [by_id[name] for name in cell.ids if name in by_id]
        # Written answers all start as the same words, so take the next one first.
        origins = named + [slot for slot in alike if slots.index(slot) > previous] + alike
        if origin := origins[0] if origins else None:
            work.found.add(origin.id)
            question, previous = origin.question, slots.index(origin)
            position = max(position, previous)
        cell.origin, cell.question, cell.position = origin, question, position
        # A question with numbers that were not released to this student has to be seen.
        is_question = origin and origin.role == "question" and origin.question not in written
        if alike or (cell.is_untouched and not is_question):
            work.kept |= {origin.id: cell} if origin else {}
        elif cell.source.strip() and f"{question}-worked" not in cell.ids:  # as a key has
            work.cells.append(cell)
    for cell in work.cells:  # one stray key turns a code answer into Markdown
        if cell.origin and cell.origin.role == "code":
            cell.is_code |= not any(c.is_code and c.origin == cell.origin for c in work.cells)
    return work
