"""Splitters, which yield `(train, test)` row numbers, and the loop that scores a model on them."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sized
from copy import deepcopy
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array, as_array, in_range, same_length
from .labels import Label, encode, find_positive

Folds = Iterator[tuple[Array, Array]]


def shuffled(n: int, seed: int | None) -> Array:
    """Row numbers, in order if there is no seed. `RandomState` is frozen, so a seed holds in any numpy."""
    return np.arange(n) if seed is None else np.random.RandomState(seed).permutation(n)


def _row_count(n: int | Sized, k: int, spare: int = 0) -> int:
    rows = len(n) if isinstance(n, Sized) else n
    in_range("n", rows, 2 + spare, whole=True)
    in_range("k", k, 2, rows - spare, whole=True)
    return int(rows)


def _folds(fold_of_row: Array, k: int) -> Folds:
    return (((fold_of_row != i).nonzero()[0], (fold_of_row == i).nonzero()[0]) for i in range(k))


def kfold(n: int | Sized, k: int = 5, *, seed: int | None = None) -> Folds:
    """Test each of `n` rows (or the rows of `n`) once, in `k` blocks. A `seed` shuffles them first.

    scikit-learn: `KFold`.

    >>> [test.tolist() for train, test in kfold(5, 2)]
    [[0, 1, 2], [3, 4]]
    """
    n = _row_count(n, k)
    rows, edges = shuffled(n, seed), [i * (n // k) + min(i, n % k) for i in range(k + 1)]
    if seed is None:
        return ((np.concatenate([rows[:a], rows[b:]]), np.arange(a, b)) for a, b in pairwise(edges))
    fold = np.empty(n, dtype=np.min_scalar_type(k))
    fold[rows] = np.arange(k).repeat(np.diff(edges))
    return _folds(fold, k)


def stratified_kfold(y: ArrayLike, k: int = 5, *, seed: int | None = None) -> Folds:
    """Deal each class out like cards, so that all folds have the same mix. scikit-learn: `StratifiedKFold`.

    >>> [test.tolist() for train, test in stratified_kfold([0, 0, 0, 0, 1, 1], 2)]
    [[0, 2, 4], [1, 3, 5]]
    """
    labels, (codes,) = encode(y=y)
    rows = shuffled(_row_count(codes, k), seed)
    by_class = rows[codes.astype(np.min_scalar_type(len(labels)))[rows].argsort(kind="stable")]
    fold = np.empty(len(rows), dtype=np.min_scalar_type(k))
    fold[by_class] = np.arange(len(rows)) % k
    return _folds(fold, k)


def group_kfold(groups: ArrayLike, k: int = 5) -> Folds:
    """Keep each group whole: the largest left joins the smallest fold. scikit-learn: `GroupKFold`.

    >>> [test.tolist() for train, test in group_kfold(["ann", "bo", "ann", "cy"], 2)]
    [[0, 2], [1, 3]]
    """
    names, (codes,) = encode(groups=groups)
    in_range(f"k, for {len(names)} group(s),", k, 2, len(names), whole=True)
    sizes, loads = np.bincount(codes), [(0, fold) for fold in range(k)]
    fold_of_group = np.empty(len(names), dtype=np.min_scalar_type(k))
    for group in sizes.argsort(kind="stable")[::-1].tolist():
        load, fold_of_group[group] = loads[0]
        heapq.heapreplace(loads, (load + sizes.item(group), loads[0][1]))
    return _folds(fold_of_group[codes], k)


def time_series_split(n: int | Sized, k: int = 5, *, gap: int = 0) -> Folds:
    """Train on the past and test on the next block, `gap` rows later. scikit-learn: `TimeSeriesSplit`.

    >>> [(train.tolist(), test.tolist()) for train, test in time_series_split(3, 2)]
    [([0], [1]), ([0, 1], [2])]
    """
    n = _row_count(n, k, spare=1)
    rows, size = np.arange(n), n // (k + 1)
    in_range("gap", gap, 0, n - k * size - 1, whole=True)
    rows.flags.writeable = False  # the folds share it
    return ((rows[: start - gap], rows[start : start + size]) for start in range(n - k * size, n, size))


def cross_validate(
    model: Any, X: Any, y: ArrayLike, *, metric: Callable[..., float],
    folds: Iterable[tuple[Array, Array]], probability_of: Label | None = None,
) -> Array:  # fmt: skip
    """One score per fold, each from a fresh copy of a `model` that has `fit` and `predict`.

    With `probability_of`, the metric judges that class's column of `predict_proba`, as `roc_auc` needs.
    scikit-learn: `cross_val_score`.

    >>> from metrics_lib import mae, models
    >>> cross_validate(models.LeastSquares(degree=0), [1, 2], [3, 7], metric=mae, folds=kfold(2, 2))
    array([4., 4.])
    """
    table, target, scores = X if hasattr(X, "shape") else np.asarray(X), as_array("y", y), []
    same_length(X=range(table.shape[0]), y=target)
    table = getattr(table, "iloc", table)  # pandas would take the row numbers for names
    for train, test in folds:
        fitted = deepcopy(model)
        fitted.fit(table[train], target[train])
        if probability_of is None:
            scores.append(metric(target[test], fitted.predict(table[test])))
        else:
            column = find_positive(np.asarray(fitted.classes_).tolist(), probability_of)
            scores.append(
                metric(target[test] == probability_of, fitted.predict_proba(table[test])[:, column])
            )
    if not scores:
        raise ValueError("folds is empty. A splitter runs out after one use: call it again, or keep a list")
    return np.array(scores)
