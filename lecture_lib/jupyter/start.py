"""Copy the course to a folder of the user's, and open it in JupyterLab."""

import shutil
from pathlib import Path

from lecture_lib.jupyter.edition import chapters


def copy_course(folder: Path) -> list[Path]:
    """Copy the chapters that the folder lacks, and return those it has in another version."""
    folder.mkdir(parents=True, exist_ok=True)
    kept = []
    for chapter in chapters():
        copy = folder / chapter.name
        if not copy.exists():
            shutil.copyfile(chapter, copy)
        elif copy.read_bytes() != chapter.read_bytes():
            kept.append(copy)
    return kept


def start(folder: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp  # slow to import

    for path in copy_course(folder):
        print(f"Kept your {path.name}. To get the course's version, rename yours and start again.")
    first = [str((folder / chapter.name).resolve()) for chapter in chapters()[:1]]
    defaults = {"--ServerApp.root_dir": folder.resolve()}
    given = {option.partition("=")[0] for option in options}
    ours = [f"{name}={value}" for name, value in defaults.items() if name not in given]
    LabApp.launch_instance([*first, *ours, *options])
