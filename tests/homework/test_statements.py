"""Cutting a cell into statements changes nothing in what it means."""

import ast

import pytest
from IPython.core.inputtransformer2 import TransformerManager

from lecture_lib.homework.paper import Item
from lecture_lib.homework.reading import read
from lecture_lib.homework.runner import Runner, Session
from lecture_lib.homework.statements import split
from lecture_lib.homework.work import Cell, Work

transform = TransformerManager().transform_cell
VALID = [
    "@cache(\n    3\n)\n# why\n\n@other\ndef f(): return 1\nx = f()",
    'text = """\nx = ...\n   \n# no comment\n%magic\n"""\ny = 1',
    "def f():\n\tif 1:\n# at the margin\n\t\treturn 1\n\treturn 2\nf()",
    "é = 'ü'; b = 0,75; c = [\n1,\n2]; d = 1 + \\\n2  # end",
    "x = {\n'a':\n1 if 2\nelse 3}\nglobal y\ny = (x\n%7)",
    "try:\n    a = 1\n\nexcept E:\n    pass\nelse: b = 2; c = 3\nif a: b\r\nc",
]


@pytest.mark.parametrize("above", ["", "%matplotlib inline\n"])
@pytest.mark.parametrize("cell", VALID)
def test_python_means_what_it_meant(cell, above):
    statements = split(above + cell, transform)[bool(above) :]
    meant = transform(cell) if above else cell
    assert [ast.dump(*ast.parse(s["code"]).body) for s in statements] == [
        ast.dump(node) for node in ast.parse(meant).body
    ]


def test_a_number_keeps_its_spelling_beside_a_semicolon():
    assert [s["code"] for s in split("a = 79,000; b = -0,5", transform)] == [
        "a = 79,000",
        "b = -0,5",
    ]


@pytest.mark.parametrize(
    "code, sets",
    [("X.loc[0, 'a'] = 1", ["X"]), ("d['a'].append(1)", ["d"]), ("a = 07; b = 1", ["a", "b"])],
)
def test_a_statement_is_known_by_what_it_changes(code, sets):
    assert [s["sets"] for s in split(code, transform)] == [sets]


def test_a_list_is_a_list_to_the_statements_below_it():
    forms = {"p": "list of number", "w": "list of count", "total": "number"}
    item = Item("personal", "q", "", parts={name: {"form": form} for name, form in forms.items()})
    cell = Cell(True, "p = [0,25, -1,5]\nw = 1,2,3\ntotal = sum(p) + sum(w)")
    with Session(Runner(sandboxed=False)) as session:
        values = read([item], Work([], [cell]), {}, session).values
    assert values == {"p": [0.25, -1.5], "w": {"tuple": [1, 2, 3]}, "total": 4.75}


def test_pasted_data_beside_a_broken_line_is_not_parsed_line_by_line():
    tried = []
    cell = "my working (here\ndata = [\n" + "1.5,\n" * 500 + "]\nx = 1"
    statements = split(cell, lambda text: tried.append(text) or text)
    assert [s["sets"] for s in statements] == [["my"], ["data"], ["x"]] and len(tried) < 20
