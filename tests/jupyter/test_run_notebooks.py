import difflib

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from tools.run_notebooks import run


def test_inserting_a_cell_changes_only_its_own_lines(tmp_path):
    path = tmp_path / "chapter.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell(f"{n} + 1") for n in range(3)]), path)
    run(path)
    before = path.read_text().splitlines()
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.insert(1, new_code_cell("'new'"))
    nbformat.write(notebook, path)
    run(path)
    changes = [line[0] for line in difflib.ndiff(before, path.read_text().splitlines())]
    assert "+" in changes and "-" not in changes
