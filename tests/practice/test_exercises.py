"""Every exercise accepts its solution, and names each of its known mistakes."""

import importlib
import inspect
import re
from collections import Counter

import nbformat
import pytest

from lecture_lib.practice.exercise import Choice, Code, Experiment, Problem
from tests.support import CHAPTERS


def makers(chapter):
    module = importlib.import_module(f"lecture_lib.practice.ch{chapter.name[:2]}")
    return [
        function
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__
        and name[0] != "_"
        and function.__annotations__.get("return") in (Choice, Code, Experiment, Problem)
    ]


def of_kind(*kinds):
    found = [
        pytest.param(make, id=f"ch{chapter.name[:2]}.{make.__name__}")
        for chapter in CHAPTERS
        for make in makers(chapter)
        if make.__annotations__["return"] in kinds
    ]
    return pytest.mark.parametrize("make", found)


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: f"ch{path.name[:2]}")
def test_a_chapter_sets_a_full_range_of_exercises(chapter):
    kinds = Counter(make().kind for make in makers(chapter))
    assert kinds.total() >= 5
    if not chapter.name.startswith("00"):
        assert kinds >= Counter({"by hand": 1, "code": 2, "experiment": 1})
    for make in makers(chapter):
        assert f".{make.__name__}(" in chapter.read_text(encoding="utf-8")
        assert make().hints and make().solution().text


@of_kind(Problem, Experiment)
def test_problem(make):
    seeded = "seed" in inspect.signature(make).parameters
    problems = (
        [make(seed) for seed in range(40 if make().kind == "by hand" else 2)]
        if seeded
        else [make()]
    )
    if make().kind == "by hand":
        assert len({problem.question for problem in problems}) >= 20
        assert make(3).question == problems[3].question
    met, named = set(), set()
    for problem in problems:
        assert problem.check(**dict.fromkeys(problem.parts, ...)).status == "unanswered"
        assert problem.check(**{name: part.answer for name, part in problem.parts.items()})
        for name, part in problem.parts.items():
            assert part.judge(-987654.321).status == "wrong"
            for index, (cause, value) in enumerate(part.mistakes.items()):
                met.add((name, index))  # on some numbers a mistake gives the right answer
                if problem.check(**{name: value}).cause == cause:
                    named.add((name, index))
    assert met and named == met


@of_kind(Code)
def test_code(make):
    exercise = make()
    assert exercise.mistakes
    assert exercise.check(lambda *_: None).status == "unanswered"
    assert exercise.check(lambda *_: 0).status == "wrong"
    for seed in range(5):
        assert exercise.check(exercise.reference, seed)
        for cause, code in exercise.mistakes.items():
            assert exercise.check(code, seed).cause == cause


@of_kind(Code)
def test_the_shown_solution_can_be_pasted_into_its_chapter(make):
    exercise, names = make(), {}
    (chapter,) = (path for path in CHAPTERS if path.name[:2] == make.__module__[-2:])
    cells = [cell for cell in nbformat.read(chapter, 4).cells if cell.cell_type == "code"]
    for cell in cells:
        exec("\n".join(re.findall(r"^(?:import|from) .*", cell.source, re.MULTILINE)), names)
    exec(exercise.solution().text.split("```")[1].removeprefix("python"), names)
    verdict = exercise.check(names[exercise.reference.__name__])
    assert verdict, verdict.text


@of_kind(Choice)
def test_choice(make):
    exercise = make()
    verdicts = {letter: exercise.check(letter) for letter, _ in zip("abcdef", exercise.options)}
    assert [letter for letter, verdict in verdicts.items() if verdict] == [exercise.answer]
    for verdict, why in zip(verdicts.values(), exercise.options.values()):
        assert len(why) > 20 and why in verdict.text
