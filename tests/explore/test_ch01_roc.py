"""What chapter 01's explorers plot and caption is right."""

import pytest
from numpy.testing import assert_allclose
from sklearn import metrics as oracle

from lecture_lib import datasets
from lecture_lib.explore.ch01_roc import roc_space, roc_steps, score_threshold
from tests.explore.looking import drag, drawn, holds

TUMOURS, DIAGNOSIS = datasets.load("breast_cancer")


def test_the_threshold_fills_the_matrix_and_places_the_point():
    explorer = score_threshold()
    scene = explorer.scene
    for step in [0, 41, explorer.n_steps - 1]:
        cut = float(explorer.frame(step).label.split()[-1])
        called = TUMOURS.mean_radius >= cut
        tn, fp, fn, tp = oracle.confusion_matrix(DIAGNOSIS == "malignant", called).ravel()
        cells = drawn(explorer, step, lambda: [int(t.get_text()) for t in scene.matrix.texts[4:]])
        point = drawn(explorer, step, lambda: scene.right.lines[-1].get_xydata()[0])
        assert cells == [tp, fn, fp, tn]
        assert_allclose(point, [fp / 357, tp / 212])
    assert tp + fp == 0 and holds(explorer.frame(step).caption, "precision 0/0")


def test_the_threshold_follows_the_pointer_on_the_histograms_only():
    explorer = score_threshold()
    drag(explorer, explorer.scene.left, (15, 0), (12.63, 0))
    drag(explorer, explorer.scene.right, (0.5, 0.5), (0.9, 0.9))
    assert holds(explorer.frame().label, "12.6")


@pytest.mark.parametrize("given", [[0.4, 0.1, 0.8, 0.4, 0.6], [3] * 5, [1e9, -1e9, 0, 5, 5]])
def test_a_users_scores_are_swept_from_all_positive_to_none(given):
    explorer = score_threshold([1, 0, 1, 0, 0], given, positive=1)
    assert all(holds(explorer.frame(0).caption, rate) for rate in ["TPR 2/2", "FPR 3/3"])
    assert holds(explorer.frame(explorer.n_steps - 1).caption, "precision 0/0")
    assert not explorer.errors


def test_the_curve_ends_at_the_auc_and_takes_ties_diagonally():
    assert holds(roc_steps().frame(20).caption, "68/100 0.680")
    tied = roc_steps([1, 0, 1, 0, 0], [0.4, 0.1, 0.8, 0.4, 0.6], positive=1)
    assert tied.n_steps == 5
    assert holds(tied.frame(4).caption, "4.5/6 0.750")


def test_the_best_classifier_changes_with_prevalence():
    explorer = roc_space()
    winners = [explorer.frame(step).caption.split(":")[0][8:] for step in [0, 6, 24, 42, 48]]
    assert winners == ["always negative", "A", "B", "C", "always positive"]
    lines = drawn(explorer, 9, lambda: explorer.scene.space.collections[0].get_segments())
    for tenths, (fpr, tpr) in enumerate((line.T for line in lines), start=1):
        assert_allclose(0.2 * tpr + 0.8 * (1 - fpr), tenths / 10)


def test_a_flipped_classifier_follows_the_pointer():
    explorer = roc_space().set(flip=True)
    assert "D 0.725" in explorer.caption
    drag(explorer, explorer.scene.space, (0.3, 0.75), (0, 1))
    assert "D 1.000" in explorer.caption and "D 0.000" in explorer.set(flip=False).caption
