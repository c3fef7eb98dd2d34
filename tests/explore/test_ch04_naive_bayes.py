"""What chapter 04's explorers show is right."""

from numpy.testing import assert_allclose
from sklearn import naive_bayes

import lecture_lib as ll
from tests.examples import mixed_table
from tests.explore.looking import holds


def test_the_posterior_explorer_shows_the_sum_done_by_hand():
    explorer = ll.explore.posterior()
    explorer.step = -1
    assert holds(explorer.caption, "no: 0.357 × 0.6 × 0.2 × 0.8 × 0.6 = 0.0206, 79.5%")
    assert_allclose(explorer.scene.posterior[:2, 0], [5 / 14, 3 / 5])
    assert holds(explorer.set(x1="overcast").caption, "× 0.6 = 0, 0.0%")
    assert holds(explorer.set(smoothing=1).caption, "no: 0.357 × 0.125")
    *_, before, after = explorer.set(x4="(gap)").scene.posterior
    assert_allclose(after, before)  # a missing value gives no factor


def test_the_posterior_explorer_takes_a_mixed_table_with_gaps():
    X, y = mixed_table(1)
    row = X.isna().any(axis=1).argmax()
    explorer = ll.explore.posterior(X, y, row).set(smoothing=1)
    assert_allclose(explorer.scene.posterior[-1], ll.NaiveBayes().fit(X, y).predict_proba(X)[row])
    assert not explorer.frame(4).error


def test_side_by_side_follows_the_data_and_the_degree():
    explorer = ll.explore.bayes_and_logistic().set(shape="xor")
    X, y = explorer.data
    assert X.equals(ll.datasets.xor()[0])
    oracle = naive_bayes.GaussianNB().fit(X.to_numpy(), y)
    regions = explorer.scene.bayes[0].argmax(axis=1)
    assert (oracle.classes_[regions] == oracle.predict(explorer.scene.plane.grid)).all()
    right = (oracle.predict(X.to_numpy()) == y).sum()
    bayes, logistic = explorer.frame(1).caption.splitlines()
    assert holds(bayes, f"{right}/100") and holds(logistic, "100/100")
    assert not holds(explorer.frame(0).caption, "100/100")
