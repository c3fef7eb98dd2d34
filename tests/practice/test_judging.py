"""How answers are read and judged. test_exercises.py covers the exercises themselves."""

import json
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter

import lecture_lib as ll
from lecture_lib.errors import InputError
from lecture_lib.practice.answers import readings, same_result
from lecture_lib.practice.closeness import intervals
from lecture_lib.practice.exercise import Choice, Code, Hint, Part, Problem, Raised
from lecture_lib.practice.feedback import quote
from lecture_lib.practice.part import COMMA
from lecture_lib.publish.prose import to_html

HELP = {"question": "?", "hints": ["first", "second"], "worked": "because"}
W = [1.5, -0.25, 2.0]


@pytest.mark.parametrize(
    ("part", "right", "unclear", "wrong"),
    [
        (Part(2 / 3), [0.67, 0.667, "2/3", "2 / 3", "67%", "66.7 %", "0,67", Fraction(2, 3)],
         [0.7, 0.66, 67, "x", (0, 67), [0.67, 1], True, {"a": 1}, 10**400], [1, 0.65, 0, -0.67]),
        (Part(0.7355, form="proportion"), [73.55, "73,55", 74, (0, 7355), (73, 55), "73.55%"],
         [70, 0.7], [7.355, 735.5, 26.45]),
        (Part(0.004), [0.004, "0.4%"], [0, 0.4], [0.005, 0.01]),
        (Part(0.0062), [0.006, 0.0062], [0.01, 0], [0.007]),
        (Part(0.987), [0.99, Decimal("0.987")], [1], [0.97]),
        (Part(0.04, tolerance=0.01), [0.041], [0.044, 0.05], [0.051]),
        (Part(0.0), [0, -0.0, 1e-17], [], [0.001]),
        (Part(-1.26), [-1.3, "−1.26", (-1, 26)], [-1, -1.2], [1.26, -1.4]),
        (Part(-7.713), ["-7,713", np.array([[-7.713]]), pd.Series([-7.713], [5])], [], ["7,713"]),
        (Part(1234.5), ["1,234.5", "1.234,5", "1 234,5", 1235], [], [1200]),
        (Part(79000), ["79,000", "79.000", "79 000", 79000.0], [(79, 0)], [79, 79001]),
        (Part(200), [200, "200", np.int64(200), [200]], [[200, 1], "1/0"], [201, 199.6]),
        (Part(3), ["R3", "rule 3"], ["log3"], ["R4"]),
        (Part(np.nan), [np.nan, "undefined"], [], [0]),
        (Part("yes"), [" Yes", True, np.array(["yes"])], [["yes", "no"]], ["no", 1.5]),
        (Part("Adelie"), ["Adélie", "'adelie'"], [], ["Gentoo"]),
        (Part(W), [tuple(W), np.c_[W], np.array([W]), pd.Series(W), pd.DataFrame(W),
                   "[1.5, -1/4, 2]", "1,5; -0,25; 2", "[ 1.5 -0.25  2. ]"],
         [set(W), [1, 5, -0, 25, 2], [1.5, "x", 2]], [W[::-1], W[:2], 1.5]),
        (Part({"a", "b"}), [["b", "a"], "a, b", "{'a', 'b'}"], [], [["a", "a"], ["a"]]),
        (Part({1, 3}), [["R1", "R3"], "R3, R1", (1, 3), "1,3"], [], [[1], [1, 2, 3]]),
        (Part({2}), [2, "R2"], [], [[]]),
    ],
)  # fmt: skip
def test_ways_of_typing_an_answer(part, right, unclear, wrong):
    for status, values in {"right": right, "unclear": unclear, "wrong": wrong}.items():
        assert [part.judge(given).status for given in values] == [status] * len(values)


def test_a_form_is_plain_data_and_ambiguity_is_kept():
    assert json.loads(json.dumps(Part([1, 0.5]).form)) == Part(np.ones(7)).form
    assert readings("1,250", "number") == [1.25, 1250]
    assert readings("1,250", "count") == [1250]
    with pytest.raises(InputError):
        Part(0.5, form="percentage")


def test_a_mistake_is_never_right_unless_it_is_the_answer_to_four_figures():
    rng = np.random.default_rng(0)
    for _ in range(300):
        answer = rng.choice([-1, 1]) * 10 ** rng.uniform(-3, 3)
        mistake = answer * (1 + rng.choice([-1, 1]) * 10 ** rng.uniform(-2.9, -0.5))
        part = Part(answer, {"slip": mistake}, rng.choice([0, 0.01]))
        assert part.judge(float(f"{answer:.4g}"))
        assert not part.judge(mistake)
        for decimals in (2, 3, 4):
            honest, mistaken = round(answer, decimals), round(mistake, decimals)
            assert part.judge(honest).status != "wrong" or honest == mistaken
            assert not part.judge(mistaken) or mistaken == pytest.approx(answer, rel=5e-4)
            if not part.hidden_mistakes() and abs(answer) > 0.1:
                assert part.judge(honest) and not part.judge(mistaken)


def test_a_verdict_changes_only_at_the_ends_of_the_intervals():
    part = Part(0.6345, {"near": 0.641, "far": 0.5}, 0.004)
    values = [part.answer, *part.mistakes.values()]
    ends = sorted({round(e, 12) for v in values for _, *both in intervals(v, 0.004) for e in both})
    for low, high in pairwise(ends):
        verdicts = map(part.judge, np.linspace(low, high, 7)[1:-1])
        assert len({(verdict.status, verdict.cause) for verdict in verdicts}) == 1


def test_a_cause_is_named_only_if_it_alone_explains_the_value():
    part = Part(0.75, {"One.": 0.5, "Two.": 0.5, "Three.": 0.6, "Harmless.": 0.75})
    assert part.judge(0.6).cause == "Three."
    assert not part.judge(0.5).cause and "One." in part.judge(0.5).text
    assert part.judge(0.73).text == f"✗ is not {quote(0.73)}."
    assert part.judge(-0.75).cause == "Check the sign."
    assert part.judge(0.751) and part.hidden_mistakes() == ["Harmless."]
    assert Part(0.5, {"Upside down.": 2.0}, form="proportion").judge(2).cause == "Upside down."


def test_an_error_or_a_rounding_that_is_carried_through_is_reported_as_that():
    problem = Problem(
        parts={"a": Part(0.344, {"Halved.": 0.172}), "b": Part(1 / 0.344, {"Other.": 1 / 0.172})},
        follows={"b": lambda a: 1 / a},
        **HELP,
    )
    assert problem.check(a=0.172, b=1 / 0.172).causes == ("Halved.",)
    assert problem.check(a=0.344, b=1 / 0.172).causes == ("Other.",)
    assert problem.check(a=0.34, b=1 / 0.34).status == "unclear"
    assert problem.check(a=0.344, b=1 / 0.34).status == "wrong"
    assert problem.check(a=0, b=1).status == "wrong"


def test_after_a_part_with_many_answers_the_next_must_fit_the_one_given():
    parts = {"a": Part(2.0, accepts=lambda a: 1 <= a <= 2), "b": Part(4.0)}
    problem = Problem(parts=parts, follows={"b": lambda a: 2 * a}, **HELP)
    assert problem.check(1, 2) and problem.check(2, 4)
    assert not any([problem.check(1, 4), problem.check(2.001, 4)])


def test_hints_come_one_at_a_time_and_fit_the_wrong_part():
    hints = [Hint("about a", "a"), Hint("about b", "b"), "general"]
    problem = Problem(parts={"a": Part(0.75), "b": Part(2)}, **HELP | {"hints": hints})
    assert problem.check(a=..., b=...).status == "unanswered"
    assert "✓ `a`" in problem.check(a=3 / 4).text
    replies = [problem.check(a=0.75, b=3).text for _ in range(3)]
    assert [[hint for hint in hints if hint in r] for r in replies] == [hints[1:2], hints[2:], []]
    assert "because" not in replies[2] and "about a" in problem.hint().text
    *folds, solution = problem._repr_markdown_().split("</details>")[:-1]
    assert len(folds) == 3 and "because" in solution


def test_arguments_that_cannot_be_matched_to_the_parts():
    problem = Problem(parts={"a": Part(0.75), "b": Part(2)}, **HELP)
    assert problem.check(c=1).status == "unclear"
    for result in (
        problem.check(0, 75),
        problem.check(0, 3),
        problem.check(0, 75, 2),
        problem.check(a=(0, 75)),
    ):
        assert result.status == "unclear" and COMMA in result.text


def test_a_displayed_verdict_records_its_exercise_status_and_causes():
    def recorded(verdict):
        data, metadata = DisplayFormatter().format(verdict)
        assert data["text/markdown"] == verdict.text
        return metadata["lecture_lib"]

    problem = ll.practice.ch01.read_a_matrix()
    ((cause, value),) = problem.parts["fp"].mistakes.items()
    assert recorded(problem.check(fp=value)) == {
        "exercise": "ch01.read_a_matrix",
        "status": "wrong",
        "causes": [cause],
    }
    own = Choice(options={"x": "So.", "y": "No."}, answer="a", **HELP)
    assert recorded(own.check("a")) == {"status": "right", "causes": []}


def test_a_students_text_stays_text():
    html = to_html(Problem(parts={"a": Part("x")}, **HELP).check("<b>$a$ *b*</b>").text)
    assert not any(tag in html for tag in ["<b>", "<math", "<em>"])


def total(x):
    return x.sum()


def summing(scale=1, **more):
    return Code(
        reference=total, inputs=lambda r: (scale * r.random(r.integers(2, 6)),), **HELP, **more
    )


def test_code_is_run_on_fresh_copies_and_its_errors_are_reported():
    exercise, seen = summing(), []

    def spoils_its_input(x):
        seen.append(total := x.sum())
        x[:] = 0
        return total

    assert exercise.check(spoils_its_input) and exercise.check(spoils_its_input)
    assert len(set(seen)) == len(seen)
    assert "IndexError" in exercise.check(lambda x: x[9]).text
    assert exercise.check(lambda x: [x.sum()]).status == "wrong"
    assert exercise.check(lambda x: ...).status == "unanswered"


def test_a_function_may_round_but_rounding_hides_no_wrong_one():
    assert summing().check(lambda x: round(x.sum(), 3))
    assert summing().check(lambda x: round(x.sum(), 2)).status == "unclear"
    assert not summing().check(lambda x: x.sum() + 1e-4)
    assert not summing(1e-5).check(lambda x: 0.0)
    nearly = summing(mistakes={"Nearly.": lambda x: x.sum() + 5e-5})
    assert not nearly.judge([(np.array([0.1, i]),) for i in (1, 2)], [1.1, 2.1])
    assert not same_result(200001, 200000)


def test_a_column_will_do_for_a_vector_but_not_a_transpose_for_a_table():
    assert same_result(np.c_[W], W) and same_result(np.array([W]), np.array(W))
    assert same_result((np.c_[W], np.ones((1, 1))), (W, 1.0))
    assert not same_result(np.ones((2, 2)), np.ones(4))
    assert not same_result(np.ones((3, 1)), np.ones((1, 3)))


def test_the_smallest_failing_input_is_shown_named_and_rounded():
    cases = [(np.full(n, 1 / 3),) for n in (4, 1, 2, 3)]
    text = summing().judge(cases, [0, 1 / 3, Raised("Oops"), 0]).text
    assert quote("x = np.array([0.333333, 0.333333])") in text
    assert quote(0.6667) in text and "Oops" in text


def test_a_mistake_that_raises_is_known_by_its_error():
    exercise = summing(mistakes={"No such method.": lambda x: x.total()})
    assert exercise.check(lambda x: x.total()).cause == "No such method."
    assert not exercise.check(lambda x: x.other()).cause


def test_an_earlier_rounding_is_blamed_only_if_it_explains_the_value():
    problem = Problem(
        parts={
            "k": Part(15),
            "a": Part(0.5263, {"Near.": 0.5294}),
            "b": Part(0.10102, {"Other.": 0.1025}),
        },
        follows={"a": lambda k: 0.5263, "b": lambda a: 0.19194 * a},
        **HELP,
    )
    for typed in ({"k": 15, "a": 0.53}, {"a": 0.53, "b": 0.1}):
        name, value = list(typed.items())[-1]
        alone = problem.parts[name].judge(value)
        assert alone.status == "unclear" and alone.text[1:] in problem.check(**typed).text


def test_a_tuple_of_one_is_shown_as_python_writes_it():
    assert quote([("d",), ("d", "e")]) == quote("[('d',), ('d', 'e')]")
