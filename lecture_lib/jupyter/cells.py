"""Read a saved notebook, and reduce each cell to a fingerprint.

Notebooks are handled as plain JSON, which is many times quicker than validating them. Students'
notebooks store these fingerprints, so the way that they are computed must not change.
"""

import json
import re
import zlib
from dataclasses import astuple, dataclass, replace
from typing import Any

from lecture_lib.errors import InputError

Json = dict[str, Any]

KEY = "lecture_lib"  # our entry in the metadata of a notebook, a cell or an output
QUESTION = re.compile(r"^(\w+) *= *(?:\w+\.)*(ch\d+\.\w+)\(([^#\n]*)", re.MULTILINE)
CHECK = re.compile(r"^[^#\n]*?\b(\w+)\.check\(", re.MULTILINE)


def parse(data: bytes, name: str) -> Json:
    try:
        notebook = json.loads(data)
        for cell in notebook["cells"]:
            cell["metadata"] = metadata = dict(cell.get("metadata", {}))
            # Read once here whatever is read later, so that nothing later meets a wrong type.
            texts = [cell["cell_type"], source(cell), slide_type(cell), *metadata.get("tags", [])]
            "".join([*texts, *pictures(cell), *map(markdown, cell.get("outputs", []))])
        return notebook | {"metadata": dict(notebook.get("metadata", {}))}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{name} is damaged, or is not a Jupyter notebook.") from None


def dump(notebook: Json) -> bytes:
    """In Jupyter's own layout."""
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    return text.encode("utf-8", "backslashreplace")


def source(cell: Json) -> str:
    return "".join(cell["source"])


def markdown(output: Json) -> str:
    return "".join(output.get("data", {}).get("text/markdown", ""))


def statement(cell: Json) -> str:
    """The question that a cell shows, without what follows: how to type it, and the hints."""
    shown = next(filter(None, map(markdown, cell.get("outputs", []))), "")
    return re.split("Answer with a letter|<details", shown)[0].strip()


def digest(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}" if text else ""


def display_digest(cell: Json) -> str:
    outputs = [output | {"execution_count": 0} for output in cell.get("outputs", [])]
    return digest(json.dumps(outputs, sort_keys=True)) if outputs else ""


def pictures(cell: Json) -> list[str]:
    """What is attached to a cell, however a program has broken it into lines."""
    attached = cell.get("attachments") or {}
    return sorted("".join("".join(data).split()) for a in attached.values() for data in a.values())


@dataclass(frozen=True)
class Fingerprint:
    """Enough of a cell to recognise it later, and to tell what has changed in it."""

    id: str
    kind: str  # the cell's type, or "kept" for what an earlier update set aside
    lines: str  # a digest of each picture and each line that is not blank, with spaces between
    slide: str
    display: str  # a digest of the outputs
    role: str = ""  # "question" or "answer", in an exercise
    exercise: str = ""  # "ch05.best_subset"
    variable: str = ""  # "ex2"
    statement: str = ""  # a digest of the question's words and seed, if the words were saved

    @property
    def text(self) -> tuple[str, str]:
        return self.kind, self.lines

    def pack(self) -> str:
        return "|".join(astuple(self)).rstrip("|")

    @classmethod
    def unpack(cls, packed: str) -> "Fingerprint":
        fields = packed.split("|")
        return cls(*fields, *[""] * (5 - len(fields)))


def outline(cells: list[Json], displays: bool = True) -> list[Fingerprint]:
    """The fingerprint of each cell. Without `displays` it is quicker, and ignores the outputs."""
    result, exercises = [], {}
    for cell in cells:
        kind, text, metadata = cell["cell_type"], source(cell), cell["metadata"]
        # To renumber an exercise is not to change it.
        plain = re.sub(r"\bex\d+\b", "ex", text) if kind == "code" else text
        lines = [line.rstrip() for line in plain.splitlines() if line.strip()]
        entry = Fingerprint(
            id=str(cell.get("id") or metadata.get("id", "")),  # Colab moves it
            kind="kept" if KEY in metadata and kind != "code" else kind,
            lines=" ".join(map(digest, lines + pictures(cell))),
            slide=slide_type(cell),
            display=display_digest(cell) if displays else "",
        )
        if kind == "code" and (asked := QUESTION.search(text)):
            name, exercise, arguments = asked.groups()
            exercises[name] = exercise
            words = " ".join(statement(cell).split())
            words = digest(words and words + arguments.replace(" ", ""))  # a seed not yet run
            entry = replace(
                entry, role="question", exercise=exercise, variable=name, statement=words
            )
        elif kind == "code" and (names := [n for n in checked(text) if n in exercises]):
            entry = replace(entry, role="answer", exercise=exercises[names[0]], variable=names[0])
        result.append(entry)
    return result


def checked(code: str) -> list[str]:
    """The variables whose `check` the code calls."""
    return CHECK.findall(code) if ".check(" in code else []


def slide_type(cell: Json) -> str:
    return cell["metadata"].get("slideshow", {}).get("slide_type") or ""


def questions(cells: list[Fingerprint]) -> dict[str, Fingerprint]:
    """The first cell that sets each exercise, in the chapter's order."""
    found: dict[str, Fingerprint] = {}
    for cell in cells:
        if cell.role == "question":
            found.setdefault(cell.exercise, cell)
    return found
