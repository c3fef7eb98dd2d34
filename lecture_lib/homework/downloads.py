"""The files in a folder or a zip. A zip is read in place, never unpacked."""

import contextlib
import re
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from lecture_lib.errors import InputError
from lecture_lib.homework import limits
from lecture_lib.homework.work import read_limited

LITTER = re.compile(
    r"(^|/)(__MACOSX/|\.ipynb_checkpoints/|\._|(\.DS_Store|Thumbs\.db|desktop\.ini)$)"
)


@dataclass
class File:
    path: str  # within the download
    saved: float
    open: Callable[[], IO[bytes]]

    def __post_init__(self) -> None:
        path = self.path.replace("\\", "/").encode(errors="replace").decode()
        self.path = unicodedata.normalize("NFC", path)

    def read(self) -> bytes:
        try:
            with self.open() as file:
                return read_limited(file)
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"It cannot be read: {error}.") from None


@contextlib.contextmanager
def open_download(path: Path) -> Iterator[list[File]]:
    with contextlib.ExitStack() as stack:
        if path.is_dir():
            found = [p for p in sorted(path.rglob("*")) if p.is_file()]
            files = [
                File(p.relative_to(path).as_posix(), p.stat().st_mtime, partial(_open, p, path))
                for p in found
            ]
            size = sum(p.stat().st_size for p in found)
        else:
            try:
                archive = stack.enter_context(zipfile.ZipFile(path))
            except zipfile.BadZipFile:
                raise InputError(f"{path} is neither a folder nor a whole zip file.") from None
            members = [member for member in archive.infolist() if not member.is_dir()]
            files = [
                File(m.filename, time.mktime((*m.date_time, 0, 0, -1)), partial(archive.open, m))
                for m in members
            ]
            size = sum(member.file_size for member in members)
        if len(files) > limits.FILES or size > limits.DOWNLOAD_GIGABYTES * 2**30:
            raise InputError(
                f"{path} holds more than {limits.FILES} files or {limits.DOWNLOAD_GIGABYTES} GB."
            )
        if not (files := [file for file in files if not LITTER.search(file.path)]):
            raise InputError(f"{path} holds no file.")
        yield files


def _open(path: Path, root: Path) -> IO[bytes]:
    if not path.resolve().is_relative_to(root.resolve()):
        raise OSError("it is a link that leads out of the download")
    return path.open("rb")
