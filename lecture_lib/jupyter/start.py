"""Open a folder in JupyterLab."""

import sys
from pathlib import Path
from urllib.parse import quote

TERMINALS = {
    "--TerminalsExtensionApp.terminal_manager_class": f"{__package__}.terminal.CourseTerminals"
}


def skip_unused_grammar() -> None:
    """jsonschema would spend a second and 17 MB on this optional one, which Jupyter never uses."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def start(folder: Path, first: Path | None, options: list[str]) -> None:
    """Show the notebook `first`. The user's `options` override ours."""
    from jupyterlab.labapp import LabApp  # slow to import

    defaults = {"--ServerApp.root_dir": str(folder.resolve()), **TERMINALS}
    opened = []
    if first:
        opened = [str(folder.resolve() / first.name)]
        defaults["--LabApp.default_url"] = f"/lab/tree/{quote(first.name)}"  # the printed address
    LabApp.launch_instance([*opened, *with_defaults(options, defaults)])


def with_defaults(options: list[str], defaults: dict[str, str]) -> list[str]:
    """Jupyter refuses an option that is given twice."""
    given = {option.partition("=")[0] for option in options}
    ours = [f"{name}={value}" for name, value in defaults.items() if name not in given]
    return [*ours, *options]
