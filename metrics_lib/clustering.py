"""Metrics of clusters, where there is no target to compare with."""

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array, numbers, same_length
from .labels import encode
from .tally import ratio


def _by_cluster(X: ArrayLike, labels: ArrayLike) -> tuple[Array, Array, Array]:
    """The points sorted by cluster, each cluster's size, and the row at which each starts."""
    points, (_, (codes,)) = numbers("X", X, ndim=2), encode(labels=labels)
    same_length(X=points, labels=codes)
    sizes = np.bincount(codes)
    return points[codes.argsort(kind="stable")], sizes, sizes.cumsum() - sizes


def inertia(X: ArrayLike, labels: ArrayLike) -> float:
    """Sum of squared distances from each point to its cluster's mean. scikit-learn: `KMeans.inertia_`.

    >>> inertia([[0], [2], [10], [12]], [0, 0, 1, 1])
    4.0
    """
    points, sizes, starts = _by_cluster(X, labels)
    centres = np.add.reduceat(points, starts) / sizes[:, None]
    return float(np.sum((points - centres.repeat(sizes, axis=0)) ** 2))


def silhouette(X: ArrayLike, labels: ArrayLike) -> float:
    """Mean of (b − a) / max(a, b), a and b being a point's mean distance to its own cluster and the next.

    A point alone in its cluster scores 0. scikit-learn: `silhouette_score`.

    >>> round(silhouette([[0], [2], [10], [12]], [0, 0, 1, 1]), 2)
    0.8
    """
    points, sizes, starts = _by_cluster(X, labels)
    n, own = len(points), np.arange(len(sizes)).repeat(sizes)
    if not 1 < len(sizes) < n:
        raise ValueError(f"labels has {len(sizes)} cluster(s) for {n} points; silhouette needs 2 to {n - 1}")
    # |x − y|² = |x|² − 2x·y + |y|² is one matrix product, taken a few rows at a time to keep memory linear.
    centred = points - points.mean(axis=0)
    norms, ones = np.sum(centred**2, axis=1), np.ones(n)
    left, right = np.column_stack([norms, -2 * centred, ones]), np.vstack([ones, centred.T, norms])
    a, b, step = np.empty(n), np.empty(n), max(16, 2**16 // n)
    for rows in (slice(start, start + step) for start in range(0, n, step)):
        squares = left[rows] @ right
        # That product loses its digits for very close points, so those pairs are measured directly.
        i, j = np.divmod(np.flatnonzero(squares <= 1e-5 * norms[rows, None]), n)
        squares[i, j] = np.sum((points[rows][i] - points[j]) ** 2, axis=1)
        sums = np.add.reduceat(np.sqrt(squares, out=squares), starts, axis=1)
        mine = np.arange(len(sums)), own[rows]
        a[rows] = ratio(sums[mine], sizes[own[rows]] - 1)
        sums[mine] = np.inf
        b[rows] = (sums / sizes).min(axis=1)
    return float(np.nansum(ratio(b - a, np.maximum(a, b))) / n)


def adjusted_rand(labels_a: ArrayLike, labels_b: ArrayLike) -> float:
    """Agreement of two groupings on which pairs belong together: 1 if they are the same, 0 by chance.

    scikit-learn: `adjusted_rand_score`.

    >>> adjusted_rand([0, 0, 1, 1], ["b", "b", "a", "a"])
    1.0
    """
    (_, (a,)), (names, (b,)) = encode(labels_a=labels_a), encode(labels_b=labels_b)
    same_length(labels_a=a, labels_b=b)
    overlaps = np.unique(a.astype(np.int64) * len(names) + b, return_counts=True)[1]
    in_both, in_a, in_b, pairs = map(_pairs, (overlaps, np.bincount(a), np.bincount(b), np.array([len(a)])))
    # (observed − chance) / (most − chance), multiplied out so that Python's integers keep it exact
    top, bottom = 2 * (in_both * pairs - in_a * in_b), (in_a + in_b) * pairs - 2 * in_a * in_b
    return top / bottom if bottom else float("nan")


def _pairs(sizes: Array) -> int:
    n = sizes.astype(np.int64)
    return int(n @ (n - 1)) // 2
