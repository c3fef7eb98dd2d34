"""Cross-validating by each measure gives what scikit-learn gives on the same folds."""

from functools import partial

import pytest
from numpy.testing import assert_allclose
from sklearn import metrics as theirs
from sklearn import model_selection

import lecture_lib as ll
from lecture_lib.validation import cross_validate, k_fold

X, y = ll.datasets.moons(150, noise=0.5)
rare = (y == "B") | ((y == "A").cumsum() % 2 == 0)
X, y = X[rare], y[rare]  # A is the rarer class, and scikit-learn's positive would be B
WINE = ll.datasets.load("wine")[0].iloc[:, :2], ll.datasets.load("wine")[1]


def oracle(model, X, y, scoring):
    return model_selection.cross_val_score(model, X, y, cv=k_fold(y, 4), scoring=scoring)


@pytest.mark.parametrize("model", [ll.NaiveBayes(), ll.LeastSquares()], ids=["proba", "decision"])
@pytest.mark.parametrize("positive", [None, "B"])
def test_two_classes(model, positive):
    is_positive = y == (positive or "A")
    specificity = theirs.make_scorer(theirs.recall_score, pos_label=False)
    scorings = {"sensitivity": "recall", "tpr": "recall", "specificity": specificity}
    scorings |= {name: name for name in ["accuracy", "recall", "precision", "f1", "roc_auc"]}
    scorings |= {name: name for name in ["average_precision", "balanced_accuracy"]}
    table = cross_validate(model, X, y, 4, [*scorings, "fpr"], positive)
    for name, scoring in scorings.items():
        expected = model_selection.cross_val_score(
            model, X, is_positive, cv=k_fold(y, 4), scoring=scoring
        )
        assert_allclose(table[name], expected, err_msg=name)
    assert_allclose(table["fpr"], 1 - table["specificity"])
    assert table.columns.name.endswith(positive or "A")


@pytest.mark.parametrize(
    ("ours", "scoring"),
    [
        ("f1", "f1_macro"),
        ("macro_f1", "f1_macro"),
        ("macro_precision", "precision_macro"),
        ("balanced_accuracy", "balanced_accuracy"),
        ("roc_auc", "roc_auc_ovr"),
    ],
)
def test_three_classes_are_averaged(ours, scoring):
    model = ll.LogisticRegression(l2=1)
    assert_allclose(cross_validate(model, *WINE, 4, ours)[ours], oracle(model, *WINE, scoring))


@pytest.mark.parametrize(
    "labels", [y == "B", 1 * (y == "B"), 2 * (y == "B") - 1], ids=["bool", "0", "-1"]
)
def test_one_or_true_is_positive_even_if_commoner(labels):
    found = cross_validate(ll.NaiveBayes(), X, labels, 4, "recall")["recall"]
    assert_allclose(found, oracle(ll.NaiveBayes(), X, labels, "recall"))


def test_functions_get_labels_or_scores_as_their_parameters_ask():
    functions = {
        "labels": partial(theirs.recall_score, pos_label="A"),
        "positive": lambda truth, said, positive: (
            ll.metrics.binary_counts(truth, said, positive).tpr
        ),
        "their scores": theirs.average_precision_score,
        "our scores": ll.metrics.average_precision,
        "own positive": partial(ll.metrics.average_precision, positive="B"),
    }
    run = partial(cross_validate, ll.NaiveBayes(), X, y, 4)
    named = run(["recall", "average_precision"])
    other = run("average_precision", "B")["average_precision"]
    expected = [named["recall"]] * 2 + [named["average_precision"]] * 2 + [other]
    assert_allclose(run(functions)[list(functions)].T, expected)


@pytest.mark.parametrize("metric", ["roc_auc", "balanced_accuracy"])
def test_a_test_set_of_one_class_gives_nan_and_a_warning(metric):
    folds = ll.validation.leave_one_out(y)[:3]
    with pytest.warns(UserWarning, match="3 of 3"):
        assert cross_validate(ll.NaiveBayes(), X, y, folds, metric)[metric].isna().all()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"metrics": "F1"}, "'f1'"),
        ({"metrics": []}, "at least one"),
        ({"metrics": "f1", "positive": "a"}, "'A', 'B'"),
        ({"metrics": [lambda a, b: 0, lambda a, b: 1]}, "dict"),
        ({"metrics": lambda model, X, y: 0}, "y_true, y_pred"),
        ({"metrics": ll.metrics.confusion_matrix}, "a number"),
    ],
)
def test_mistakes_are_named(settings, cause):
    with pytest.raises(ll.InputError, match=cause):
        cross_validate(ll.NaiveBayes(), X, y, 3, **settings)
