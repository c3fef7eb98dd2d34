"""A small lecturer's edition with a student's copy of it, and a real folder of release 0.1.0."""

import json
import tarfile
from contextlib import contextmanager
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lecture_lib.cli import main

NAME = "01_sums.ipynb"


def shown(text, **metadata):
    return [new_output("display_data", {"text/markdown": text}, metadata=metadata)]


def exercise(n, name, parts="total=..."):
    return [
        new_markdown_cell(f"### Exercise {n}: {name}", id=f"{name}-heading"),
        new_code_cell(
            f"ex{n} = ll.practice.ch01.{name}(seed=0)\nex{n}",
            id=f"{name}-question",
            outputs=shown(f"What is the {name}?\n\n<details>A hint</details>"),
        ),
        new_code_cell(f"ex{n}.check({parts})", id=f"{name}-answer", outputs=shown("○ Not yet.")),
    ]


def chapter():
    cells = [
        new_markdown_cell("# Sums", id="title"),
        new_code_cell("import math\nrate = 1\nsize = 2", id="setup"),
        new_markdown_cell("A sum adds.", id="prose"),
        new_code_cell("area = rate * size", id="area"),
        new_markdown_cell("## Exercises", id="exercises"),
        *exercise(1, "mean"),
        *exercise(2, "median"),
        new_markdown_cell("## Summary", id="summary"),
    ]
    return new_notebook(cells=cells)


class Cells(list):
    """Cells that can be found by their ids too."""

    def at(self, name):
        return [cell.get("id") for cell in self].index(name)

    def __getitem__(self, key):
        return super().__getitem__(self.at(key) if isinstance(key, str) else key)

    @property
    def sources(self):
        return [cell.source for cell in self]

    @property
    def code(self):
        return [cell.source for cell in self if cell.cell_type == "code"]

    @property
    def marks(self):
        return [i for i, cell in enumerate(self) if "**Your version" in cell.source]


def read(path):
    saved = json.loads(path.read_bytes())
    ids = [cell["id"] for cell in saved["cells"]]
    assert len(set(ids)) == len(ids)
    nbformat.validate(saved)
    return Cells(nbformat.read(path, 4).cells)


@contextmanager
def editing(path):
    """Saved without nbformat's repairs, as other programs save."""
    notebook = nbformat.read(path, 4)
    notebook.cells = Cells(notebook.cells)
    yield notebook.cells
    if not any("id" in cell for cell in notebook.cells):
        notebook.nbformat_minor = 4
    path.write_text(json.dumps(notebook), encoding="utf-8")


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


class Term:
    def __init__(self, root, capsys):
        self.edition, self.folder, self.capsys = root / "édition", root / "Zoë's course", capsys
        self.path = self.folder / NAME
        self.edition.mkdir()
        nbformat.write(chapter(), self.edition / NAME)
        self.run("start", "--from", self.edition)

    def run(self, command, *options):
        main([command, str(self.folder), *map(str, options)])
        return self.capsys.readouterr().out

    def lecturer(self):
        return editing(self.edition / NAME)

    def student(self):
        return editing(self.path)

    def correct(self, text="A sum adds up."):
        with self.lecturer() as cells:
            cells["prose"].source = text

    def answer(self, name="mean", value=7, verdict="✓ `total` is right."):
        with self.student() as cells:
            cell = cells[f"{name}-answer"]
            cell.source, cell.outputs = cell.source.replace("...", str(value)), shown(verdict)

    def update(self, *options):
        """Which must leave nothing for a second run to do."""
        self.said = self.run("update", *options)
        after = files(self.folder)
        self.run("update", *options)
        assert files(self.folder) == after
        return read(self.path)


def unpack_old_folder(folder):
    """Copied, answered, run and saved with release 0.1.0; then its pictures were taken out.

    Returns what the student wrote in each chapter, and how each exercise stood.
    """
    folder.mkdir(parents=True)
    with tarfile.open(Path(__file__).with_name("folder_0_1_0.tar.xz")) as archive:
        saved = {member.name: archive.extractfile(member).read() for member in archive}
    facts = json.loads(saved.pop("facts.json"))
    for name, data in saved.items():
        (folder / name).write_bytes(data)
    return facts["work"], facts["status"]
