import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import model_selection as sk
from sklearn.linear_model import LogisticRegression

import metrics_lib as ml
from metrics_lib import models


def listed(folds):
    return [(train.tolist(), test.tolist()) for train, test in folds]


def test_the_same_rows_as_scikit_learn(rng):
    n, k = rng.randint(40, 90), rng.randint(2, 7)
    rows, groups = np.arange(n), rng.randint(12, size=n).astype(str)
    assert listed(ml.kfold(n, k)) == listed(sk.KFold(k).split(rows))
    assert listed(ml.kfold(rows, k, seed=3)) == listed(sk.KFold(k, shuffle=True, random_state=3).split(rows))
    assert listed(ml.time_series_split(n, k, gap=2)) == listed(sk.TimeSeriesSplit(k, gap=2).split(rows))
    assert listed(ml.group_kfold(groups, k)) == listed(sk.GroupKFold(k).split(rows, groups=groups))


@pytest.mark.parametrize("seed", [None, 1])
def test_stratified_folds_share_out_every_class(rng, seed):
    y = rng.choice(3, size=83, p=[0.8, 0.15, 0.05])
    folds = listed(ml.stratified_kfold(y, 4, seed=seed))
    assert sorted(row for _, test in folds for row in test) == list(range(83))
    assert all(sorted(train + test) == list(range(83)) for train, test in folds)
    mix = np.array([np.bincount(y[test], minlength=3) for _, test in folds])
    assert np.ptp(mix, axis=0).max() <= 1 and np.ptp(mix.sum(axis=1)) <= 1
    assert folds != listed(ml.stratified_kfold(y, 4, seed=2))


def test_leave_one_out_beyond_one_byte():
    assert sorted(test.item() for _, test in ml.kfold(300, 300, seed=0)) == list(range(300))


@pytest.mark.parametrize("frame", [np.array, pd.DataFrame, pl.DataFrame, np.ndarray.tolist])
def test_cross_validate_matches_cross_val_score(frame):
    X = np.random.RandomState(0).normal(size=(60, 3))
    y = np.where(X[:, 0] + X[::-1, 1] > 0, "ill", "well")
    model, folds = LogisticRegression(), list(ml.kfold(60, 3))
    accuracy = ml.cross_validate(model, frame(X), y, metric=ml.accuracy, folds=folds)
    auc = ml.cross_validate(model, frame(X), y, metric=ml.roc_auc, folds=folds, probability_of="ill")
    assert accuracy == pytest.approx(sk.cross_val_score(model, X, y, cv=folds), abs=1e-10)
    assert auc == pytest.approx(sk.cross_val_score(model, X, y, cv=folds, scoring="roc_auc"), abs=1e-10)
    assert not hasattr(model, "coef_")


def test_a_spent_splitter_is_refused():
    folds = ml.kfold(4, 2)
    list(folds)
    with pytest.raises(ValueError, match="runs out after one use"):
        ml.cross_validate(models.LeastSquares(), [1, 2, 3, 4], [1, 2, 3, 4], metric=ml.mae, folds=folds)
