"""Write each student's notebook, its key, and the data that grading will need."""

import json
import secrets
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from lecture_lib.homework import handout
from lecture_lib.homework.folder import INDEX, Folder, write
from lecture_lib.homework.gradebook import open_gradebook
from lecture_lib.homework.marking import mark_parts, mark_work, run_work
from lecture_lib.homework.paper import Paper
from lecture_lib.homework.roster import read_roster
from lecture_lib.homework.runner import Runner
from lecture_lib.homework.source import read_source
from lecture_lib.homework.values import encode
from lecture_lib.homework.work import find_work, read_notebook
from lecture_lib.inputs import InputError
from lecture_lib.progress_bar import progress


def release(source_path: Path, roster_path: Path, out: Path, seconds: float) -> str:
    """Nothing is written until every paper has passed, and no student's file is written twice."""
    roster = read_roster(roster_path)
    secret_path = out / "secret"
    folder = Folder.open(out) if (out / INDEX).exists() else None
    is_new = folder is None and not secret_path.exists()
    secret = secrets.token_hex(32) if is_new else secret_path.read_text().strip()
    source = read_source(source_path, secret)
    if folder is None:
        if any((out / kind).exists() for kind in ("students", "keys", "papers", "grades.csv")):
            raise InputError(f"{out} holds files that release would overwrite. Use a new folder.")
        folder = Folder(out, source.name, source.digest)
    if (folder.name, folder.source_digest) != (source.name, source.digest):
        raise InputError(
            f"{out} holds {folder.name}, and {source_path} is not the source that it was "
            "released from. Release into a new folder; to keep everyone's numbers, first "
            f"copy {secret_path} there, and gradebook.db too to keep manual marks."
        )
    known = {student.casefold(): student for student in folder.roster}
    joiners = [student for student in roster if student not in folder.roster]
    for student in joiners:
        if student.casefold() in known:
            raise InputError(f"The id {student} was released as {known[student.casefold()]}.")

    papers = [source.paper(student) for student in progress(joiners, "Setting")]
    for paper in papers:
        _verify_numbers(paper)
    if papers:  # the code is the same for everyone
        runner = Runner(sandboxed=False, seconds=seconds)
        verify_key(papers[0], runner)
        _verify_blank(papers[0], runner)

    out.mkdir(0o700, parents=True, exist_ok=True)
    if is_new:
        secret_path.touch(0o600)
        secret_path.write_text(secret)
    folder.save()
    for paper in papers:
        folder.save_paper(paper)
    folder.roster |= roster
    folder.save()
    for student in folder.roster:
        for kind, build in [("students", handout.blank), ("keys", handout.key)]:
            if not (path := folder.notebook(kind, student)).exists():
                write(path, _text(build(folder.paper(student))))
    if not (out / "gradebook.db").exists():
        with open_gradebook(folder):  # creating it takes seconds, and grading is the longer wait
            pass
    return (
        f"Released {folder.name} to {len(joiners)} new of {len(folder.roster)} students. "
        f"Hand out {out / 'students'}, and keep the rest of {out} private."
    )


def verify_key(paper: Paper, runner: Runner) -> None:
    """Grade the key as if a student had handed it in."""
    marks, failures = _try(paper, handout.key(paper), runner)
    for _, reply in failures:
        cause = reply.get("error") or reply.get("stopped")
        raise InputError(f"A cell of the key does not run as students will have it: {cause}")
    for item in paper.questions:
        if marks[item.name].points not in (item.points, None):
            raise InputError(
                f"The key does not earn full marks for {item.name}: {marks[item.name].plain} "
                "A solution may use only what `# Given` cells define."
            )


def _verify_blank(paper: Paper, runner: Runner) -> None:
    notebook = handout.blank(paper)
    for cell in notebook.cells:
        if cell.id.endswith("-answer"):
            cell.source += "\n# touched, as a cell that is unchanged is not run"
    marks, _ = _try(paper, notebook, runner)
    for name, mark in marks.items():
        if mark.points:
            raise InputError(f"A blank earns marks for {name}: what students are given answers it.")


def _verify_numbers(paper: Paper) -> None:
    for item in paper.questions:
        if item.parts:
            typed: dict[str, Any] = {}
            exec(item.solution, {}, typed)
            mark = mark_parts(item, {name: encode(value) for name, value in typed.items()})
            if mark.points != item.points:
                raise InputError(
                    f"The key of {paper.student} does not earn full marks for {item.name}: "
                    f"{mark.plain}"
                )


def _try(paper: Paper, notebook: NotebookNode, runner: Runner) -> tuple[dict[str, Any], list[Any]]:
    cells, _ = read_notebook(_text(notebook).encode())
    work = find_work(cells, handout.slots(handout.blank(paper)))
    outcome = run_work(paper, work, runner)
    return mark_work(paper, work, outcome), outcome.failures


def _text(notebook: NotebookNode) -> str:
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
