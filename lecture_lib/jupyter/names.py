"""The notebook's variables that a cell sets and reads, found without running it."""

import re
import symtable
import warnings
from typing import NamedTuple

from lecture_lib.jupyter.cells import Json, source


class Names(NamedTuple):
    assigned: frozenset[str] = frozenset()
    imported: frozenset[str] = frozenset()
    used: frozenset[str] = frozenset()


def names_in(cell: Json) -> Names:
    if cell["cell_type"] != "code":
        return Names()
    code = re.sub(r"(?m)^[%!].*", "", source(cell))  # IPython's magics are not Python
    try:
        with warnings.catch_warnings(action="ignore"):
            table = symtable.symtable(code, "cell", "exec")
    except (SyntaxError, ValueError):
        return Names()
    return Names(
        frozenset(symbol.get_name() for symbol in table.get_symbols() if symbol.is_assigned()),
        frozenset(symbol.get_name() for symbol in table.get_symbols() if symbol.is_imported()),
        _used(table),
    )


def _used(table: symtable.SymbolTable) -> frozenset[str]:
    own = (s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global())
    return frozenset(own).union(*map(_used, table.get_children()))
