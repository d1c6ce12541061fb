"""Metrics of predicted quantities."""

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array, case_weights, numbers, same_length
from .tally import ratio


def _errors(y_true: ArrayLike, y_pred: ArrayLike, weights: ArrayLike | None) -> tuple[Array, Array | None]:
    actual, predicted = numbers("y_true", y_true), numbers("y_pred", y_pred)
    same_length(y_true=actual, y_pred=predicted)
    return predicted - actual, case_weights(weights, actual)


def _mean_square(values: Array, weights: Array | None) -> float:
    return float(values @ values / len(values) if weights is None else np.average(values**2, weights=weights))


def mae(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """Mean absolute error, in the target's units. scikit-learn: `mean_absolute_error`.

    >>> mae([10, 20], [11, 13])
    4.0
    """
    errors, weights = _errors(y_true, y_pred, sample_weight)
    return float(np.average(np.abs(errors, out=errors), weights=weights))


def rmse(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """Root of the mean squared error, so large errors weigh more. scikit-learn: `root_mean_squared_error`.

    >>> rmse([10, 20], [11, 13])
    5.0
    """
    return float(np.sqrt(_mean_square(*_errors(y_true, y_pred, sample_weight))))


def r2(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """One minus the squared error, as a share of that of always guessing the mean. It can be below 0.

    scikit-learn: `r2_score(force_finite=False)`.

    >>> r2([1, 2, 3], [3, 2, 1])
    -3.0
    """
    errors, weights = _errors(y_true, y_pred, sample_weight)
    unexplained, actual = _mean_square(errors, weights), np.asarray(y_true, dtype=float).ravel()
    # Measured from one of its own values, a constant target has exactly no spread, whatever the rounding.
    spread = np.subtract(actual, actual[0 if weights is None else weights.argmax()], out=errors)
    spread -= np.average(spread, weights=weights)
    return float(1 - ratio(unexplained, _mean_square(spread, weights)))
