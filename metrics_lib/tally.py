"""What lets a metric be a one-line formula: the four cells of every class, and the decorators."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, Self

import numpy as np

from .checks import Array
from .confusion import ConfusionMatrix, as_matrix
from .labels import find_positive, listing

AVERAGES = ("macro", "weighted", "micro", "per_class")
Metric = Callable[..., Any]
FORMULAS: dict[Metric, Metric] = {}  # the formula inside each metric, for scoring many tallies at once


@dataclass(frozen=True)
class Tally:
    """Each class against the rest. A column is a class; a row is the matrix, or one random redraw of it.

    Everything is a float, since products of integer counts overflow.
    """

    matrix: ConfusionMatrix
    cells: Any  # the index of the matrix's cells that `counts` holds
    counts: Array
    tp: Array
    fn: Array
    fp: Array
    tn: Array

    @classmethod
    def of(cls, cm: ConfusionMatrix) -> Self:
        counts = cm.counts.astype(float).reshape(1, -1)
        errors, tp = counts.copy(), counts[:, :: len(cm.labels) + 1]
        errors[:, :: len(cm.labels) + 1] = 0
        errors = errors.reshape(1, *cm.counts.shape)
        fn, fp = total(errors), total(errors.mT)
        return cls(cm, ..., counts, tp, fn, fp, _true_negatives(tp, fn, fp))

    @classmethod
    def redrawn(cls, cm: ConfusionMatrix, cells: tuple[Array, ...], draw: Metric, n: int) -> Iterator[Self]:
        """`n` tallies, in batches of bounded memory, with counts for only these `cells` from `draw(size)`."""
        k, wrong, batch = len(cm.labels), cells[0] != cells[1], 1 + 2**17 // (len(cells[0]) + len(cm.labels))
        for size in (min(batch, n - done) for done in range(0, n, batch)):
            counts, first = draw(size).astype(float), 2 * k * np.arange(size)[:, None]
            (tp, fn), (_, fp) = (
                np.bincount((first + side + k * wrong).ravel(), counts.ravel(), 2 * k * size)
                .reshape(size, 2, k).swapaxes(0, 1) for side in cells
            )  # fmt: skip
            yield cls(cm, cells, counts, tp, fn, fp, _true_negatives(tp, fn, fp))


def _true_negatives(tp: Array, fn: Array, fp: Array) -> Array:
    if tp.shape[1] == 2:
        return tp[:, ::-1]  # one class's true negatives are the other's hits
    # Equal but for rounding; the smaller is exactly 0 wherever a rate should come out as 0/0.
    by_row, by_column = (total(tp + a)[:, None] - (tp + a) - b for a, b in ((fn, fp), (fp, fn)))
    return np.asarray(np.minimum(by_row, by_column).clip(min=0))


def total(values: Array) -> Array:
    """The sum over the classes."""
    return np.asarray(np.add.reduce(values, axis=-1))


@np.errstate(divide="ignore", invalid="ignore")
def ratio(top: Any, bottom: Any) -> Array:
    """Division in which 0/0 is nan, without a warning."""
    return np.asarray(np.divide(top, bottom))


def mean_over(scores: Array, weights: Array) -> Array:
    """A weighted mean over the classes, in which an undefined score counts as 0."""
    return ratio(total(np.where(np.isnan(scores), 0, scores) * weights), total(weights))


def from_labels(formula: Callable[..., Array]) -> Metric:
    """Let a formula on a `Tally` be called with a matrix, or with `(y_true, y_pred)`."""

    def metric(
        y_true: Any, y_pred: Any = None, *,
        labels: Any = None, positive: Any = None, sample_weight: Any = None, **options: Any,
    ) -> Any:  # fmt: skip
        cm = as_matrix(y_true, y_pred, labels=labels, positive=positive, sample_weight=sample_weight)
        value = formula(Tally.of(cm), **options)[0]
        return value if value.ndim else float(value)

    FORMULAS[metric] = formula
    return _named_after(formula, metric)


def per_class(formula: Callable[..., Array]) -> Metric:
    """Like `from_labels`, for a formula that scores each class: pick the positive one, or an `average`."""

    def combined(cm: Tally, *, average: str | None = None, **options: Any) -> Array:
        labels, positive = cm.matrix.labels, cm.matrix.positive
        if average is None and (positive is not None or len(labels) <= 2):
            return formula(cm, **options)[:, find_positive(labels, positive)]
        if average not in AVERAGES:
            raise ValueError(
                f"average is {average!r}, but for the {len(labels)} classes {listing(labels)} it must be one "
                f"of {listing(AVERAGES)}; or score one class against the rest with positive=…"
            )
        occurs = cm.tp + cm.fn + cm.fp > 0
        if average == "micro":
            tp, fn, fp, tn = (total(cell * occurs) for cell in (cm.tp, cm.fn, cm.fp, cm.tn))
            return formula(replace(cm, tp=tp, fn=fn, fp=fp, tn=tn), **options)
        if average == "per_class":
            return formula(cm, **options)
        return mean_over(formula(cm, **options), occurs if average == "macro" else cm.tp + cm.fn)

    return from_labels(_named_after(formula, combined))


def _named_after(formula: Metric, wrapper: Metric) -> Metric:
    """Make `help()` show the formula's name, text and options after the wrapper's own arguments."""
    arguments = list(inspect.signature(wrapper).parameters.values())[:-1]
    options = list(inspect.signature(formula).parameters.values())[1:]
    vars(wraps(formula)(wrapper))["__signature__"] = inspect.Signature(arguments + options)
    return wrapper
