"""What a student's notebook was copied from.

The record is in the notebook's own metadata. So it is written with the cells, in one step, and it
stays true when the file is renamed, copied, or restored from a backup.
"""

import gzip
import json
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from lecture_lib.jupyter.cells import KEY, Fingerprint, Json
from lecture_lib.jupyter.matching import match


@dataclass(frozen=True)
class Record:
    chapter: str  # its file name in the edition
    cells: list[Fingerprint]
    source: str = ""  # a lecturer's folder, or "" for the installed course
    version: list[int] = field(default_factory=list)  # as `Edition.version`
    turn: int = 0  # the notebook with the highest names the folder's source

    def pack(self) -> Json:
        return vars(self) | {"cells": [cell.pack() for cell in self.cells]}

    @classmethod
    def of(cls, notebook: Json) -> "Record | None":
        try:
            packed = notebook["metadata"][KEY]
            return cls(**packed | {"cells": [Fingerprint.unpack(cell) for cell in packed["cells"]]})
        except (LookupError, TypeError, AttributeError):
            return None


@cache
def first_release() -> dict[str, list[Fingerprint]]:
    """The chapters of release 0.1.0, whose copies have no record."""
    packed = gzip.decompress(Path(__file__).with_name("release_0_1_0.json.gz").read_bytes())
    return {
        name: list(map(Fingerprint.unpack, cells)) for name, cells in json.loads(packed).items()
    }


def infer_base(
    mine: list[Fingerprint], new: list[Fingerprint], earlier: list[list[Fingerprint]], chapter: str
) -> list[Fingerprint]:
    """Stand in for a missing record, given the `earlier` editions that the copy may be of.

    If it is of none of them, only text that some edition has counts as the course's. Any other
    difference may be the student's work, so it is treated as a cell that both sides changed.
    """
    known = {cell.text for edition in [*earlier, new] for cell in edition}
    course_text = known & {cell.text for cell in mine}
    for edition in earlier:
        if course_text <= {cell.text for cell in edition}:
            return edition
    pairs, base = match(mine, new, chapter), []
    for i, cell in enumerate(mine):
        twin = new[pairs[i]] if i in pairs else None
        if twin and cell.text == twin.text:
            base.append(replace(cell, slide=twin.slide, display=twin.display))
        elif cell.text in known:
            base.append(cell)
        elif twin:
            lines = twin.lines if twin.role else "unknown"
            base.append(replace(twin, id=cell.id, variable=cell.variable, lines=lines))
    return base
