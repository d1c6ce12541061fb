"""Metrics of predicted quantities."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array, case_weights, numbers, same_length
from .tally import ratio


@np.errstate(invalid="ignore")
def _mean_loss(mean: Callable[..., float], y_true: ArrayLike, y_pred: ArrayLike, weights: Any) -> float:
    actual, predicted = numbers("y_true", y_true, finite=False), numbers("y_pred", y_pred, finite=False)
    same_length(y_true=actual, y_pred=predicted)
    loss = mean(predicted - actual, case_weights(weights, actual))
    if not math.isfinite(loss):  # a missing value shows in the result, so look for one only now
        numbers("y_true", actual)
        numbers("y_pred", predicted)
    return loss


def _mean_absolute(values: Array, weights: Array | None) -> float:
    return float(np.average(np.abs(values, out=values), weights=weights))


def _mean_square(values: Array, weights: Array | None) -> float:
    return float(values @ values / len(values) if weights is None else np.average(values**2, weights=weights))


def mae(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """Mean absolute error, in the target's units. scikit-learn: `mean_absolute_error`.

    >>> mae([10, 20], [11, 13])
    4.0
    """
    return _mean_loss(_mean_absolute, y_true, y_pred, sample_weight)


def rmse(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """Root of the mean squared error, so large errors weigh more. scikit-learn: `root_mean_squared_error`.

    >>> rmse([10, 20], [11, 13])
    5.0
    """
    return math.sqrt(_mean_loss(_mean_square, y_true, y_pred, sample_weight))


def r2(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """One minus the squared error, as a share of that of always guessing the mean. It can be below 0.

    scikit-learn: `r2_score(force_finite=False)`.

    >>> r2([1, 2, 3], [3, 2, 1])
    -3.0
    """
    actual = numbers("y_true", y_true, finite=False)
    weights = case_weights(sample_weight, actual)
    unexplained = _mean_loss(_mean_square, actual, y_pred, weights)
    # Measured from one of its own values, a constant target has exactly no spread, whatever the rounding.
    spread = actual - actual[0 if weights is None else weights.argmax()]
    spread -= np.average(spread, weights=weights)
    return float(1 - ratio(unexplained, _mean_square(spread, weights)))
