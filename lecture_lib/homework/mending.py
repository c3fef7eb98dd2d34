"""A mended key must still fit the notebooks that students have, which the gradebook remembers."""

import re
from pathlib import Path

from lecture_lib.errors import InputError
from lecture_lib.homework.data_files import files_in, files_of
from lecture_lib.homework.gradebook import look_up
from lecture_lib.homework.paper import Paper

OPTION = re.compile(r"(?m)^\*\*\([a-z]\)\*\* (.*?) *$")
HANDED_OUT = """SELECT cell.name, cell.source FROM source_cell AS cell
JOIN notebook ON notebook.id = cell.notebook_id WHERE notebook.name = ?"""


def verify_mended(out: Path, papers: list[Paper]) -> None:
    """The gradebook has one student's cells. Versions may differ, so one paper has to fit them."""
    handed_out = look_up(out, HANDED_OUT, papers[0].assignment)
    cells = {name: source or "" for name, source in handed_out}
    if cells and all(_misfit(paper, cells) for paper in papers):
        raise InputError(
            f"{_misfit(papers[0], cells)} Right answers would lose their marks. Change that back "
            "or, to hand out new notebooks, release into a folder without gradebook.db."
        )


def _misfit(paper: Paper, cells: dict[str, str]) -> str:
    for item in paper.questions:
        if (statement := cells.get(f"{item.name}-question")) is None:
            continue
        handed = re.findall(r"(?m)^(?:def )?(\w+)", cells.get(f"{item.name}-answer", ""))
        if new := [variable for variable in item.variables if variable not in handed]:
            return (
                f"The key reads {', '.join(new)}, but for {item.name} students were handed "
                f"{', '.join(handed) or 'no variable'}."
            )
        if item.is_choice and set(OPTION.findall(item.text)) != set(OPTION.findall(statement)):
            return f"The options of {item.name} are not those that students were handed."
    files = files_of(paper)
    for name, content in files_in("\n".join(cells.values())).items():
        if files.get(name) != content:
            return f"The source no longer carries {name} as students were handed it."
    return ""
