"""A file as it might arrive from the field, to practise cleaning on."""

from pathlib import Path

from lecture_lib.datasets.bundled import FOLDER


def field_notes() -> Path:
    """The path of a CSV file: the 2007 and 2008 penguins, with faults put in on purpose.

    Example:
        >>> ll.datasets.field_notes().name
        'field_notes.csv'
    """
    return FOLDER / "field_notes.csv"
