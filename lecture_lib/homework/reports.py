"""grades.csv, a feedback page for each student, and the summary of the class."""

import csv
import io
import itertools
from collections import Counter

from nbgrader.api import Gradebook

from lecture_lib.homework import pages
from lecture_lib.homework.folder import OWNER_ONLY, Folder
from lecture_lib.homework.inbox import Inbox
from lecture_lib.homework.paper import Item, total
from lecture_lib.homework.sheets import as_text
from lecture_lib.homework.status import LOOKS, Row, row_of
from lecture_lib.shell import command_line
from lecture_lib.whole_files import write

LISTED = 10  # rows in the terminal; grades.csv has them all


def write_reports(inbox: Inbox, book: Gradebook) -> str:
    """Write them all afresh, and return a few lines for the terminal."""
    folder, unmatched, rows = inbox.folder, inbox.unmatched(), []
    for student, columns in folder.roster.items():
        paper = folder.marked_paper(student)
        rows.append(row_of(inbox, book, paper, unmatched))
        page = pages.feedback(paper, columns.get("name", ""), rows[-1])
        write(folder.file("feedback", student, ".html"), page)
    for file in unmatched:
        note = f"{file.path} [{file.tag}]: {file.why_not} {file.problem}".strip()
        rows.append(Row("", "unmatched", [note]))
    _replace_grades(folder, _table(folder, paper.questions, rows))
    statuses = Counter(row.status for row in rows)
    counted = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    write(folder.path / "summary.html", pages.summary(paper, counted, rows), OWNER_ONLY)
    return "\n".join([f"{counted}.", *_advice(folder, rows)])


def _advice(folder: Folder, rows: list[Row]) -> list[str]:
    where, statuses = command_line(str(folder.path)), {row.status for row in rows}
    lines = [f"See grades.csv, summary.html and feedback/ in {folder.path}."]
    if edited := sorted(path.name for path in folder.path.glob("grades-edited-*.csv")):
        lines.append(
            f"Your edits to grades.csv are kept in {', '.join(edited)}, and are not in the new "
            "grades.csv or the feedback. A mark changed in Formgrader is in both."
        )
    if statuses & {"not-yet-marked", "recheck", "needs-a-look"}:
        lines.append(
            f"To mark by hand, run `jupyter lab` in {folder.path} and open Nbgrader > Formgrader > "
            f"Manual Grading. Then run `lecture-lib homework grade {where}`."
        )
    if "graded" in statuses:
        lines.append(
            f"To send the final marks to the site: lecture-lib homework export {where} SHEET"
        )
    if statuses & {"recheck", "needs-a-look"}:
        lines.append(f"To let a student's marks stand: lecture-lib homework settle {where} ID")
    if looks := [row for row in rows if row.status in LOOKS]:
        lines.append(
            f"To decide on a file, by its [tag]: lecture-lib homework settle {where} TAG, "
            "with --student ID, --use or --ignore"
        )
    for row in looks[:LISTED]:
        why = "".join(c if c.isprintable() else " " for c in " ".join(row.remarks + row.notes))
        lines.append(f"  {row.id or 'a file'} ({row.status}): {why[:200]}{'…' * (len(why) > 200)}")
    return [*lines, f"{len(looks)} {'needs' if len(looks) == 1 else 'need'} a look."]


def _replace_grades(folder: Folder, table: str) -> None:
    """If grades.csv is not as it was last written, somebody's work is in it: set it aside."""
    path, as_written = folder.path / "grades.csv", folder.path / ".grades.csv"
    if path.exists() and not (as_written.exists() and as_written.read_bytes() == path.read_bytes()):
        copies = (folder.path / f"grades-edited-{n}.csv" for n in itertools.count(1))
        path.rename(next(copy for copy in copies if not copy.exists()))
    write(path, table, OWNER_ONLY)
    write(as_written, table, OWNER_ONLY)


def _table(folder: Folder, questions: list[Item], rows: list[Row]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # or Excel would not take it for UTF-8
    writer = csv.writer(text)
    writer.writerow(["id", "status", *[item.name for item in questions], "total", "name", "note"])
    for row in rows:
        points = [row.marks[item.name].points if row.marks else None for item in questions]
        points.append(total(row.marks) if row.marks else None)
        numbers = ["" if number is None else f"{number:g}" for number in points]
        name = folder.roster.get(row.id, {}).get("name", "")
        note = " ".join(row.notes + row.remarks)
        writer.writerow(
            [row.id, row.status, *numbers, as_text(name), as_text(" ".join(note.split()))]
        )
    return text.getvalue()
