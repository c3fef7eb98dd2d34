"""How answers are read and judged. test_exercises.py covers the exercises themselves."""

import numpy as np
import pytest

from lecture_lib.practice.exercise import Code, Part, Problem
from lecture_lib.publish.prose import to_html

HELP = {"question": "?", "hints": ["first", "second"], "worked": "because"}


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (2 / 3, [0.67, 0.667, "2/3", "2 / 3", "67%", "66.7 %", "0,67"], [0.7, 0.66, 1, 67, "x"]),
        (0.004, [0.004, "0.4%"], [0, 0.005, 0.01]),
        (0.0062, [0.006, 0.0062], [0.01, 0]),
        (-1.26, [-1.3, "−1.26"], [1.26, -1, -1.2]),
        (200, [200, 200.0, "200", np.int64(200)], [201, 199.6, [200, 1], "1/0"]),
        (np.nan, [np.nan, "undefined"], [0]),
        ("yes", [" Yes", True], ["no", 1.5]),
        ([1, 0.5], [(1, 0.5), np.array([1, 0.5]), "[1, 1/2]"], [[0.5, 1], [1], 1]),
        ({"a", "b"}, [["b", "a"], "a, b"], [["a", "a"], ["a"]]),
    ],
)  # fmt: skip
def test_ways_of_typing_an_answer(answer, right, wrong):
    assert [Part(answer).judge(given).status for given in right] == ["right"] * len(right)
    assert [Part(answer).judge(given).status for given in wrong] == ["wrong"] * len(wrong)


def test_a_cause_comes_first_then_one_hint_at_a_time():
    problem = Problem(parts={"a": Part(0.75, {"Swapped.": 0.6}), "b": Part(2)}, **HELP)
    assert problem.check(a=..., b=...).status == "unanswered"
    assert "✓ `a`" in problem.check(a=3 / 4).text
    first, second, third = (problem.check(a=0.6).text for _ in range(3))
    assert "Swapped." in first and "first" in first and "second" not in first
    assert "second" in second and ".solution()" in third and "because" not in third
    assert problem.check(a=-0.75).cause == "Check the sign."
    assert "asks only for" in problem.check(c=1).text


def test_a_students_text_stays_text():
    html = to_html(Problem(parts={"a": Part("x")}, **HELP).check("<b>$a$ *b*</b>").text)
    assert not any(tag in html for tag in ["<b>", "<math", "<em>"])


def test_code_is_run_on_fresh_copies_and_its_errors_are_reported():
    exercise = Code(reference=np.sum, inputs=lambda rng: (rng.random(3),), **HELP)
    seen = []

    def spoils_its_input(x):
        seen.append(total := x.sum())
        x[:] = 0
        return total

    assert exercise.check(spoils_its_input) and exercise.check(spoils_its_input)
    assert len(set(seen)) == len(seen)
    assert "IndexError" in exercise.check(lambda x: x[9]).text
    assert exercise.check(lambda x: [x.sum()]).status == "wrong"
    assert exercise.check(lambda x: ...).status == "unanswered"
