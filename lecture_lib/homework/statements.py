"""Cut a cell into statements, so that one which fails takes no other with it."""

import ast
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from typing import Any

WRAPPER = re.compile(r"\A\s*%%(time|capture|prun)\b.*|(?m:^%time +)")  # these only watch the code
CONTINUES = re.compile(r"\s*($|#|(else|elif|except|finally)\b|[)\]}])")
UNFINISHED = ("never closed", "unterminated triple", "EOF")
NOTHING = re.compile(r"\s*(\w+ *=[ .…?]*)?(#.*)?")  # a comment, or a blank such as `x = ?`

Parsed = list[tuple[str, ast.stmt]]  # statements, each with its text as it was typed


def split(cell: str, transform: Callable[[str], str]) -> list[dict[str, Any]]:
    """Each statement's `code`, with the names that it `sets` and those that it `uses`.

    `transform` turns IPython's magics into Python. A stub that is still `...` is left out.
    """
    found = []
    for text, parsed in _pieces(WRAPPER.sub("", cell), transform):
        if parsed is None:
            sets = re.findall(r"(?m)(?:^|;)[ \t]*(?:def +)?(\w+)", text)
            uses = re.findall(r"\w+", text)
            found.append({"code": text, "sets": sets, "uses": uses, "imports": []})
        found += [
            {"code": code, **_names(node)} for code, node in parsed or [] if not _is_stub(node)
        ]
    return found


def _pieces(cell: str, transform: Callable[[str], str]) -> Iterator[tuple[str, Parsed | None]]:
    """The cell, if it is Python. Else the shortest runs of lines that are, and those between."""
    if whole := _first_whole([cell], 0, [1], transform)[1]:
        yield cell, whole
        return
    lines, start = cell.split("\n"), 0
    while start < len(lines):
        line = lines[start]
        if NOTHING.fullmatch(line):
            start += 1
            continue
        ends = [len(lines)] if line.startswith("%%") else _ends(lines, start)
        end, parsed = _first_whole(lines, start, ends, transform)
        if parsed is None and (alone := _first_whole(lines, start, [start + 1], transform))[1]:
            end, parsed = alone  # the line below is indented for no reason
        yield textwrap.dedent("\n".join(lines[start:end])).strip(), parsed
        start = end


def _ends(lines: list[str], start: int) -> Iterator[int]:
    """Where the statement that begins here could end."""
    indent = len(lines[start]) - len(lines[start].lstrip())
    for end in range(start + 1, len(lines)):
        line, above = lines[end], lines[end - 1]
        is_outside = line[: indent + 1].strip() and not CONTINUES.match(line)
        is_data = above.endswith(",") and not line[:1].isalpha()  # pasted, in thousands of lines
        if is_outside and not (is_data or above.startswith("@") or above.endswith("\\")):
            yield end
    yield len(lines)


def _first_whole(
    lines: list[str], start: int, ends: Iterable[int], transform: Callable[[str], str]
) -> tuple[int, Parsed | None]:
    first = 0
    for end in ends:
        first = first or end
        try:
            return end, _parse("\n".join(lines[start:end]), transform)
        except (SyntaxError, ValueError) as error:
            if not any(words in str(error) for words in UNFINISHED):
                break
    return first, None


def _parse(text: str, transform: Callable[[str], str]) -> Parsed:
    try:
        tree = ast.parse(text)
    except SyntaxError:
        tree = ast.parse(text := transform(textwrap.dedent(text)))
    lines, parsed = text.encode().splitlines(keepends=True), []  # Python counts columns in bytes
    for node in tree.body:
        own = b"".join(lines[node.lineno - 1 : node.end_lineno])
        after = len(lines[(node.end_lineno or 0) - 1]) - (node.end_col_offset or 0)
        decorators = "".join(f"@{ast.unparse(d)}\n" for d in getattr(node, "decorator_list", []))
        parsed.append((decorators + own[node.col_offset : len(own) - after].decode(), node))
    return parsed


def _is_stub(node: ast.stmt) -> bool:
    match node:
        case ast.Assign(value=ast.Constant(value=value)):
            return value is ...
        case ast.FunctionDef(body=[*lines, ast.Expr(value=ast.Constant(value=value))]):
            return value is ... and len(lines) == (ast.get_docstring(node) is not None)
    return False


def _names(statement: ast.stmt) -> dict[str, list[str]]:
    """`X.loc[0] = 1` and `model.fit(X, y)` set `X` and `model`. A function's body sets nothing."""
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
                ast.Subscript(value=owner, ctx=ast.Store())
                | ast.Attribute(value=owner, ctx=ast.Store())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=owner)))
            ):
                while isinstance(owner, ast.Subscript | ast.Attribute):
                    owner = owner.value
                if isinstance(owner, ast.Name):
                    sets.add(owner.id)
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        local = (
            sets | imports | {arg.arg for arg in ast.walk(statement) if isinstance(arg, ast.arg)}
        )
        return {"sets": [statement.name], "uses": sorted(uses - local), "imports": []}
    return {"sets": sorted(sets | imports), "uses": sorted(uses), "imports": sorted(imports)}
