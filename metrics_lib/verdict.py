"""The course in one call: the matrix, each metric with an interval and a baseline, and what is suspicious."""

import math
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from .agreement import balanced_accuracy, cohen_kappa, mcc
from .confusion import MOST_SHOWN, ConfusionMatrix, as_matrix, matrix_table
from .labels import Label, listing
from .rates import f1, npv, precision, recall, specificity
from .tables import Table, shown
from .tally import FORMULAS, Metric, Tally
from .uncertainty import MIN_CLASS_SIZE, Interval, tails, wilson_interval

DRAWS = 2000
OVERALL = {
    "balanced accuracy": FORMULAS[balanced_accuracy],
    "MCC": FORMULAS[mcc],
    "kappa": FORMULAS[cohen_kappa],
}
LEGEND = (
    "Baseline: a model that has learned nothing. For accuracy it always guesses the commonest class; "
    "elsewhere it makes this model's predictions in shuffled order."
)


@dataclass(frozen=True)
class Score(Interval):
    """An `Interval`, with the `baseline` that a model which has learned nothing would score."""

    baseline: float


Scores = dict[str, Score]


@dataclass(frozen=True, repr=False)
class Report:
    """The `matrix`, the overall `scores` by name, the scores of `classes` by label, and the `warnings`."""

    matrix: ConfusionMatrix
    scores: Scores
    classes: dict[Label, Scores]
    warnings: tuple[str, ...]

    def _tables(self) -> list[Table]:
        tables = [matrix_table(self.matrix), _score_table("metric", self.scores)]
        labels, title = list(self.classes), "by class"
        if len(labels) > MOST_SHOWN:
            labels, title = (
                sorted(labels, key=lambda c: self.classes[c]["F1"].estimate)[:5],
                "weakest classes",
            )
        rows = {f"{shown(c)}: {name}": score for c in labels for name, score in self.classes[c].items()}
        return [*tables, _score_table(title, rows)] if rows else tables

    def __repr__(self) -> str:
        notes = "\n".join(textwrap.fill(f"! {text}", 79, subsequent_indent="  ") for text in self.warnings)
        return "\n\n".join([*map(Table.text, self._tables()), textwrap.fill(LEGEND, 79), notes]).rstrip()

    def _repr_html_(self) -> str:
        style = "margin:.4em 0;padding:.3em .6em;border-left:4px solid #E69F00;background:#E69F0022"
        notes = "".join(f'<p style="{style}">{escape(text)}</p>' for text in self.warnings)
        return (
            '<div class="ml-report tex2jax_ignore mathjax_ignore" style="overflow-wrap:break-word">'
            f'{"".join(map(Table.html, self._tables()))}<p style="font-size:.85em">{LEGEND}</p>{notes}</div>'
        )


def _score_table(title: str, scores: Scores) -> Table:
    # Enough decimals that the ends of the narrowest interval differ.
    digits = max(2, *(math.ceil(-math.log10(max(s.high - s.low, 1e-15) / 2)) for s in scores.values()))

    def text(value: float) -> str:
        return "0/0" if math.isnan(value) else f"{value:z.{digits}f}"

    header = [title, "score", f"{next(iter(scores.values())).level * 100:g}% interval", "baseline"]
    rows = [
        [k, text(s.estimate), f"{text(s.low)} to {text(s.high)}", text(s.baseline)] for k, s in scores.items()
    ]
    return Table([header, *rows])


def report(
    y_true: ArrayLike | ConfusionMatrix, y_pred: ArrayLike | None = None, *,
    labels: ArrayLike | None = None, positive: Label | None = None, level: float = 0.95, seed: int = 0,
) -> Report:  # fmt: skip
    """Judge predictions, or a matrix of them. Without a positive class, every class gets its own scores.

    scikit-learn: no twin (`classification_report` has no intervals, baselines or warnings).

    >>> verdict = report([1] * 93 + [0] * 7, [1] * 100)
    >>> verdict.scores["accuracy"].estimate, verdict.scores["accuracy"].baseline
    (0.93, 0.93)
    >>> verdict.warnings[0]
    'Accuracy is no better than always guessing the majority, class 1.'
    """
    cm = as_matrix(y_true, y_pred, labels=labels, positive=positive)
    if cm.counts.dtype.kind == "f" or not cm.counts.any():
        raise ValueError("report needs whole counts of cases, and at least one: its intervals rest on them")
    if len(cm.labels) < 2:
        raise ValueError(f"the only class is {listing(cm.labels)}: name the others with labels=…")
    rng, tally, actual = np.random.RandomState(seed), Tally.of(cm), cm.counts.sum(axis=1)
    n, occurs = int(actual.sum()), np.flatnonzero(actual + cm.counts.sum(axis=0))

    def against_rest(i: int, rates: list[str]) -> Scores:
        tp, fn, fp, tn = (cell[0, i] for cell in (tally.tp, tally.fn, tally.fp, tally.tn))
        pair = ConfusionMatrix.from_counts(tp=tp, fn=fn, fp=fp, tn=tn)
        shares = {
            "precision": (tp, tp + fp, precision), "recall": (tp, tp + fn, recall),
            "specificity": (tn, tn + fp, specificity), "NPV": (tn, tn + fn, npv),
        }  # fmt: skip
        blind = _shuffled(pair)
        wilson = {
            name: _share(k, of, metric(blind), level)
            for name, (k, of, metric) in shares.items()
            if name in rates
        }
        return wilson | _drawn(pair, {"F1": FORMULAS[f1]}, level, rng)

    scores, classes = {"accuracy": _share(int(np.trace(cm.counts)), n, int(actual.max()) / n, level)}, {}
    if cm.positive is not None:
        scores |= against_rest(cm.labels.index(cm.positive), ["precision", "recall", "specificity", "NPV"])
    macro = {}
    if cm.positive is None or len(cm.labels) > 2:
        macro = {"macro F1": partial(FORMULAS[f1], average="macro")}
        classes = {cm.labels[i]: against_rest(i, ["precision", "recall"]) for i in occurs.tolist()}
    used = ConfusionMatrix(cm.counts[np.ix_(occurs, occurs)]) if len(occurs) > 1 else cm
    scores |= _drawn(used, macro | OVERALL, level, rng)
    return Report(cm, scores, classes, tuple(_warnings(cm, scores, classes)))


def _share(k: float, n: float, baseline: float, level: float) -> Score:
    return Score(**vars(wilson_interval(k, n, level=level)), baseline=baseline)


def _shuffled(cm: ConfusionMatrix) -> ConfusionMatrix:
    """The matrix to expect if the same predictions were dealt out at random."""
    return ConfusionMatrix(np.outer(cm.counts.sum(axis=1), cm.counts.sum(axis=0) / cm.counts.sum()))


def _drawn(
    cm: ConfusionMatrix, formulas: dict[str, Metric], level: float, rng: "np.random.RandomState"
) -> Scores:
    """Intervals from matrices drawn from Dirichlet(counts + prior), in which an empty cell may yet fill."""
    k = len(cm.labels)
    # Each class gets an imagined hit, miss and false alarm: half a case in each cell of a 2 × 2 matrix,
    # and less with more classes, where the imagined cases would otherwise outweigh the real ones.
    shape = cm.counts + (np.eye(k) + np.roll(np.eye(k), 1, axis=1)) / k
    cells = shape.nonzero()
    # Gamma draws are Dirichlet draws but for their total, which no metric depends on.
    tallies = Tally.redrawn(
        cm, cells, lambda size: rng.standard_gamma(shape[cells], (size, len(cells[0]))), DRAWS
    )
    draws = np.hstack([[formula(tally) for formula in formulas.values()] for tally in tallies])
    real, blind, scores = Tally.of(cm), Tally.of(_shuffled(cm)), {}
    for (name, formula), values in zip(formulas.items(), draws, strict=True):
        estimate, (low, high) = formula(real).item(), np.quantile(values, tails(level)).tolist()
        if k > 2 and name in ("macro F1", "balanced accuracy"):
            # A mean over small classes is biased, and its draws again the same way, so reach as far on the
            # other side. Draws from a class of m cases also spread too little, by about 1 part in m.
            sizes = np.maximum(cm.counts.sum(axis=1), 1)
            reach = max(estimate - low, high - estimate) * float(1 + np.mean(1 / sizes))
            low, high = max(0.0, estimate - reach), min(1.0, estimate + reach)
        baseline = round(formula(blind).item(), 14) + 0.0  # 0, not ±1e-17
        # No draw is ever perfect, so the interval is stretched to reach an estimate that is.
        scores[name] = Score(estimate, min(low, estimate), max(high, estimate), level, baseline)
    return scores


def _warnings(cm: ConfusionMatrix, scores: Scores, classes: dict[Label, Scores]) -> Iterator[str]:
    actual, predicted, right = cm.counts.sum(axis=1), cm.counts.sum(axis=0), scores["accuracy"]
    majority = f"always guessing the majority, class {cm.labels[actual.argmax()]!r}."
    if right.estimate <= right.baseline:
        yield f"Accuracy is no better than {majority}"
    elif right.low <= right.baseline:
        yield f"Accuracy is not clearly better than {majority}"
    if scores["MCC"].high < 0:
        yield "The predictions are worse than chance. Are the labels swapped?"
    elif scores["MCC"].low <= 0:
        yield "The interval for MCC includes 0: the predictions may have nothing to do with the truth."
    for marked, sentence in [
        ((predicted == 0) & (actual > 0), "The model never predicts {}."),
        ((predicted > 0) & (actual == 0), "The truth has no case of {}."),
        (predicted + actual == 0, "Neither the truth nor the predictions hold {}."),
    ]:
        if marked.any():
            yield sentence.format(_classes(cm, marked.nonzero()[0].tolist()))
    named = scores | {f"{name} of {c!r}": score for c in classes for name, score in classes[c].items()}
    if undefined := [name for name, score in named.items() if math.isnan(score.estimate)]:
        yield f"Undefined (0/0), with no cases to measure: {listing(undefined, show=str)}."
    if min(np.count_nonzero(actual), np.count_nonzero(predicted)) == 1:
        yield "MCC is 0/0 here, and is shown as 0 by convention."
    if few := [i for i in actual.argsort(kind="stable") if 0 < actual[i] < MIN_CLASS_SIZE]:
        what = (
            "positives" if [cm.labels[i] for i in few] == [cm.positive] else f"cases of {_classes(cm, few)}"
        )
        yield f"Too few {what} to tell much (as few as {actual[few[0]]}): go by the intervals."


def _classes(cm: ConfusionMatrix, positions: list[int]) -> str:
    return f"{'classes' if positions[1:] else 'class'} {listing([cm.labels[i] for i in positions])}"
