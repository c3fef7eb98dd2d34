"""Homework 3 and 4 test what they ask: wrong functions, guesses and mistakes lose marks."""

import copy
import functools
import math
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from lecture_lib.homework import Function, Personal
from lecture_lib.practice.answers import same_result
from lecture_lib.practice.exercise import TRIALS
from tests.homework.question_checks import RELEASES, check_personal, deal, of_kind

FUNCTIONS, PERSONAL = (of_kind(kind, "hw3", "hw4") for kind in (Function, Personal))
EXPERIMENTS = ["digits", "votes"]  # each student's takes a few tenths of a second

# Each function as a student might write it. The tables below change it a little at a time.
STUDENT = {
    "condense": """
def condense(X, y):
    kept = [0]
    for _ in range(len(X)):
        start = list(kept)
        for i in range(len(X)):
            known = kept
            if i not in kept:
                distances = np.linalg.norm(X[known] - X[i], axis=1)
                if y[known[np.argmin(distances)]] != y[i]:
                    kept.append(i)
        if kept == start:
            break
    return sorted(kept)
""",
    "group_folds": """
def group_folds(patients, k):
    counts = Counter(patients)
    order = sorted(counts, key=lambda p: -counts[p])
    sizes, fold_of = np.zeros(k), {}
    for turn, p in enumerate(order):
        fold = np.argmin(sizes)
        fold_of[p] = fold
        sizes[fold] += counts[p]
    return [fold_of[p] for p in patients]
""",
    "one_r": """
def one_r(rows, labels):
    scores, tables = [], []
    for j in range(len(rows[0])):
        seen = {}
        for row, label in zip(rows, labels):
            seen.setdefault(row[j], Counter())[label] += 1
        rules = {v: min(c, key=lambda label: (-c[label], label)) for v, c in seen.items()}
        scores.append(sum(c[rules[v]] for v, c in seen.items()))
        tables.append(rules)
    best = np.argmax(scores)
    return best, tables[best]
""",
    "robust_scale": """
def robust_scale(train, test):
    result = np.zeros(test.shape)
    for j in range(test.shape[1]):
        column = train[:, j]
        column = column[~np.isnan(column)]
        iqr = np.percentile(column, 75) - np.percentile(column, 25)
        result[:, j] = (test[:, j] - np.median(column)) / (iqr or 1)
    return result
""",
}
DISTANCES = "np.linalg.norm(X[known] - X[i], axis=1)"
ORDER = "sorted(counts, key=lambda p: -counts[p])"
MAJORITY = "min(c, key=lambda label: (-c[label], label))"
SCORE = "sum(c[rules[v]] for v, c in seen.items())"
IQR = "np.percentile(column, 75) - np.percentile(column, 25)"
RIGHT = [
    *[(name, "", "") for name in STUDENT],
    ("condense", DISTANCES, "[math.dist(X[j], X[i]) for j in known]"),
    ("condense", "sorted(kept)", "np.sort(kept)"),
    ("group_folds", ORDER, "[p for p, _ in counts.most_common()]"),
    ("group_folds", "[fold_of[p] for p in patients]", "pd.Series(patients).map(fold_of)"),
    ("one_r", MAJORITY, "pd.Series(list(c.elements())).mode()[0]"),
    ("one_r", SCORE, "np.mean([rules[row[j]] == y for row, y in zip(rows, labels)])"),
    ("one_r", "best, tables[best]", "[int(best), tables[best]]"),
    ("robust_scale", IQR, "pd.Series(column).quantile([0.25, 0.75]).diff().iloc[1]"),
    ("robust_scale", "return result", "return pd.DataFrame(result)"),
]
WRONG = [
    *[("condense", "_ in range(len(X))", f"_ in range({n})") for n in (1, 2, 3, 5, 10)],
    ("condense", "known = kept", "known = start"),
    ("condense", "kept.append(i)", "kept.append(i); break"),
    ("condense", "axis=1", "1, axis=1"),
    ("condense", "sorted(kept)", "kept"),
    ("condense", "kept = [0]", "kept = sorted(np.unique(y, return_index=True)[1])"),
    ("condense", "y[known[np.argmin(distances)]]", "y[np.argmin(distances)]"),
    ("condense", "i in range(len(X))", "i in range(len(X) - 1)"),
    ("group_folds", ORDER, "list(counts)"),
    ("group_folds", "-counts[p]", "counts[p]"),
    ("group_folds", "np.argmin(sizes)", "turn % k"),
    ("group_folds", "np.argmin(sizes)", "[*range(k), *range(k)[::-1]][turn % (2 * k)]"),
    ("group_folds", "np.argmin(sizes)", "k - 1 - np.argmin(sizes[::-1])"),
    ("group_folds", "+= counts[p]", "= counts[p]"),
    ("group_folds", "np.zeros(k)", "np.zeros(min(k, 3))"),
    ("group_folds", "for p in patients]", "for p in counts]"),
    ("one_r", "range(len(rows[0]))", "range(3)"),
    ("one_r", "range(len(rows[0]))", "range(len(rows[0]) - 1)"),
    ("one_r", "seen = {}", "seen = {v: Counter(no=0) for v in ('low', 'mid', 'high')}"),
    ("one_r", MAJORITY, "'yes' if c['yes'] > c['no'] else 'no'"),
    ("one_r", SCORE, "np.mean([c[rules[v]] / c.total() for v, c in seen.items()])"),
    ("one_r", SCORE, "max(c[rules[v]] for v, c in seen.items())"),
    ("one_r", "tables[best]", "rules"),
    ("one_r", "np.argmax", "np.argmin"),
    ("robust_scale", "range(test.shape[1])", "range(2)"),
    ("robust_scale", "range(test.shape[1])", "range(min(3, test.shape[1]))"),
    ("robust_scale", "train[:, j]", "test[:, j]"),
    ("robust_scale", "train[:, j]", "np.append(train[:, j], test[:, j])"),
    ("robust_scale", "train[:, j]", "train.ravel()"),
    ("robust_scale", "np.median(column)", "np.mean(column)"),
    ("robust_scale", "np.median(column)", "np.sort(column)[len(column) // 2]"),
    ("robust_scale", IQR, "np.diff(np.percentile(column, [25, 75], method='nearest'))[0]"),
    ("robust_scale", IQR, "np.diff(np.percentile(column, [0.25, 0.75]))[0]"),
    ("robust_scale", "(iqr or 1)", "max(iqr, 1)"),
]
WRONG_AT_THE_EDGES = [
    ("condense", "known = kept", "known = sorted(kept)"),
    ("condense", "known = kept", "known = kept[::-1]"),
    ("condense", "X[known] - X[i]", "(X[known] - X[i])[:, :2]"),
    ("condense", "if i not in kept", "if True"),
    ("condense", "if i not in kept", "if not (X[kept] == X[i]).all(axis=1).any()"),
    ("condense", "    kept = [0]", "    kept, y = [0], y == y[0]"),
    ("group_folds", "-counts[p]", "(-counts[p], p)"),
    ("group_folds", ORDER, "sorted(counts, key=counts.get)[::-1]"),
    ("one_r", MAJORITY, "c.most_common(1)[0][0]"),
    ("one_r", MAJORITY, "max(c, key=lambda label: (c[label], label))"),
    ("one_r", "np.argmax(scores)", "max(zip(scores, range(len(scores))))[1]"),
    ("robust_scale", "column[~np.isnan(column)]", "column"),
    ("robust_scale", "column[~np.isnan(column)]", "np.nan_to_num(column)"),
    ("robust_scale", "column[~np.isnan(column)]", "column[~np.isnan(train).any(axis=1)]"),
    (
        "robust_scale",
        "column[~np.isnan(column)]",
        "np.nan_to_num(column, nan=np.nanmedian(column))",
    ),
    ("robust_scale", "return result", "return np.nan_to_num(result)"),
    ("robust_scale", "(iqr or 1)", "(iqr + 1e-12)"),
    ("robust_scale", "(iqr or 1)", "(iqr if np.ptp(column) else 1)"),
]


def rewritten(name, old, new):
    assert old in STUDENT[name]
    names = {"np": np, "pd": pd, "math": math, "Counter": Counter}
    exec(STUDENT[name].replace(old, new), names)
    return names[name]


@functools.cache
def hidden(name, inputs, release):
    """One release's hidden inputs of one kind, each with its right result."""
    question, rng = FUNCTIONS[name], np.random.default_rng(release)
    cases = [getattr(question, inputs)(rng) for _ in range(TRIALS)]
    return [(case, question.reference(*case)) for case in cases]


def passes(name, old, new, inputs, release=0):
    """Whether no input fails, even with the slack that a function which rounds is given."""
    function, trial = rewritten(name, old, new), hidden(name, inputs, release)
    try:
        with np.errstate(all="ignore"):
            return all(same_result(function(*copy.deepcopy(c)), r, 0.005) for c, r in trial)
    except IndexError:
        return False


@pytest.mark.parametrize(("name", "old", "new"), RIGHT)
def test_a_function_written_in_another_way_passes(name, old, new):
    assert passes(name, old, new, "inputs") and passes(name, old, new, "edge_inputs")


@pytest.mark.parametrize(("name", "old", "new"), WRONG)
def test_a_wrong_function_fails_the_ordinary_inputs(name, old, new):
    assert not any(passes(name, old, new, "inputs", r) for r in range(RELEASES))


@pytest.mark.parametrize(("name", "old", "new"), WRONG_AT_THE_EDGES)
def test_a_function_that_mishandles_an_edge_case_fails_those_alone(name, old, new):
    assert passes(name, old, new, "inputs")
    assert not any(passes(name, old, new, "edge_inputs", r) for r in range(RELEASES))


@pytest.mark.parametrize("name", [name for name in PERSONAL if name not in EXPERIMENTS])
def test_no_guess_and_no_mistake_earns_a_class_the_marks(name):
    check_personal(PERSONAL[name], few_valued={"majority": 0.65, "weighted": 0.65})


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_gives_students_different_counts(name):
    for parts in deal(PERSONAL[name], students=6).values():
        assert len({str(part.answer) for part in parts}) >= 4
        assert not any(part.hidden_mistakes() for part in parts)


def test_euclidean_distance_never_finds_the_manhattan_neighbours():
    for seed in range(20):
        problem = PERSONAL["vote"].generator(seed)
        rows = np.array(re.findall(r"\| (\d) \| (\d) \| [AB]", problem.question), int)
        query = np.array(re.search(r"query \((\d), (\d)\)", problem.question).groups(), int)
        for norm in (1, 2):
            nearest = np.linalg.norm(rows - query, norm, axis=1).argsort()[:3] + 1
            assert bool(problem.parts["neighbours"].judge(nearest)) == (norm == 1)
