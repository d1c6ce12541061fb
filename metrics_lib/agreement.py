"""Metrics of the whole matrix: how well predictions agree with the truth, and what the errors cost."""

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array, in_range, numbers
from .labels import find_positive
from .tally import Tally, from_labels, mean_over, ratio, total


@from_labels
def accuracy(cm: Tally) -> Array:
    """Share of all cases that the model got right. scikit-learn: `accuracy_score`.

    >>> accuracy([1, 0, 0, 0], [0, 0, 0, 0])
    0.75
    """
    return ratio(total(cm.tp), total(cm.tp + cm.fn))


@from_labels
def balanced_accuracy(cm: Tally) -> Array:
    """Mean recall of the classes present in the truth. scikit-learn: `balanced_accuracy_score`.

    >>> balanced_accuracy([1, 0, 0, 0], [0, 0, 0, 0])
    0.5
    """
    return mean_over(ratio(cm.tp, cm.tp + cm.fn), cm.tp + cm.fn > 0)


@from_labels
def mcc(cm: Tally) -> Array:
    """Matthews correlation of truth and prediction, from −1 to 1. Its 0/0 is 0.0 by convention.

    With two classes, each sum is twice the textbook's term. scikit-learn: `matthews_corrcoef`.

    >>> mcc([1] * 93 + [0] * 7, [1] * 100)
    0.0
    """
    tp, fn, fp, tn = cm.tp, cm.fn, cm.fp, cm.tn
    spread = np.sqrt(total((tp + fn) * (tn + fp)) * total((tp + fp) * (tn + fn)))
    return np.where(spread > 0, ratio(total(tp * tn - fp * fn), spread), 0.0)


@from_labels
def cohen_kappa(cm: Tally, *, weights: str | ArrayLike | None = None) -> Array:
    """One minus the disagreement, as a share of what shuffling the predictions would give.

    `weights` prices each disagreement: `"linear"` or `"quadratic"` in the distance between positions in
    `labels` (pass it for ordered text), or a matrix with 0 on its diagonal.
    scikit-learn: `cohen_kappa_score`.

    >>> cohen_kappa([1, 1, 0, 0], [1, 0, 0, 0])
    0.5
    """
    actual, predicted = cm.tp + cm.fn, cm.tp + cm.fp
    if weights is None:
        observed, by_chance = total(cm.fn), total(actual * (cm.fn + cm.tn))
    else:
        price = _prices(weights, len(cm.matrix.labels))
        observed, by_chance = cm.counts @ price[cm.cells].ravel(), total(actual @ price * predicted)
    return 1 - ratio(observed * total(actual), by_chance)


def _prices(weights: str | ArrayLike, k: int) -> Array:
    if not isinstance(weights, str):
        price = numbers("weights", weights, ndim=2)
        if price.shape == (k, k) and price.min() >= 0 and not price.diagonal().any():
            return price
    elif power := {"linear": 1, "quadratic": 2}.get(weights):
        return np.asarray(np.abs(np.arange(float(k))[:, None] - np.arange(k)) ** power)
    raise ValueError(
        f"weights must be 'linear', 'quadratic', or a {k} × {k} matrix that prices each disagreement: "
        "0 on the diagonal, and nowhere negative"
    )


@from_labels
def expected_cost(cm: Tally, *, fn_cost: float, fp_cost: float) -> Array:
    """Mean cost per case, given the price of a miss and of a false alarm. scikit-learn: no twin.

    >>> expected_cost([1, 1, 0, 0], [1, 0, 1, 0], fn_cost=10, fp_cost=1)
    2.75
    """
    cost = cost_of_errors(cm.fn, cm.fp, fn_cost, fp_cost)
    return ratio(cost[:, find_positive(cm.matrix.labels, cm.matrix.positive)], total(cm.counts))


def cost_of_errors(fn: Array, fp: Array, fn_cost: float, fp_cost: float) -> Array:
    in_range("fn_cost", fn_cost, 0)
    in_range("fp_cost", fp_cost, 0)
    return np.asarray(fn_cost * fn + fp_cost * fp)
