import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

from metrics_lib import datasets


@pytest.mark.parametrize(
    ("load", "shape", "classes", "author"),
    [
        (datasets.thyroid, (3163 - 329, 5), 2, "Quinlan"),
        (datasets.cancer, (569, 30), 2, "Wolberg"),
        (datasets.spam, (4601 - 391, 57), 2, "Hopkins"),
        (datasets.credit, (1000, 54), 2, "Hofmann"),
        (datasets.yeast, (1484, 8), 10, "Nakai"),
        (datasets.vowels, (990, 10), 11, "Deterding"),
        (datasets.co2, (2284 - 59, 1), 0, "Keeling"),
        (datasets.concrete, (1005, 8), 0, "Yeh"),
        (datasets.penguins, (342, 4), 3, "Gorman"),
    ],
)
def test_loader(load, shape, classes, author):
    data = load()
    assert data.X.shape == shape == (len(data.y), len(data.feature_names))
    assert len(data.class_names) == classes
    assert np.isnan(data.X).any() == (load is datasets.thyroid)
    assert author in data.credit and ("CC" in data.credit or "Public domain" in data.credit)


def test_cancer_is_the_published_table():
    ours, theirs = datasets.cancer(), load_breast_cancer()
    assert np.array_equal(ours.X, theirs.data) and np.array_equal(ours.y, 1 - theirs.target)
    assert np.array_equal(ours.select("mean area", "mean radius").X, theirs.data[:, [3, 0]])


def test_split_is_stratified_seeded_and_keeps_rows_whole():
    data = datasets.vowels()
    train, test = datasets.split(data, test_size=0.2)
    assert np.bincount(test.y).tolist() == [18] * 11

    def rows(part):
        return np.column_stack([part.X, part.y, part.groups]).tolist()

    assert sorted(rows(train) + rows(test)) == sorted(rows(data))
    assert (
        rows(test)
        == rows(datasets.split(data, test_size=0.2)[1])
        != rows(datasets.split(data, test_size=0.2, seed=1)[1])
    )


def test_gaps_are_filled_from_training_rows_only():
    train = datasets.Dataset(np.array([[1], [2], [9], [np.nan]]), np.zeros(4), ("x",), "")
    test = datasets.Dataset(np.array([[100], [np.nan]]), np.zeros(2), ("x",), "")
    assert [part.column("x").tolist() for part in datasets.fill_missing(train, test)] == [
        [1, 2, 9, 2],
        [100, 2],
    ]
    with pytest.raises(ValueError, match="train has no value of 'x'"):
        datasets.fill_missing(train.take([3]))


def test_an_unknown_feature_lists_the_known():
    with pytest.raises(ValueError, match="no feature 'tsh'; there are 'TSH'"):
        datasets.thyroid().column("tsh")
