"""Bring a student's folder to an edition of the course, keeping their work."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path

from lecture_lib.errors import InputError
from lecture_lib.jupyter.cells import KEY, Fingerprint, Json, dump, outline, parse
from lecture_lib.jupyter.edition import Edition
from lecture_lib.jupyter.merge import Merge
from lecture_lib.jupyter.record import Record, first_release, infer_base
from lecture_lib.jupyter.running import open_notebooks
from lecture_lib.whole_files import write

BACKUPS = "backups"
DATA_RECORD = ".lecture-lib.json"  # a digest of each data file, as it was copied


@dataclass
class Outcome:
    """The names of files, by what became of them."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    merged: dict[str, int] = field(default_factory=dict)  # how many cells were marked
    waiting: list[str] = field(default_factory=list)  # edited, and not to be merged this time
    open: list[str] = field(default_factory=list)
    newer: list[str] = field(default_factory=list)  # than the installed course
    spare: list[str] = field(default_factory=list)  # copies of a chapter that has the work in it
    own_data: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # whole sentences


@dataclass
class Copy:
    """A notebook in the student's folder."""

    path: Path
    saved: bytes

    def __post_init__(self) -> None:
        self.notebook = parse(self.saved, self.path.name)
        self.record = Record.of(self.notebook)

    @cached_property
    def cells(self) -> list[Fingerprint]:
        return outline(self.notebook["cells"], displays=False)


class StudentFolder:
    def __init__(self, path: Path, source: str | None = None) -> None:
        """With no `source`, the edition is the one that the folder took last."""
        self.path, self.outcome = path, Outcome()
        self.copies: dict[str, Copy] = {}
        self.unreadable: dict[str, str] = {}
        for file in sorted(path.glob("[!.]*.ipynb")):
            try:
                self.copies[file.name] = Copy(file, file.read_bytes())
            except (InputError, OSError) as error:
                self.unreadable[file.name] = str(error)
        records = [copy.record for copy in self.copies.values() if copy.record]
        self.last = max(records, key=lambda record: record.turn, default=Record("", []))
        self.edition = Edition(self.last.source if source is None else source)

    def update(self, merging: bool = True) -> Outcome:
        """Without `merging`, only untouched chapters are replaced."""
        if self.edition.paths[0].parent.resolve() == self.path.resolve():
            raise InputError(f"{self.path} is the edition itself. Name a folder for your own copy.")
        notebooks = self.edition.notebooks
        self.path.mkdir(parents=True, exist_ok=True)
        with_work: set[str] = set()
        others = [name for name in self.copies if merging and name not in notebooks]
        for name in [*notebooks, *others]:
            try:
                if name in self.unreadable:
                    advice = "For a fresh copy, rename it and try again."
                    self.outcome.failures.append(f"{self.unreadable[name]} {advice}")
                elif name not in self.copies:
                    self._add(name)
                elif chapter := self._chapter_of(self.copies[name]):
                    merge = self._merge(self.copies[name], chapter)
                    if name == chapter and merge.is_edited:
                        with_work.add(chapter)
                    if name == chapter or chapter not in with_work:
                        self._renew(self.copies[name], chapter, merge, merging)
                    elif merge.has_news:
                        self.outcome.spare.append(name)
            except OSError as error:
                self._failed(name, error)
        self._copy_data()
        return self.outcome

    def _chapter_of(self, copy: Copy) -> str:
        """A renamed file is known by its record, or else by having most of a chapter's text."""
        for name in [copy.path.name, copy.record and copy.record.chapter]:
            if name and name in self.edition.notebooks:
                return name
        texts = {cell.text for cell in copy.cells}
        for name, notebook in self.edition.notebooks.items():
            for cells in [outline(notebook["cells"], False), first_release().get(name, [])]:
                if sum(cell.text in texts for cell in cells) > len(cells) / 2:
                    return name
        return ""

    def _merge(self, copy: Copy, chapter: str) -> Merge:
        new = self.edition.notebooks[chapter]["cells"]
        if copy.record:
            return Merge(copy.record.cells, copy.notebook["cells"], new, chapter)
        earlier = [first_release()[chapter]] if chapter in first_release() else []
        if self.edition.source and chapter in self._installed:
            earlier.append(outline(self._installed[chapter]["cells"]))
        base = infer_base(copy.cells, outline(new), earlier, chapter)
        return Merge(base, copy.notebook["cells"], new, chapter)

    def _add(self, chapter: str) -> None:
        if (self.path / chapter).exists():  # with other capitals, on Windows or macOS
            return
        notebook = self.edition.notebooks[chapter]
        write(self.path / chapter, dump(self._stamped(notebook, chapter)))
        self.outcome.added.append(chapter)

    def _renew(self, copy: Copy, chapter: str, merge: Merge, merging: bool) -> None:
        name, record, outcome = copy.path.name, copy.record, self.outcome
        if record and (record.cells, record.source) == (merge.new, self.edition.source):
            return
        if record and not self.edition.source and record.version > self.edition.version:
            obstacle = outcome.newer
        elif copy.path.resolve() in self._open:
            obstacle = outcome.open
        elif merge.is_edited and not merging:
            obstacle = outcome.waiting
        else:
            metadata = self.edition.notebooks[chapter]["metadata"] | copy.notebook["metadata"]
            merged = {"cells": merge.cells(), "metadata": metadata}
            merged |= {"nbformat": 4, "nbformat_minor": 5}
            self._replace(copy.path, copy.saved, dump(self._stamped(merged, chapter)))
            is_changed = record.cells != merge.new if record else merge.has_news
            if is_changed and merge.is_edited:
                outcome.merged[name] = merge.marked
            elif is_changed:
                outcome.updated.append(name)
            return
        if merge.has_news:
            obstacle.append(name)

    def _stamped(self, notebook: Json, chapter: str) -> Json:
        edition = self.edition
        cells = outline(edition.notebooks[chapter]["cells"])
        turn = self.last.turn + (edition.source != self.last.source)
        record = Record(chapter, cells, edition.source, edition.version, turn)
        return notebook | {"metadata": notebook["metadata"] | {KEY: record.pack()}}

    def _replace(self, path: Path, old: bytes, new: bytes) -> None:
        if not os.access(path, os.W_OK):
            raise OSError("it is read-only")
        backup = f"{path.stem}.{date.today()}.{_sha(old)[:6]}{path.suffix}"
        write(self.path / BACKUPS / backup, old, path.stat().st_mode)
        if path.read_bytes() != old:
            raise OSError("another program has just saved it")
        write(path, new)

    def _copy_data(self) -> None:
        """A data file is replaced only if it is as it was copied."""
        before = {}
        with suppress(OSError, ValueError, TypeError):
            before = dict(json.loads((self.path / DATA_RECORD).read_bytes()))
        copied = dict(before)
        for file in self.edition.data_files():
            name, path = file.as_posix(), self.path / file
            try:
                new = Path(self.edition.source, file).read_bytes()
                if not path.exists():
                    write(path, new)
                    self.outcome.added.append(name)
                elif _sha(new) != before.get(name) and (old := path.read_bytes()) != new:
                    if _sha(old) != before.get(name):
                        self.outcome.own_data.append(name)
                        continue
                    self._replace(path, old, new)
                    self.outcome.updated.append(name)
                copied[name] = _sha(new)
            except OSError as error:
                self._failed(name, error)
        if copied != before:
            with suppress(OSError):  # without it, a file that differs is taken for the student's
                write(self.path / DATA_RECORD, json.dumps(copied).encode())

    def _failed(self, name: str, error: OSError) -> None:
        self.outcome.failures.append(f"{name} was not updated: {error.strerror or error}.")

    @cached_property
    def _open(self) -> set[Path]:
        return open_notebooks(self.path)

    @cached_property
    def _installed(self) -> dict[str, Json]:
        return Edition().notebooks


def _sha(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
