"""The commands that look after a student's folder: `start`, `update`, `progress` and `revise`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from lecture_lib.errors import InputError
from lecture_lib.jupyter.edition import chapters
from lecture_lib.jupyter.progress import progress
from lecture_lib.jupyter.start import start
from lecture_lib.jupyter.update import BACKUPS, Outcome, StudentFolder
from lecture_lib.shell import command_line

DEFAULT = Path("course")


def add_commands(commands: Any) -> None:
    opener = commands.add_parser(
        "start",
        help="copy the course to a folder and open it in JupyterLab",
        epilog="Chapters that you have not edited are brought up to date. "
        "Further options go to JupyterLab.",
    )
    opener.add_argument("DIR", nargs="?", help="default: ./course, or here if this is your copy")
    _add_source(opener)
    update = _add(commands, "update", _update, "bring a folder up to date, keeping your work")
    _add_source(update)
    _add(commands, "progress", _progress, "show which exercises you, or a class, have right")
    revise = _add(commands, "revise", _revise, "deal a notebook of fresh problems, weakest first")
    revise.add_argument(
        "--chapters", type=numbers, default=[], help="such as 1,5,9; default: those you have begun"
    )
    revise.add_argument("--problems", type=int, default=8, help="at most this many; default: 8")


def _add(commands: Any, name: str, run: Any, summary: str) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.add_argument("DIR", nargs="?", type=Path, help="default: here, or else ./course")
    parser.set_defaults(run=run)
    return parser


def _add_source(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--from",
        dest="source",
        metavar="FOLDER",
        type=lambda name: str(Path(name).expanduser().resolve()),
        help="take a lecturer's edition of the chapters, now and in future",
    )
    choice.add_argument(
        "--installed",
        dest="source",
        action="store_const",
        const="",
        help="go back to the installed course",
    )


def numbers(text: str) -> list[int]:
    return [int(number) for number in text.split(",")]


def run_start(arguments: list[str]) -> None:
    """DIR is found by hand: argparse would take the 8890 of `start --port 8890` for it."""
    parser = argparse.ArgumentParser("lecture-lib start", allow_abbrev=False)
    _add_source(parser)
    ours, rest = parser.parse_known_args(arguments)
    has_folder = bool(rest) and not rest[0].startswith("-")
    folder = StudentFolder(Path(rest[0]) if has_folder else _start_folder(), ours.source)
    try:
        outcome = folder.update(merging=False)
    except InputError as error:
        if ours.source is not None or not folder.copies:
            raise
        _say(f"Nothing was updated. {error}")  # the student can still work
        first = chapters(folder.path)[:1]
    else:
        _say(*_lines(folder, outcome), *outcome.failures)
        first = [folder.path / folder.edition.paths[0].name]
    start(folder.path, next(filter(Path.exists, first), None), rest[has_folder:])


def _start_folder() -> Path:
    """Inside a student's folder, do not make a second course. One stray chapter is no folder."""
    copies = [] if DEFAULT.is_dir() else StudentFolder(Path(), "").copies.values()
    return Path() if sum(bool(copy.record) for copy in copies) > len(chapters()) / 2 else DEFAULT


def _update(options: argparse.Namespace) -> None:
    folder = StudentFolder(_folder(options), options.source)
    if not options.DIR and not folder.copies:
        raise InputError("There are no chapters here. Name your folder: lecture-lib update DIR")
    try:
        outcome = folder.update()
    except KeyboardInterrupt:
        sys.exit("Stopped. Nothing is lost: run the command again to finish.")
    lines = [*_lines(folder, outcome), *outcome.failures]
    edition = folder.edition.source or "the installed course"
    _say(*lines or [f"Everything is up to date with {edition}."])
    if outcome.failures or outcome.open:
        sys.exit(1)


def _progress(options: argparse.Namespace) -> None:
    _say(str(progress(_folder(options))))


def _revise(options: argparse.Namespace) -> None:
    from lecture_lib.jupyter.revision import revise  # slow to import

    _say(f"Open {revise(_folder(options), options.chapters, options.problems)}")


def _folder(options: argparse.Namespace) -> Path:
    """In JupyterLab's terminal the course is here; where `start` was run, it is ./course."""
    folder = options.DIR or (DEFAULT if DEFAULT.is_dir() and not chapters(Path()) else Path())
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. `lecture-lib start` makes one.")
    return folder


def _lines(folder: StudentFolder, outcome: Outcome) -> list[str]:
    marked = [name for name, cells in outcome.merged.items() if cells]
    words = ["lecture-lib", "update", str(folder.path.resolve())]
    if folder.edition.source != folder.last.source:
        words += ["--from", folder.edition.source] if folder.edition.source else ["--installed"]
    command = command_line(*words)
    sentences = [
        (outcome.added, "Copied", ""),
        (outcome.updated, "Brought up to date:", ""),
        (list(outcome.merged), "Updated, with your work kept:", ""),
        (marked, 'Look for the mark "Your version" in', "The course changed what you worked on."),
        (
            outcome.waiting,
            "There is a newer version of",
            f"To get it and keep your work, run:\n  {command}",
        ),
        (
            outcome.open,
            "Open in Jupyter, so left as it is:",
            "Choose File > Close and Shut Down Notebook, and try again.",
        ),
        (outcome.newer, "Newer than the installed course, so left as it is:", ""),
        (outcome.spare, "Left as a spare copy:", ""),
        (
            outcome.own_data,
            "Kept your own",
            f"There is another version in {folder.edition.source}.",
        ),
    ]
    lines = [f"{a} {_listed(names)}. {b}".strip() for names, a, b in sentences if names]
    if outcome.updated or outcome.merged:
        lines.append(f"The old files are in {folder.path / BACKUPS}.")
    return lines


def _listed(names: list[str]) -> str:
    """Many chapters are named by their numbers alone."""
    course = {path.name for path in chapters()} if len(names) > 3 else set()
    numbered = [name.partition("_")[0] for name in names if name in course]
    listed = [f"chapter{'s' * (len(numbered) > 1)} {', '.join(numbered)}"] if numbered else []
    return "; ".join(listed + [name for name in names if name not in course])


def _say(*lines: str) -> None:
    """On Windows, a pipe's encoding has no ✓ and few alphabets."""
    encoding = sys.stdout.encoding or "utf-8"
    tick = "✓".encode(encoding, "ignore").decode(encoding) or "+"
    for line in lines:
        print(line.replace("✓", tick).encode(encoding, "replace").decode(encoding), flush=True)
