"""The `lecture-lib` command."""

import argparse
import io
import sys
from pathlib import Path

from lecture_lib.errors import InputError
from lecture_lib.jupyter import commands as student
from lecture_lib.jupyter.edition import chapters
from lecture_lib.jupyter.start import skip_unused_grammar
from lecture_lib.publish import bank_commands


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a redirected one has no χ or ✓
        sys.stdout.reconfigure(errors="replace")
    skip_unused_grammar()
    try:
        if arguments[:1] == ["start"] and not {"-h", "--help"} & set(arguments):
            student.run_start(arguments[1:])
        else:
            options = _parser().parse_args(arguments)
            options.run(options)
    except BrokenPipeError:  # as after `| head`
        sys.exit(1)
    except (InputError, OSError) as error:
        sys.exit(f"lecture-lib: {error}")


def _site(options: argparse.Namespace) -> None:
    from lecture_lib.publish.build import build  # slow to import

    build(chapters(options.notebooks), options.DIR)
    print(f"Open {options.DIR / 'index.html'}")


def _parser() -> argparse.ArgumentParser:
    from lecture_lib.homework.commands import add_commands

    parser = argparse.ArgumentParser("lecture-lib", description="A course on classification.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    student.add_commands(commands)
    site = commands.add_parser("site", help="build the reading edition, a static website")
    site.add_argument("DIR", type=Path, help="a new folder, or one that this command made before")
    site.add_argument(
        "--notebooks", type=Path, help="a folder of chapters, if not the course's own"
    )
    site.set_defaults(run=_site)
    bank_commands.add_commands(commands)
    add_commands(commands.add_parser("homework", help="release, check and grade assignments"))
    return parser
