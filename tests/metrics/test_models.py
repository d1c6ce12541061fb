import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import cluster, linear_model, multiclass, neighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import metrics_lib as ml
from metrics_lib import datasets, models


def exact_logistic(penalty=1):
    return linear_model.LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-12)


@pytest.mark.parametrize(
    ("load", "ours", "theirs"),
    [
        (datasets.thyroid, models.LogisticRegression(), exact_logistic()),
        (datasets.spam, models.LogisticRegression(), exact_logistic()),
        (datasets.cancer, models.LogisticRegression(0.01), exact_logistic(0.01)),
        (datasets.yeast, models.OneVsRest(), multiclass.OneVsRestClassifier(exact_logistic())),
        (datasets.vowels, models.NearestNeighbours(7), neighbors.KNeighborsClassifier(7)),
    ],
)
def test_classifier_matches_scikit_learn(load, ours, theirs):
    train, test = datasets.fill_missing(*datasets.split(load()))
    twin = make_pipeline(StandardScaler(), theirs).fit(train.X, train.y)
    assert_allclose(ours.fit(train.X, train.y).predict_proba(test.X), twin.predict_proba(test.X), atol=1e-7)
    assert np.array_equal(ours.predict(test.X), twin.predict(test.X))


def test_of_equally_close_neighbours_the_earlier_vote():
    model = models.NearestNeighbours(2).fit([0.1, 0.3, 0.3, 0.2], list("abcd"))
    assert model.predict_proba([0.2]).tolist() == [[0.5, 0, 0, 0.5]]


def test_a_constant_feature_changes_nothing():
    x, y = [1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1]
    padded = np.column_stack([x, [0.1] * 6])
    for model in (models.LogisticRegression(), models.LeastSquares(2), models.NearestNeighbours(3)):
        assert_allclose(model.fit(padded, y).predict(padded), model.fit(x, y).predict(x), atol=1e-10)


def test_least_squares():
    concrete, co2 = datasets.concrete(), datasets.co2()
    line = linear_model.LinearRegression().fit(concrete.X, concrete.y)
    assert_allclose(
        models.LeastSquares().fit(concrete.X, concrete.y).predict(concrete.X), line.predict(concrete.X)
    )
    curve = np.polynomial.Legendre.fit(co2.column("year"), co2.y, 25)
    assert_allclose(models.LeastSquares(25).fit(co2.X, co2.y).predict(co2.X), curve(co2.column("year")))


def test_k_means_finds_the_clusters_that_scikit_learn_finds():
    X = models.standardise(datasets.penguins().X)
    ours, theirs = models.KMeans(3).fit(X), cluster.KMeans(3, n_init=20, random_state=0).fit(X)
    assert ml.adjusted_rand(ours.labels_, theirs.labels_) == 1
    assert ml.inertia(X, ours.labels_) == pytest.approx(theirs.inertia_)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: models.LogisticRegression().predict([1]), "call fit first"),
        (lambda: models.LogisticRegression().fit([1, 2, 3], [0, 1, 2]), "use OneVsRest"),
        (lambda: models.LogisticRegression().fit([1, np.nan], [0, 1]), r"X\[1, 0\] is nan"),
        (lambda: models.LeastSquares().fit([1, 2], [1, 2]).predict([[1, 2]]), "X has 2 feature"),
        (lambda: models.NearestNeighbours(5).fit([1, 2], [0, 1]), "k is 5"),
        (lambda: models.KMeans(2).fit([1, 1, 1]), "k is 2"),
    ],
)
def test_refusal(call, message):
    with pytest.raises(ValueError, match=message):
        call()
