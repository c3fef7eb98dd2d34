"""Cut a cell into statements, so that one which fails takes no other with it."""

import ast
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from typing import Any

WRAPPER = re.compile(r"\A\s*%%(time|capture|prun)\b.*|(?m:^%time +)")  # these only watch the code
CONTINUES = re.compile(r"\s*($|#|(else|elif|except|finally)\b|[)\]}])")
UNFINISHED = ("never closed", "unterminated triple", "EOF")


def split(cell: str, transform: Callable[[str], str]) -> list[dict[str, Any]]:
    """Each statement's `code`, with the names that it `sets` and those that it `uses`.

    `transform` turns IPython's magics into Python. A stub that is still `...` is left out.
    """
    found = []
    for text, tree in _pieces(WRAPPER.sub("", cell), transform):
        if tree is None:
            sets = re.findall(r"(?m)^\s*(?:def\s+)?(\w+)", text)
            uses = re.findall(r"\w+", text)
            found.append({"code": text, "sets": sets, "uses": uses, "imports": []})
        for node in tree.body if tree else ():
            if not _is_stub(node):
                code = text if tree and len(tree.body) == 1 else ast.unparse(node)
                found.append({"code": code, **_names(node)})
    return found


def _pieces(cell: str, transform: Callable[[str], str]) -> Iterator[tuple[str, ast.Module | None]]:
    """The shortest runs of lines that are Python, and between them those that are not."""
    lines, start = cell.split("\n"), 0
    while start < len(lines):
        line = lines[start]
        if not line.strip() or line.lstrip().startswith("#"):
            start += 1
            continue
        ends = [len(lines)] if line.startswith("%%") else _ends(lines, start)
        end, tree = _first_whole(lines, start, ends, transform)
        if tree is None and (alone := _first_whole(lines, start, [start + 1], transform))[1]:
            end, tree = alone  # the line below is indented for no reason
        yield textwrap.dedent("\n".join(lines[start:end])).strip(), tree
        start = end


def _ends(lines: list[str], start: int) -> Iterator[int]:
    """Where the statement that begins here could end."""
    indent = len(lines[start]) - len(lines[start].lstrip())
    for end in range(start + 1, len(lines)):
        line, above = lines[end], lines[end - 1]
        is_outside = line[: indent + 1].strip() and not CONTINUES.match(line)
        if is_outside and not above.startswith("@") and not above.endswith("\\"):
            yield end
    yield len(lines)


def _first_whole(
    lines: list[str], start: int, ends: Iterable[int], transform: Callable[[str], str]
) -> tuple[int, ast.Module | None]:
    first = 0
    for end in ends:
        first = first or end
        try:
            return end, _parse(textwrap.dedent("\n".join(lines[start:end])), transform)
        except (SyntaxError, ValueError) as error:
            if not any(words in str(error) for words in UNFINISHED):
                break
    return first, None


def _parse(text: str, transform: Callable[[str], str]) -> ast.Module:
    try:
        return ast.parse(text)
    except SyntaxError:
        return ast.parse(transform(text))


def _is_stub(node: ast.stmt) -> bool:
    match node:
        case ast.Assign(value=ast.Constant(value=value)):
            return value is ...
        case ast.FunctionDef(body=[*lines, ast.Expr(value=ast.Constant(value=value))]):
            return value is ... and len(lines) == (ast.get_docstring(node) is not None)
    return False


def _names(statement: ast.stmt) -> dict[str, list[str]]:
    """`w[0] = 1` and `model.fit(X, y)` set `w` and `model`. A function's body sets nothing."""
    sets, uses, imports = set(), set(), set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                uses.add(name)
            case ast.Name(id=name) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                sets.add(name)
            case ast.alias(name=name, asname=alias):
                imports.add(alias or name.partition(".")[0])
            case (
                ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Attribute(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))))
            ):
                sets.add(name)
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        local = (
            sets | imports | {arg.arg for arg in ast.walk(statement) if isinstance(arg, ast.arg)}
        )
        return {"sets": [statement.name], "uses": sorted(uses - local), "imports": []}
    return {"sets": sorted(sets | imports), "uses": sorted(uses), "imports": sorted(imports)}
