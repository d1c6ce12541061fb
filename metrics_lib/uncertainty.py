"""How far a score might move on another sample, and whether two models really differ."""

import math
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array, as_array, in_range
from .confusion import confusion_matrix
from .labels import Label, encode
from .ranking import scored_cases, sweep
from .regression import mae, r2, rmse
from .tally import FORMULAS, Metric, Tally

MIN_CLASS_SIZE = 30
INSTEAD = (
    "For predicted labels use report(y_true, y_pred) or wilson_interval(k, n); for an AUC, "
    "wilson_interval(round(auc * m), m), where m is the size of the smaller class. "
    "To see the textbook interval regardless, pass min_class_size=0"
)


@dataclass(frozen=True)
class Interval:
    """An `estimate`, and the range from `low` to `high` that holds the true value `level` of the time."""

    estimate: float
    low: float
    high: float
    level: float

    def __str__(self) -> str:
        return f"{self.estimate:.3f} ({self.level * 100:g}% interval {self.low:.3f} to {self.high:.3f})"


@dataclass(frozen=True)
class Comparison:
    """How many cases `only_a` and `only_b` got right, and the `p_value` of so uneven a split."""

    only_a: int
    only_b: int
    p_value: float


def tails(level: float) -> list[float]:
    in_range("level", level, 0.01, 0.9999)
    return [(1 - level) / 2, (1 + level) / 2]


def wilson_interval(k: float, n: float, *, level: float = 0.95) -> Interval:
    """Interval for `k` successes in `n` trials, sound even for few. statsmodels: `proportion_confint`.

    >>> print(wilson_interval(9, 10))
    0.900 (95% interval 0.596 to 0.982)
    """
    in_range("n", n, 0)
    in_range("k", k, 0, n)
    if k % 1 or n % 1:
        raise ValueError(f"k and n are {k} and {n}, but must be whole counts, not shares")
    k, n, z = int(k), int(n), NormalDist().inv_cdf(tails(level)[1])
    if n == 0:
        return Interval(math.nan, 0.0, 1.0, level)
    centre, reach = (k + z**2 / 2) / (n + z**2), z * math.sqrt(k * (n - k) / n + z**2 / 4) / (n + z**2)
    return Interval(k / n, centre - reach if k > 0 else 0.0, centre + reach if k < n else 1.0, level)


def bootstrap_interval(
    metric: Metric, y_true: ArrayLike, y_pred: ArrayLike, *, resamples: int = 2000, seed: int = 0,
    level: float = 0.95, min_class_size: int = MIN_CLASS_SIZE, **options: Any,
) -> Interval:  # fmt: skip
    """The middle of the scores that `metric(y_true, y_pred, **options)` gets on cases drawn with replacement.

    Refuses a class smaller than `min_class_size`. SciPy: `stats.bootstrap(paired=True, method="percentile")`.

    >>> from metrics_lib import recall
    >>> print(bootstrap_interval(recall, [1] * 100 + [0] * 100, [1] * 80 + [0] * 120))
    0.800 (95% interval 0.722 to 0.877)
    """
    in_range("resamples", resamples, 2, whole=True)
    if isinstance(metric, partial) and not metric.args:
        options, metric = metric.keywords | options, metric.func
    ends, rng, estimate = tails(level), np.random.RandomState(seed), metric(y_true, y_pred, **options)
    if np.ndim(estimate):
        raise ValueError(f"metric must return one number, not an array of shape {np.shape(estimate)}")
    weights = options.pop("sample_weight", None)
    truth, output, n = as_array("y_true", y_true), np.asarray(y_pred), np.shape(y_true)[0]
    if metric in FORMULAS:
        counting = {name: options.get(name) for name in ("labels", "positive")}
        cm = confusion_matrix(truth, output, **counting)
        occurs = cm.counts.any(axis=0) | cm.counts.any(axis=1)
        for name, axis in {"y_true": 1, "y_pred": 0}.items():
            _refuse_few(name, np.array(cm.labels)[occurs], cm.counts.sum(axis)[occurs], min_class_size)
    elif metric not in (mae, rmse, r2):
        values, sizes = np.unique(truth, return_counts=True)
        if values.dtype.kind not in "iuf" or (len(values) <= 20 and not (values % 1).any()):
            _refuse_few("y_true", values, sizes, min_class_size)
    if metric in FORMULAS and weights is None:
        # Drawing cases only moves counts between cells, so draw the counts and never touch the cases.
        cells, rest = cm.counts.nonzero(), {name: options[name] for name in options.keys() - counting}
        tallies = Tally.redrawn(cm, cells, partial(rng.multinomial, n, cm.counts[cells] / n), resamples)
        scores = np.concatenate([FORMULAS[metric](tally, **rest) for tally in tallies])
    else:
        scores, extra = (
            np.empty(resamples),
            {} if weights is None else {"sample_weight": np.asarray(weights)},
        )
        for i in range(len(scores)):
            rows = rng.randint(n, size=n)
            scores[i] = metric(truth[rows], output[rows], **options, **{k: v[rows] for k, v in extra.items()})
    if (undefined := np.isnan(scores)).all() or (min_class_size and undefined.any()):
        raise ValueError(f"metric is 0/0 in {undefined.sum()} of {resamples} resamples. {INSTEAD}")
    low, high = np.quantile(scores[~undefined], ends).tolist()
    return _with_width(float(estimate), low, high, level, min_class_size)


def roc_auc_interval(
    y_true: ArrayLike, scores: ArrayLike, *, positive: Label | None = None,
    level: float = 0.95, min_class_size: int = MIN_CLASS_SIZE,
) -> Interval:  # fmt: skip
    """DeLong's interval for the AUC. Refuses a class smaller than `min_class_size`. scikit-learn: no twin.

    >>> print(roc_auc_interval([1] * 50 + [0] * 50, [*range(25, 75), *range(50)]))
    0.875 (95% interval 0.811 to 0.939)
    """
    _, tp, fp = sweep(*scored_cases(y_true, scores, positive))
    m, n = tp[-1], fp[-1]
    _refuse_few("y_true", np.array(["positive", "negative"]), np.array([m, n]), max(min_class_size, 2))
    # At each distinct score: the share of negatives that it beats, and of positives that beat it.
    beats, beaten = 1 - (fp[1:] + fp[:-1]) / (2 * n), (tp[1:] + tp[:-1]) / (2 * m)
    auc = float(np.diff(tp) @ beats / m)
    variance = np.diff(tp) @ (beats - auc) ** 2 / (m * (m - 1)) + np.diff(fp) @ (beaten - auc) ** 2 / (
        n * (n - 1)
    )
    reach = NormalDist().inv_cdf(tails(level)[1]) * math.sqrt(variance)
    return _with_width(auc, max(auc - reach, 0.0), min(auc + reach, 1.0), level, min_class_size)


def _refuse_few(name: str, labels: Array, sizes: Array, least: int) -> None:
    in_range("min_class_size", least, 0, whole=True)
    if sizes.min() < least:
        raise ValueError(
            f"{name} has {sizes.min():.0f} case(s) of class {labels.item(sizes.argmin())!r}, too few: "
            f"under {least}, this interval is much too narrow. {INSTEAD}"
        )


def _with_width(estimate: float, low: float, high: float, level: float, strict: int) -> Interval:
    if strict and low == high:
        raise ValueError(f"the interval has no width at {estimate:g}, which no sample can justify. {INSTEAD}")
    return Interval(estimate, low, high, level)


def mcnemar(y_true: ArrayLike, pred_a: ArrayLike, pred_b: ArrayLike) -> Comparison:
    """Exact test of two models on the same cases: do the cases that only one gets right split like a coin?

    statsmodels: `mcnemar(exact=True)`.

    >>> round(mcnemar([1] * 6, [1] * 6, [0] * 5 + [1]).p_value, 4)
    0.0625
    """
    _, (truth, a, b) = encode(y_true=y_true, pred_a=pred_a, pred_b=pred_b)
    only_a, only_b = int(np.sum((a == truth) & (b != truth))), int(np.sum((b == truth) & (a != truth)))
    # Binomial chances as multiples of the likeliest, from the middle down to 0 heads: nothing can overflow.
    n = only_a + only_b
    heads = np.arange(n // 2, 0, -1)
    chances = np.exp(np.append(0, np.log(heads / (n - heads + 1)).cumsum()))
    tail, everything = chances[n // 2 - min(only_a, only_b) :].sum(), 2 * chances.sum() - (n % 2 == 0)
    return Comparison(only_a, only_b, min(1.0, float(2 * tail / everything)))
