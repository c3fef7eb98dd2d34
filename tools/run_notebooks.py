"""Execute notebooks in place, leaving nothing in them that changes from run to run.

Usage: python tools/run_notebooks.py [NOTEBOOK ...]     (default: every chapter and assignment)
"""

import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from lecture_lib.saving import keep_stills

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
VIEWING_STATE = ["execution", "collapsed", "scrolled", "trusted"]


def run(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        kernel_name="python3",
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    keep_stills(notebook)
    notebook.metadata.kernelspec = KERNEL
    for key in ["language_info", "widgets"]:
        notebook.metadata.pop(key, None)
    for cell in notebook.cells:
        for key in VIEWING_STATE:
            cell.metadata.pop(key, None)
        if cell.cell_type == "code":  # a progress bar leaves an empty output behind
            cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
            # True counts would change below every new cell, and nbval skips a cell with none.
            for counted in [cell, *cell.outputs]:
                if "execution_count" in counted:
                    counted.execution_count = 1
    if without_times(notebook) != without_times(nbformat.read(path, as_version=4)):
        nbformat.write(notebook, path)


def without_times(notebook: nbformat.NotebookNode) -> list[object]:
    """A notebook in which only measured times differ is not worth writing again."""
    cells = [
        {**cell, "outputs": bool(cell.outputs)}
        if "measured-time" in cell.metadata.get("tags", [])
        else cell
        for cell in notebook.cells
    ]
    return [notebook.metadata, *cells]


if __name__ == "__main__":
    folder = Path(__file__).parent.parent / "notebooks"
    everything = sorted([*folder.glob("*.ipynb"), *folder.glob("homework/*.ipynb")])
    for path in [Path(name) for name in sys.argv[1:]] or everything:
        start = time.perf_counter()
        run(path)
        print(f"{path.name}: {time.perf_counter() - start:.1f} s")
