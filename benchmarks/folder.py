"""A student's folder: updating one that release 0.1.0 made, and reading a class's progress."""

import os
import shutil
import tempfile
import time
from pathlib import Path

import lecture_lib as ll
from benchmarks.timing import heading, ms, row
from lecture_lib.jupyter.update import StudentFolder
from tests.jupyter.folders import unpack_old_folder

STUDENTS = 300


def processor_time(run):
    start = time.process_time()
    run()
    return ms(time.process_time() - start)


def main():
    heading("A student's folder", "task", "processor time")
    with tempfile.TemporaryDirectory() as root:
        folder = Path(root, "course")
        unpack_old_folder(folder)
        row("`update`, from 0.1.0", processor_time(lambda: StudentFolder(folder).update()))
        row(
            "what `start` adds", processor_time(lambda: StudentFolder(folder).update(merging=False))
        )
        ll.progress(folder)  # which imports what it needs
        row("`progress`, its imports aside", processor_time(lambda: ll.progress(folder)))
        shutil.rmtree(folder / "backups")
        for n in range(STUDENTS):
            shutil.copytree(folder, Path(root, "class", str(n)), copy_function=os.link)
        row(
            f"`progress`, {STUDENTS} students",
            processor_time(lambda: ll.progress(Path(root, "class"))),
        )
