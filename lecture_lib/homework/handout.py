"""A paper as notebooks in nbgrader's cell format: the key, and the student's copy."""

from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader.preprocessors import ClearSolutions, LockCells

from lecture_lib.homework.data_files import PACKED
from lecture_lib.homework.paper import HEADING, Item, Paper
from lecture_lib.homework.work import Slot, digest

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
STUB = "...  # YOUR CODE HERE"  # nbgrader's own raises an error, and Run All would stop there


def key(paper: Paper) -> NotebookNode:
    notebook = _notebook(paper)
    notebook.metadata = blank(paper).metadata
    for item in paper.questions:
        if item.worked:
            worked = v4.new_markdown_cell(f"**Solution.** {item.worked}", id=f"{item.name}-worked")
            notebook.cells.insert([c.id for c in notebook.cells].index(item.name) + 1, worked)
    return notebook


def blank(paper: Paper) -> NotebookNode:
    """It has no checksums, or nbgrader's Validate would object to changes that cost nothing."""
    notebook = _notebook(paper)
    ClearSolutions(code_stub={"python": STUB}).preprocess(notebook, {})
    stubs = {f"{q.name}-answer": [f"{v} = ..." for v in q.parts] for q in paper.questions}
    for cell in notebook.cells:
        cell.source = "\n".join(stubs.get(cell.id) or [cell.source])
    roles = [(role, item) for item in paper.items for role, _, _ in _cells(item)]
    notebook.metadata.lecture_lib["slots"] = [
        Slot(cell.id, role, item.name if item.points else "", digest(cell.source))
        for cell, (role, item) in zip(notebook.cells, roles, strict=True)
    ]
    return notebook


def slots(paper: Paper) -> list[Slot]:
    return blank(paper).metadata.lecture_lib["slots"]


def _cells(item: Item) -> Iterator[tuple[str, str, str]]:
    """(role, id, source). The cell that carries the points has the question's own name."""
    if item.kind in ("text", "given"):
        yield item.kind, item.name, item.text
        return
    yield "question", f"{item.name}-question", item.text
    if item.kind == "written":
        yield "written", item.name, item.solution
    else:
        yield "code", f"{item.name}-answer", item.solution
        yield "test", item.name, item.test


def _notebook(paper: Paper) -> NotebookNode:
    notebook = v4.new_notebook()
    for item in paper.items:
        for role, name, source in _cells(item):
            solution, grade = role in ("code", "written"), role in ("test", "written")
            marks: dict[str, Any] = {
                "grade_id": name,
                "solution": solution,
                "grade": grade,
                "locked": not solution,
                "schema_version": 3,
                "task": False,
            }
            if grade:
                marks["points"] = item.points
            cell = NotebookNode(cell_type="markdown", id=name, source=source)
            cell.metadata = NotebookNode(nbgrader=NotebookNode(marks))
            if role in ("given", "code", "test"):
                cell.update(cell_type="code", execution_count=None, outputs=[])
            if role == "given" and PACKED.search(source):
                cell.metadata.jupyter = {"source_hidden": True}
            if item.attachments:
                cell.attachments = item.attachments
            notebook.cells.append(cell)
    notebook.metadata.kernelspec = KERNEL
    # For `check`, which has nothing else to go by. To grading, the id is only a second opinion.
    notebook.metadata.lecture_lib = {
        "assignment": paper.assignment,
        "student": paper.student,
        "variables": {question.name: question.variables for question in paper.questions},
        "items": [_public(item) for item in paper.items],
    }
    return LockCells().preprocess(notebook, {})[0]


def _public(item: Item) -> dict[str, Any]:
    """What reading a notebook needs to know of an item. None of it gives an answer away."""
    return {
        "kind": item.kind,
        "name": item.name,
        "text": item.text if item.kind != "text" else "\n".join(HEADING.findall(item.text)),
        "parts": {name: {"form": part.get("form", "value")} for name, part in item.parts.items()},
        "barred": item.barred,
        "example": item.example,
    }
