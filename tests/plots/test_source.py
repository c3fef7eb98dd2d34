"""A listing is the code that runs, without the long part of its docstrings."""

import ast
import inspect

import pytest

import lecture_lib as ll


def without_docstrings(code):
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            del node.body[0]
    return ast.dump(tree)


@pytest.mark.parametrize("thing", [ll.explore.Scene, ll.show_source, ll.DecisionTree])
def test_only_the_docstrings_are_shortened(thing):
    shown = repr(ll.show_source(thing))
    assert without_docstrings(shown) == without_docstrings(inspect.getsource(thing))
    assert ast.get_docstring(ast.parse(shown).body[0]) == inspect.getdoc(thing).split("\n\n")[0]
