"""Where the chapters come from: the installed course, or a lecturer's own edition."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from pathlib import Path

from lecture_lib.errors import InputError
from lecture_lib.jupyter.cells import Json, parse

PACKAGE = Path(__file__).parent.parent


def chapters(folder: Path | None = None) -> list[Path]:
    """The course's notebooks: inside the package when installed, beside it in a checkout."""
    inside, beside = PACKAGE / "notebooks", PACKAGE.parent / "notebooks"
    folder = folder or (inside if inside.is_dir() else beside)
    return sorted(folder.glob("[0-9]*.ipynb"))


@dataclass(frozen=True)
class Edition:
    source: str = ""  # the absolute path of a lecturer's folder, or "" for the installed course

    @cached_property
    def paths(self) -> list[Path]:
        paths = chapters(Path(self.source) if self.source else None)
        if not paths:
            raise InputError(
                f"There are no chapters, such as 01_title.ipynb, in {self.source}. Name the "
                "edition's folder with --from, or take the installed course with --installed."
            )
        return paths

    @cached_property
    def notebooks(self) -> dict[str, Json]:
        return {path.name: parse(path.read_bytes(), str(path)) for path in self.paths}

    @cached_property
    def version(self) -> list[int]:
        """The package's. A lecturer's edition has none: git and unzip make files' times lie."""
        if self.source:
            return []
        return [int(part) for part in re.findall(r"\d+", metadata.version("lecture-lib"))[:3]]

    def data_files(self) -> list[Path]:
        """The other files of a lecturer's edition, relative to it.

        A subfolder with notebooks in it is left out: it may hold homework and its solutions.
        """
        found = []
        for folder, subfolders, files in os.walk(self.source) if self.source else ():
            here = Path(folder).relative_to(self.source)
            subfolders[:] = [
                name
                for name in subfolders
                if not name.startswith((".", "__")) and not any(Path(folder, name).rglob("*.ipynb"))
            ]
            found += [here / n for n in files if n[0] != "." and not n.endswith(".ipynb")]
        return sorted(found)
