"""Time `lecture-lib homework grade` beside `nbgrader autograde`, and then on a larger class.

Usage: python -m benchmarks.homework [--size 40] [--large 300] [--source NOTEBOOK]

Both grade the same files. Every student hands in their key, and runs the code of the experiment.
nbgrader is given the same hidden inputs as asserts, and runs as it does by default: one notebook
at a time, with no sandbox.
"""

import argparse
import contextlib
import csv
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import nbformat
import psutil
from nbgrader.api import Gradebook

from benchmarks.timing import heading, row, times
from lecture_lib.homework.folder import Folder

SOURCE = Path(__file__).parent.parent / "notebooks" / "homework" / "hw1.ipynb"
HOMEWORK = [sys.executable, "-m", "lecture_lib", "homework"]
NBGRADER = [sys.executable, "-m", "nbgrader"]
PATH = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]


def run(command, folder):
    """Seconds, and the peak megabytes of the command with all that it started."""
    with tempfile.TemporaryFile("w+") as log:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            command, cwd=folder, stdout=log, stderr=log, env=os.environ | {"PATH": PATH}
        )
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with contextlib.suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                process.wait(0.2)
        seconds = time.perf_counter() - start
        log.seek(0)
        assert process.returncode == 0, log.read()
    return seconds, peak / 2**20


def hand_in(source, size, root):
    """Release to a class, and put their work where both graders look for it."""
    (root / "roster.csv").write_text("\n".join(["id", *(f"s{i:03}" for i in range(size))]))
    run([*HOMEWORK, "release", source, "--roster", "roster.csv", "--out", "out"], root)
    folder = Folder.open(root / "out")
    for student in folder.roster:
        notebook = nbformat.read(folder.notebook("keys", student), as_version=4)
        cells = {cell.id: cell for cell in notebook.cells}
        for item in folder.paper(student).questions:
            if "```python\n" in item.worked:  # an experiment's solution
                code = item.worked.split("```python\n")[1].split("```")[0]
                cells[f"{item.name}-answer"].source = code + item.solution
        path = root / "submitted" / student / folder.name / f"{folder.name}.ipynb"
        path.parent.mkdir(parents=True)
        nbformat.write(notebook, path)
    return folder


def automatic_points(folder):
    questions = folder.paper("s000").questions
    return sum(item.points for item in questions if item.kind != "written")


def time_ours(folder, root):
    measured = run([*HOMEWORK, "grade", "out", "submitted"], root)
    with (folder.path / "grades.csv").open(encoding="utf-8-sig") as file:
        assert {float(row["total"]) for row in csv.DictReader(file)} == {automatic_points(folder)}
    return measured


def time_nbgrader(folder, root):
    """nbgrader has no personal numbers, so it only checks that each of those is answered."""
    notebook = nbformat.read(folder.notebook("keys", "s000"), as_version=4)
    cells = {cell.id: cell for cell in notebook.cells}
    for item in folder.paper("s000").questions:
        tests = [f"assert {variable} is not ..." for variable in item.parts]
        for trial in item.trials:
            tests += [
                "from lecture_lib.homework.values import decode",
                "from lecture_lib.practice.answers import same_result",
                "from math import inf, nan",
                f"for case, result in zip(decode({trial['cases']}), decode({trial['expected']})):",
                f"    assert same_result({item.name}(*case), result)",
            ]
        if tests:
            cells[item.name].source = "\n".join(tests)
    (root / "source" / folder.name).mkdir(parents=True)
    nbformat.write(notebook, root / "source" / folder.name / f"{folder.name}.ipynb")
    run([*NBGRADER, "generate_assignment", folder.name], root)
    measured = run([*NBGRADER, "autograde", folder.name], root)
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as book:
        scores = [entry.score for entry in book.assignment_submissions(folder.name)]
    assert scores == [automatic_points(folder)] * len(folder.roster)
    return measured


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=40, help="the class that both grade")
    parser.add_argument("--large", type=int, default=300, help="the larger class; 0 for none")
    parser.add_argument("--source", type=Path, default=SOURCE)
    options = parser.parse_args()
    ours, theirs = ("lecture-lib", time_ours), ("nbgrader", time_nbgrader)
    heading("Grading", "grader", "notebooks", "seconds", "seconds each", "peak memory")
    each = []
    for size, graders in [(options.size, [theirs, ours]), (options.large, [ours])]:
        if not size:
            continue
        with tempfile.TemporaryDirectory() as root:
            folder = hand_in(options.source.resolve(), size, Path(root))
            for name, measure in graders:
                seconds, megabytes = measure(folder, Path(root))
                each.append(seconds / size)
                row(name, size, f"{seconds:.1f}", f"{each[-1]:.2f}", f"{megabytes:.0f} MB")
    print(f"\nThroughput: {times(each[0] / each[1])} nbgrader's, on {os.cpu_count()} cores.")


if __name__ == "__main__":
    main()
