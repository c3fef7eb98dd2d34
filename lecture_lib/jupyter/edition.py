"""Where the chapters come from."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent


def chapters(folder: Path | None = None) -> list[Path]:
    """The course's notebooks: inside the package when installed, beside it in a checkout."""
    inside, beside = PACKAGE / "notebooks", PACKAGE.parent / "notebooks"
    folder = folder or (inside if inside.is_dir() else beside)
    return sorted(folder.glob("[0-9]*.ipynb"))
