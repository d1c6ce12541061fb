"""Published values, and the corner cases on which other libraries have gone wrong."""

from math import inf, isnan

import numpy as np
import pytest
from pytest import approx

import metrics_lib as ml

pytestmark = pytest.mark.filterwarnings("error")


def cells(tp, fn, fp, tn):
    return ml.ConfusionMatrix.from_counts(tp=tp, fn=fn, fp=fp, tn=tn)


@pytest.mark.parametrize(
    ("counts", "mcc", "f1"),
    [((90, 1, 9, 0), -0.03, 0.95), ((5, 70, 6, 19), -0.24, 0.12), ((47, 3, 45, 5), 0.07, 0.66)],
)
def test_chicco_and_jurman_2020(counts, mcc, f1):
    assert (round(ml.mcc(cells(*counts)), 2), round(ml.f1(cells(*counts)), 2)) == (mcc, f1)


def test_feinstein_and_cicchetti_1990():
    assert round(ml.cohen_kappa(cells(40, 9, 6, 45)), 2) == 0.70
    assert round(ml.cohen_kappa(cells(80, 10, 5, 5)), 2) == 0.32


def test_cohen_1968():
    assert round(ml.cohen_kappa(ml.ConfusionMatrix([[88, 14, 18], [10, 40, 10], [2, 6, 12]])), 3) == 0.492


def test_newcombe_1998():
    interval = ml.wilson_interval(81, 263)
    assert (round(interval.low, 4), round(interval.high, 4)) == (0.2553, 0.3662)


def test_large_counts_do_not_overflow():
    assert ml.mcc(cells(60000, 20000, 20000, 60000)) == 0.5
    assert ml.mcc(ml.ConfusionMatrix(np.array([[6, 2], [2, 6]], np.int32) * 3 * 10**8)) == approx(0.5)
    y, p = np.repeat(np.array([[1, 1, 0, 0], [1, 0, 1, 0]], np.int8), [60000, 20000, 20000, 60000], axis=1)
    assert (ml.mcc(y, p), ml.cohen_kappa(y, p), ml.roc_auc(y, p)) == (0.5, 0.5, 0.75)
    assert ml.adjusted_rand(y, p) == approx(0.25, abs=1e-4)


def test_a_huge_class_does_not_drown_a_small_one():
    assert ml.mcc(cells(3, 1, 1, 10**15)) == approx(0.75, abs=1e-12)


def test_labels_at_the_ends_of_a_small_type():
    y = np.array([-128, 127, 0], np.int8)
    assert ml.confusion_matrix(y, y[::-1]).labels == (-128, 0, 127)


def test_nothing_flagged():
    y, p = [1, 0, 0, 0], [0, 0, 0, 0]
    assert isnan(ml.precision(y, p))
    assert (ml.recall(y, p), ml.f1(y, p), ml.precision(y, p, average="macro")) == (0, 0, 0.375)


def test_one_class_only():
    cm = ml.confusion_matrix([0, 0, 0], [0, 0, 0])
    assert cm.counts.tolist() == [[3, 0], [0, 0]]
    assert (ml.mcc(cm), ml.balanced_accuracy(cm), ml.f1(cm, average="macro")) == (0, 1, 1)
    assert isnan(ml.cohen_kappa(cm))
    assert isnan(ml.roc_auc([1, 1, 1], [0.1, 0.5, 0.9]))
    assert isnan(ml.average_precision([0, 0], [0.1, 0.5]))
    assert isnan(ml.adjusted_rand([0, 0], [1, 1]))


def test_a_sample_without_the_named_positive_class():
    assert ml.confusion_matrix(["well"], ["well"], positive="ill") == ml.ConfusionMatrix(
        [[0, 0], [0, 1]], ["ill", "well"], "ill"
    )
    assert ml.brier(["well"], [0.5], positive="ill") == 0.25


def test_rounding_of_weights_does_not_hide_a_zero_over_zero(rng):
    y, w = np.arange(30) % 3, rng.rand(30)
    assert isnan(ml.npv(y, [1] * 30, positive=1, sample_weight=w))
    assert isnan(ml.specificity([1] * 30, y, positive=1, sample_weight=w))
    assert ml.mcc(y, [1] * 30, sample_weight=w) == ml.mcc([1] * 30, y, sample_weight=w) == 0


def test_all_scores_equal():
    y, s = [1, 0, 0, 0, 0], [0.3] * 5
    assert (ml.average_precision(y, s), ml.roc_auc(y, s)) == (0.2, 0.5)


def test_average_precision_is_not_the_trapezoid():
    assert ml.average_precision([1, 0, 1, 0], [0.9, 0.7, 0.5, 0.1]) == approx(5 / 6)


def test_tiny_scores_are_not_ties():
    assert ml.roc_auc([0, 1, 0, 1], np.array([1, 3, 2, 4]) * 1e-12) == 1


def test_a_weightless_row_makes_no_point():
    case = {"y_true": [0, 1, 0], "scores": [0.2, 0.6, 0.9], "sample_weight": [1, 1, 0]}
    assert ml.average_precision(**case) == 1
    assert ml.pr_curve(**case).thresholds.tolist() == [0.6, 0.2]
    assert ml.roc_curve(**case).thresholds.tolist() == [inf, 0.6, 0.2]


def test_r2_of_a_constant_target():
    assert isnan(ml.r2([0.1] * 3, [0.1] * 3))
    assert ml.r2([0.1] * 3, [0.1, 0.1, 0.2]) == ml.r2([9, 0.1], [0, 1], sample_weight=[0, 3]) == -inf
