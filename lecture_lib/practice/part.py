"""One value that a problem asks for, and the verdict on what a student typed for it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from lecture_lib.errors import InputError
from lecture_lib.practice.answers import (
    SINGLE_FORMS,
    form_of,
    in_words,
    is_blank,
    is_split_number,
    plain,
    readings,
)
from lecture_lib.practice.closeness import FURTHEST, Fit, fit, rounded
from lecture_lib.practice.feedback import Verdict, quote, verdict, wrong

COMMA = (
    "Python reads a comma as the start of another value. "
    "Write `0.75`, not `0,75`, and `12000`, not `12,000`."
)
MORE_DIGITS = "Give four significant figures, and keep as many in your working."


@dataclass
class Part:
    """One value that a `Problem` asks for.

    A number is **right** if it is the answer to four significant figures. With fewer, it is right
    if it fits the answer, and fits no known mistake as well. It is **unclear** if it fits both, is
    rounded too far to tell, or cannot be read. Otherwise it is **wrong**.

    Args:
        answer: An `int` must be met exactly, and a `float` to within rounding. Text ignores case.
            A list is compared in order, and a set in any order.
        mistakes: What to tell the student → the value that this mistake leads to.
        tolerance: How far off a value may be, if it is read off a figure or built from rounded
            ones. A float may always be 0.5% off, and never more than 5%.
        accepts: For a question with many right answers, a function that alone decides whether a
            value is one of them. Such a part cannot be set as homework.
        form: The kind of value wanted, if the answer's type does not say. Declare a
            `"proportion"`, or a `"list of proportion"`, and 75 is read as 75%.
        explain: For a mistake that leads to a whole range of values, a function from a wrong value
            to its cause, or to `""`. It changes no status, and homework does not use it.

    Example:
        >>> f1 = Part(0.7273, {"That is the ordinary mean.": 0.7333}, form="proportion")
        >>> [f1.judge(given).status for given in (0.727, "72,7%", 0.73, 0.7, 0.733)]
        ['right', 'right', 'unclear', 'unclear', 'wrong']
        >>> f1.judge(0.733).cause
        'That is the ordinary mean.'
    """

    answer: Any
    mistakes: dict[str, Any] = field(default_factory=dict)
    tolerance: float = 0
    accepts: Callable[[Any], bool] | None = None
    form: str = ""
    explain: Callable[[Any], str] | None = None

    def __post_init__(self) -> None:
        self.form = self.form or form_of(self.answer)
        if re.sub("^((list|set) of )*", "", self.form) not in SINGLE_FORMS:
            raise InputError(
                f"A part's form cannot be {self.form!r}. Use one of {', '.join(SINGLE_FORMS)}, "
                'or put "list of" or "set of" before one.'
            )

    def hidden_mistakes(self) -> list[str]:
        """The known mistakes that ordinary rounding would not tell from the answer."""
        return [
            cause
            for cause, value in self.mistakes.items()
            if max(fit(v, self.answer, self.tolerance) for v in (value, rounded(value))) >= Fit.NEAR
            or fit(rounded(self.answer), value, self.tolerance) >= Fit.ROUNDED
        ]

    def judge(self, given: Any) -> Verdict:
        """The verdict on a typed value. Its text is a sign, then what follows the part's name."""
        if is_blank(given):
            return verdict("unanswered", "is not answered yet.")
        meanings = readings(given, self.form)
        if not meanings:
            advice = COMMA if is_split_number(given) else f"It should be {in_words(self.form)}."
            return verdict("unclear", f"cannot be read from {quote(given)}. {advice}")
        verdicts = [self._judge(meaning, given) for meaning in meanings]
        return max(verdicts, key=lambda v: (bool(v), v.status == "unclear", bool(v.cause)))

    def _judge(self, value: Any, given: Any) -> Verdict:
        to_mistake, causes = self._likeliest_mistakes(value)
        if self.accepts is not None:
            to_answer = Fit.EXACT if self.accepts(value) else Fit.NONE
            causes = causes if to_mistake >= Fit.ROUNDED else []  # near may be across the rule
        else:
            to_answer = fit(value, self.answer, self.tolerance, FURTHEST)
        if to_answer == Fit.EXACT or to_answer > max(to_mistake, Fit.COARSE):
            return verdict("right", "is right.")
        if to_answer >= Fit.NEAR and (to_answer, to_mistake) != (Fit.NEAR, Fit.EXACT):
            doubt = f"may be right, but a common mistake also gives about {quote(given)}."
            return verdict("unclear", f"{doubt} {MORE_DIGITS}")
        if to_answer and (not causes or fit(value, self.answer, self.tolerance) >= to_mistake):
            doubt = f"is near {quote(given)}, but that is too rough to call right."
            return verdict("unclear", f"{doubt} {MORE_DIGITS}")
        if not causes and self.form == "proportion":  # a mistake may give more than 1
            unscaled = [number for number in readings(given, "number") if number != value]
            causes = [cause for number in unscaled for cause in self._likeliest_mistakes(number)[1]]
        if not causes and self.explain and (cause := self.explain(value)):
            causes = [cause]
        return wrong(f"is not {quote(given)}.", causes) if causes else self._slip(value, given)

    def _likeliest_mistakes(self, value: Any) -> tuple[Fit, list[str]]:
        """The closest fit to a known mistake, and every mistake that fits so closely."""
        fits = {
            cause: closeness
            for cause, mistaken in self.mistakes.items()
            if (closeness := fit(value, mistaken, self.tolerance))
            and (self.accepts or fit(mistaken, self.answer) < Fit.EXACT)  # or it is harmless here
        }
        best = max(fits.values(), default=Fit.NONE)
        return best, [cause for cause in fits if fits[cause] == best >= Fit.NEAR]

    def _slip(self, value: Any, given: Any) -> Verdict:
        """The verdict on a value that no known mistake explains, by what any question shares."""
        answer, refusal = plain(self.answer), f"is not {quote(given)}."
        if isinstance(answer, list) and len(value) != len(answer):
            length = f"It should be a list of {len(answer)} values."
            if len(value) > len(answer) and form_of(answer) != form_of(given) == "list of count":
                return verdict("unclear", f"cannot be read from {quote(given)}. {length} {COMMA}")
            return wrong(refusal, [length])
        if self.form.removeprefix("list of ") not in ("count", "number", "proportion"):
            return wrong(refusal)

        def fits_times(factor: float) -> bool:
            scaled = [factor * v for v in value] if isinstance(value, list) else factor * value
            return fit(scaled, answer, 0, FURTHEST) >= Fit.NEAR

        if "count" not in self.form and fits_times(0.01) and _are_proportions(answer):
            advice = 'Write a percentage with its sign, in quotes: `"75%"`.'
            return verdict("unclear", f"is right only if {quote(given)} is a percentage. {advice}")
        return wrong(refusal, ["Check the sign."] if fits_times(-1) else [])


def _are_proportions(answer: Any) -> bool:
    return all(0 <= item <= 1 for item in (answer if isinstance(answer, list) else [answer]))
