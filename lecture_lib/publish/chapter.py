"""Run one chapter, and gather what its page and the site's lists need."""

import base64
import hashlib
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from PIL import Image

from lecture_lib.inputs import InputError

START_FILMING = "from lecture_lib.publish.frames import start_filming; start_filming()"


@dataclass
class Chapter:
    name: str
    notebook: nbformat.NotebookNode

    @property
    def page(self) -> str:
        return f"{self.name}.html"

    @property
    def text(self) -> str:
        return "\n\n".join(c.source for c in self.notebook.cells if c.cell_type == "markdown")

    @property
    def title(self) -> str:
        heading = re.search(r"^# (.+)", self.text, re.MULTILINE)
        return heading[1] if heading else self.name

    def entries(self, heading: str) -> list[tuple[str, str]]:
        """The (name, text) of each `- **name**: text` under a heading such as "Terms"."""
        section = re.search(rf"^### {heading}\n(.*?)(?=^#|\Z)", self.text, re.MULTILINE | re.DOTALL)
        entry = r"^- \*\*(.+?)\*\*:? *(.+(?:\n .+)*)"
        return re.findall(entry, section[1], re.MULTILINE) if section else []


def run_chapter(path: Path) -> Chapter:
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(START_FILMING))
    resources = {"metadata": {"path": path.parent}}
    try:
        NotebookClient(notebook, kernel_name="python3", resources=resources).execute()
    except CellExecutionError as error:
        raise InputError(f"{path.name} stopped at {error.ename}: {error.evalue}") from None
    del notebook.cells[0]
    return Chapter(path.stem, notebook)


def save_picture(site: Path, encoded: str) -> dict[str, Any]:
    """Write an output's picture into the site, and return the attributes of its <img>."""
    data = base64.b64decode(encoded)
    image = Image.open(io.BytesIO(data))
    name = f"figures/{hashlib.sha256(data).hexdigest()[:16]}.{str(image.format).lower()}"
    (site / name).write_bytes(data)
    return {"src": name, "width": image.width, "height": image.height}
