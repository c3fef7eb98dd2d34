"""nbgrader's gradebook, which also remembers the answer that each mark was given for."""

import contextlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader.api import Gradebook, SubmittedNotebook
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.preprocessors import SaveCells
from sqlalchemy import URL, NullPool, create_engine, text
from sqlalchemy.exc import DBAPIError

from lecture_lib.errors import InputError
from lecture_lib.homework import handout
from lecture_lib.homework.folder import OWNER_ONLY, Folder
from lecture_lib.homework.paper import Marks, Paper
from lecture_lib.homework.work import Work, digest_of
from lecture_lib.whole_files import write

COURSE = "default_course"
CONFIG = f"""# Start JupyterLab in this folder, and Formgrader opens its gradebook.
from pathlib import Path

from sqlalchemy import URL

c = get_config()
c.CourseDirectory.course_id = "{COURSE}"
c.CourseDirectory.db_url = str(URL.create("sqlite", database=str(Path.cwd() / "gradebook.db")))
"""
# These are in the gradebook so that they go wherever the manual marks are copied.
ANSWERS = """CREATE TABLE IF NOT EXISTS lecture_lib_answer
(student TEXT, question TEXT, digest TEXT, changed BOOLEAN, PRIMARY KEY (student, question))"""
DEALT = """CREATE TABLE IF NOT EXISTS lecture_lib_dealt
(student TEXT, question TEXT, numbers TEXT, PRIMARY KEY (student, question))"""


@contextlib.contextmanager
def open_gradebook(folder: Folder) -> Iterator[Gradebook]:
    if not (config := folder.path / "nbgrader_config.py").exists():
        write(config, CONFIG)
    # Formgrader lists an assignment only if this folder is there.
    Path(folder.path, "source", folder.name).mkdir(parents=True, exist_ok=True)
    database = folder.path.resolve() / "gradebook.db"
    try:
        if not database.exists():
            _create(database)
        with Gradebook(_url(database), COURSE) as book:
            book.db.execute(text(ANSWERS))
            paper = folder.paper(next(iter(folder.roster)))
            if not book.update_or_create_assignment(folder.name).submissions:
                where = {"notebook": folder.name, "assignment": folder.name}
                blank = handout.blank(paper)
                SaveCells().preprocess(blank, {"nbgrader": where | {"db_url": _url(database)}})
                book.db.expire_all()
            else:
                _follow_a_mended_key(book, paper, database)
            yield book
    except DBAPIError as error:
        raise OSError(f"{database} cannot be used: {error.orig}.") from None


def _create(database: Path) -> None:
    """Whole, or not at all."""
    write(draft := database.with_name(".gradebook.new"), b"", OWNER_ONLY)
    # Record the schema's version first, or nbgrader would look for the program `alembic` to do so.
    with create_engine(_url(draft), poolclass=NullPool).begin() as connection:
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    Gradebook(_url(draft), COURSE).close()
    draft.replace(database)


def _follow_a_mended_key(book: Gradebook, paper: Paper, database: Path) -> None:
    """nbgrader can change what a question is worth, but not add one once there are submissions."""
    cells = {c.name: c for c in book.find_notebook(paper.assignment, paper.assignment).grade_cells}
    for item in paper.questions:
        if item.name not in cells:
            raise InputError(
                f"{database} has marks for other questions, and none called {item.name}. Give the "
                "question its old name, or release into a new folder without this gradebook."
            )
        cells[item.name].max_score = item.points
    book.db.commit()


def _url(database: Path) -> str:
    return str(URL.create("sqlite", database=str(database)))


def remember_dealt(book: Gradebook, folder: Folder) -> None:
    book.db.execute(text(DEALT))
    book.db.execute(
        text("REPLACE INTO lecture_lib_dealt VALUES (:student, :question, :numbers)"),
        [
            {"student": student, "question": item.name, "numbers": item.numbers}
            for student in folder.roster
            for item in folder.paper(student).questions
        ],
    )
    book.db.commit()


def look_up(out: Path, query: str, *values: str) -> list[Any]:
    """The rows that a query finds; none if there is no gradebook here, or it cannot answer."""
    if (database := out / "gradebook.db").exists():
        with (
            contextlib.closing(sqlite3.connect(database)) as db,
            contextlib.suppress(sqlite3.Error),
        ):
            return db.execute(query, values).fetchall()
    return []


def dealt(out: Path) -> dict[str, dict[str, str]]:
    """A student → a question → the numbers that they were handed, if a gradebook here knows."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for student, question, numbers in look_up(out, "SELECT * FROM lecture_lib_dealt"):
        found[student][question] = numbers
    return found


def students(book: Gradebook, folder: Folder) -> set[str]:
    return {entry.student_id for entry in book.assignment_submissions(folder.name)}


def submission(book: Gradebook, folder: Folder, student: str) -> SubmittedNotebook:
    return book.find_submission_notebook(folder.name, folder.name, student)


def answer_digests(paper: Paper, work: Work) -> dict[str, str]:
    """For each question, all that a marker's decision on it can rest on."""
    return {
        item.name: digest_of(
            work.words_for(item.name)
            if item.kind == "written"
            else [
                cell
                for cell in work.cells
                if cell.question == item.name or any(v in cell.source for v in item.variables)
            ]
        )
        for item in paper.questions
    }


def marked_answers(book: Gradebook, student: str) -> dict[str, tuple[str, bool]]:
    """A question → its answer's digest, and whether that changed after it was marked by hand."""
    query = text("SELECT question, digest, changed FROM lecture_lib_answer WHERE student = :id")
    return {
        q: (digest, bool(changed)) for q, digest, changed in book.db.execute(query, {"id": student})
    }


def remember(book: Gradebook, student: str, question: str, digest: str, changed: bool) -> None:
    book.db.execute(
        text("REPLACE INTO lecture_lib_answer VALUES (:student, :question, :digest, :changed)"),
        {"student": student, "question": question, "digest": digest, "changed": changed},
    )


def record(
    book: Gradebook, folder: Folder, student: str, marks: Marks, answers: dict[str, str]
) -> None:
    """Enter the automatic marks. A manual one stays, but is queried if its answer has changed."""
    book.update_or_create_student(student, last_name=folder.roster[student].get("name"))
    with book.db.no_autoflush:  # or SQLAlchemy warns of nbgrader's half-made rows
        book.update_or_create_submission(folder.name, student)
    notebook, before = submission(book, folder, student), marked_answers(book, student)
    for grade in notebook.grades:
        if grade.name not in marks:  # a mended source has dropped the question
            continue
        mark, (digest, changed) = marks[grade.name], before.get(grade.name, (None, False))
        grade.auto_score = mark.points
        if grade.manual_score is None:
            grade.needs_manual_grade, changed = mark.points is None or bool(mark.doubt), False
        elif digest != answers[grade.name]:
            grade.needs_manual_grade = notebook.flagged = changed = True
        remember(book, student, grade.name, answers[grade.name], changed)
    book.db.commit()
    book.db.remove()  # each thread has a session, which would hold on to its connection
