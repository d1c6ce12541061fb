"""Metrics of one class against the rest. With many classes, they take an `average`."""

from .checks import Array, in_range
from .tally import Tally, per_class, ratio


@per_class
def precision(cm: Tally) -> Array:
    """Share of the flagged cases that really are positive. scikit-learn: `precision_score`.

    >>> precision([1, 0, 0, 0, 1], [1, 1, 1, 1, 0])
    0.25
    """
    return ratio(cm.tp, cm.tp + cm.fp)


@per_class
def recall(cm: Tally) -> Array:
    """Share of the actual positives that the model caught. scikit-learn: `recall_score`.

    >>> recall(["ill", "ill", "well"], ["ill", "well", "well"], positive="ill")
    0.5
    """
    return ratio(cm.tp, cm.tp + cm.fn)


@per_class
def specificity(cm: Tally) -> Array:
    """Share of the actual negatives that the model cleared. scikit-learn: `recall_score(pos_label=0)`.

    >>> specificity([0, 0, 0, 0, 1], [0, 0, 0, 1, 1])
    0.75
    """
    return ratio(cm.tn, cm.tn + cm.fp)


@per_class
def npv(cm: Tally) -> Array:
    """Share of the cleared cases that really are negative. scikit-learn: `precision_score(pos_label=0)`.

    >>> npv([0, 1, 1], [0, 0, 1])
    0.5
    """
    return ratio(cm.tn, cm.tn + cm.fn)


@per_class
def f1(cm: Tally) -> Array:
    """Harmonic mean of precision and recall. It never looks at TN. scikit-learn: `f1_score`.

    >>> f1(["a", "b", "c"], ["a", "c", "b"], average="per_class")
    array([1., 0., 0.])
    """
    return ratio(2 * cm.tp, 2 * cm.tp + cm.fn + cm.fp)


@per_class
def fbeta(cm: Tally, *, beta: float) -> Array:
    """Like F1, with recall `beta` times as important as precision. scikit-learn: `fbeta_score`.

    >>> fbeta([1, 0, 0, 0], [1, 1, 1, 1], beta=2)
    0.625
    """
    in_range("beta", beta, 0)
    return ratio((1 + beta**2) * cm.tp, (1 + beta**2) * cm.tp + beta**2 * cm.fn + cm.fp)
