"""What chapter 11 says is so."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import feature_selection, impute, metrics, neighbors, pipeline, preprocessing

import lecture_lib as ll
from tests.chapters.running import run_all, variables
from tools import make_mail_log


@pytest.fixture(scope="module")
def ch():
    return variables("11")


def test_the_file_is_what_its_script_writes():
    assert ll.datasets.mail_log().read_text(encoding="utf-8") == make_mail_log.contents()


def test_cleaning_undoes_the_faults_and_pandas_gets_the_same_split(ch):
    original = make_mail_log.clean_log().set_index("id").drop(columns="server")
    cleaned = ch.table.set_index("id")
    assert ((cleaned == original.loc[cleaned.index]) | cleaned.isna()).all(axis=None)
    assert len(cleaned) == 2000 and ch.raw.duplicated().sum() == 40
    assert not original.loc[:, "free":].duplicated().any()  # no test e-mail has a twin in training
    pd.testing.assert_frame_equal(ch.emails_test, ch.test[ch.emails.columns], check_dtype=False)


def test_the_outliers_and_the_id(ch):
    assert (ch.raw["free"] > 100).sum() == 2 and ch.raw["capitalLong"].max() == 9989
    assert ch.faults.query("problem == 'outliers'")["rows"].sum() > 500
    assert ch.id_rounds.accuracy.mean() > 0.99 and set(ch.predicted_next_week) == {"good"}
    words = ch.train["topWord"].value_counts()
    assert (len(words), (words < 5).sum(), ch.X_train.shape[1]) == (43, 15, 58)


def test_chi_squared_by_hand(ch):
    assert_allclose(ch.terms.to_numpy().sum(), stats.chi2_contingency(ch.observed).statistic)
    assert ch.observed.loc["work"].tolist() == [191, 3] and ch.observed["spam"].sum() == 412
    by_hand = [ch.expected[2, 1], ch.terms.loc["work", "spam"], ch.relevance.loc["topic", "chi2"]]
    assert np.round(by_hand, 1).tolist() == [79.9, 74.0, 166.4]
    assert stats.chi2.isf(0.05, [1, 2]).round(2).tolist() == [3.84, 5.99]


def test_correlation_and_its_outliers(ch):
    assert round(stats.pearsonr([0, 2, 2, 4], [0, 0, 1, 1]).statistic, 2) == 0.71
    best = ch.relevance.iloc[0]
    assert (best.name, round(best.correlation, 2)) == ("charExclamation", 0.12)
    x = ch.X_train[best.name]
    usual = x < x.nlargest(5).min()
    assert stats.pearsonr(x[usual], ch.is_spam[usual]).statistic > 0.35
    assert ch.relevance.loc["hp", "correlation"] < 0


def test_the_transformers_by_hand(ch):
    eight, nine = np.c_[[2, 4, 4, 4, 5, 5, 7, 9]], np.c_[[3, 5, 13, 18, 20, 25, 29, 37, 39]]
    assert round(ll.prepare.MinMax().fit(eight).transform([[11]]).item(), 2) == 1.29
    assert ll.prepare.ZScore().fit(eight).transform([[11]]).item() == 3
    for by, first_bin in {"mean": [7, 7, 7], "median": [5, 5, 5], "boundary": [3, 3, 13]}.items():
        assert ll.prepare.Smooth(3, by).fit_transform(nine)[:3, 0].tolist() == first_bin
    assert round(ch.X_train["capitalAve"].mean(), 1) == 6.2


def test_scaling_matters_and_must_not_be_refitted(ch):
    assert ch.by_scaler["none"] + 0.1 < min(ch.by_scaler["min-max"], ch.by_scaler["z-score"])
    assert np.mean(ch.new_scaler == "spam") + 0.2 < np.mean(ch.kept_scaler == "spam")


def test_the_chapters_pipeline_agrees_with_scikit_learn_on_other_data(ch):
    X, y = (part.to_numpy(copy=True) for part in ll.datasets.load("breast_cancer"))
    X[np.random.default_rng(0).random(X.shape) < 0.05] = np.nan
    y = (y == "malignant").astype(int)
    theirs = pipeline.make_pipeline(
        impute.SimpleImputer(strategy="median"),
        preprocessing.StandardScaler(),
        feature_selection.SelectKBest(k=8),  # for two classes, F ranks features as |r| does
        neighbors.KNeighborsClassifier(3),
    ).fit(X[::2], y[::2])
    assert (ch.prepared_knn(X[::2], y[::2], X[1::2], 8, 3) == theirs.predict(X[1::2])).all()


def test_the_first_comparison(ch):
    results, noise = ch.results, ch.results["noise_loss"]
    assert results.index[0] == "random forest" and (results["wins"].iloc[1:6] > 0).sum() == 4
    assert set(results.index[:6]) == {*ch.names, "bagging", "voting"}
    assert list(results.index[-2:]) == ["majority baseline", "perceptron"]
    assert round(results.loc["majority baseline", "cost"], 3) == 0.412
    assert round(results.loc["perceptron", "accuracy"], 2) == 0.84
    assert (ll.compare.differences(results).loc["decision tree"] > 0.08).sum() == 4
    assert noise.idxmax() == "decision tree"
    assert noise["logistic regression"] < 0.05 < noise["random forest"] < noise.max() / 2


def test_the_choice_is_paired_and_holds_on_the_test_set(ch):
    costs = pd.DataFrame(ch.costs)
    assert (costs.mean().idxmin(), round(costs.mean().min(), 3)) == ("random forest", 0.144)
    assert costs.gt(costs["random forest"], axis=0).sum().tolist() == [0, 4, 5, 4, 4]
    assert all(lead > 0 for lead, _ in ch.leads.values())
    assert [lead > margin for lead, margin in ch.leads.values()] == [False, True, True]
    (kept, lost), (missed, caught) = metrics.confusion_matrix(ch.y_test, ch.y_pred)
    assert ch.cost(ch.y_test, ch.y_pred) == (5 * lost + missed) / 1000
    assert abs(ch.cost(ch.y_test, ch.y_pred) - 0.144) < 0.01
    assert (round(caught / (caught + missed), 2), round(lost / (kept + lost), 2)) == (0.89, 0.03)
    margins = [2 * stats.sem([1] * a + [0] * b) for a, b in [(caught, missed), (lost, kept)]]
    assert np.round(margins, 3).tolist() == [0.031, 0.015]


def test_scikit_learn_chooses_a_forest_too(ch):
    assert ch.search.best_params_["model"] is ch.forest
    assert abs(ch.cost(ch.labels_test, ch.labels_pred) - ch.cost(ch.y_test, ch.y_pred)) < 0.03


def test_what_is_said_of_the_playground(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def accuracies(**controls):
        scene = ll.explore.playground().set(**controls).scene
        return [np.mean(fit.predicted == scene.y) for fit in scene.results.values()]

    line, curve = accuracies(source="rings", right="logistic", right_1=2)
    assert line < 0.7 and curve > 0.9


def test_run_all_finishes_with_another_cost_and_test_size():
    def edit(source):
        return source.replace("5 * lost", "1 * lost").replace("test_size=0.5", "test_size=0.6")

    names = run_all("11", edit).names
    assert_allclose(names["results"]["cost"], 1 - names["results"]["accuracy"])
