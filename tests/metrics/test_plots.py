import io
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pytest

import metrics_lib as ml
from metrics_lib import plots

pytestmark = pytest.mark.filterwarnings("error")
Y = np.arange(400) % 4 == 0
S = (0.3 * Y + 0.7 * np.random.RandomState(0).rand(400)).round(2)
CM = ml.confusion_matrix(Y, S >= 0.5)
FIGURES = [
    partial(plots.matrix, CM),
    partial(plots.matrix, ml.ConfusionMatrix(np.tri(6, k=-1), ["$a_$", *"bcdef"]), share="row"),
    partial(plots.dots, CM),
    partial(plots.scores, Y, S),
    partial(plots.scores, [0, 0], [3, 3], np.inf),
    partial(plots.roc, Y, {"$a_$": S, "b": -S}, threshold=0.5),
    partial(plots.pr, Y, S, threshold=2),
    partial(plots.calibration, Y, S),
    partial(plots.baselines, ml.ConfusionMatrix.from_counts(tp=0, fn=5, fp=0, tn=95), intervals=True),
    partial(plots.lines, [1, 2], {"a": [1, np.nan], "b": [1, 1]}, mark=1.5),
    partial(plots.folds, list(ml.kfold(400, seed=0))),
]


@pytest.mark.parametrize("draw", FIGURES)
def test_draws_light_vectors_on_the_given_axes(draw):
    figure, ax = plt.subplots()
    assert draw(ax=ax, title="Costs $5^$") is ax
    assert plt.get_fignums() == [figure.number] and len(ax.get_children()) < 40
    figure.savefig(svg := io.StringIO(), format="svg")
    assert "Costs $5^$" in svg.getvalue() and "<image" not in svg.getvalue()


def test_matrix_puts_each_count_in_its_place():
    placed = {text.get_position(): text.get_text() for text in plots.matrix(CM).texts}
    assert placed == {
        (0, 0): f"TP\n{CM.tp}",
        (1, 0): f"FN\n{CM.fn}",
        (0, 1): f"FP\n{CM.fp}",
        (1, 1): f"TN\n{CM.tn}",
    }
    assert plots.matrix(CM, share="column").texts[0].get_text() == f"TP\n{ml.precision(CM):.0%}"


def test_dots_are_one_per_case_and_differ_in_shape():
    lines = plots.dots(CM).lines
    assert [len(line.get_xdata()) for line in lines] == [CM.tp, CM.fn, CM.fp, CM.tn]
    assert len({tuple(point) for line in lines for point in line.get_xydata()}) == 400
    assert len({line.get_marker() for line in lines}) == len({line.get_color() for line in lines}) == 4


def test_a_score_on_the_threshold_is_flagged():
    assert 0.5 in S
    assert f"TP {CM.tp}" in [text.get_text() for text in plots.scores(Y, S, 0.5).texts]
    dot = plots.roc(Y, S, threshold=0.5).collections[0].get_offsets()[0]
    assert list(dot) == pytest.approx([1 - ml.specificity(CM), ml.recall(CM)])


def test_the_area_under_the_drawn_steps_is_average_precision():
    x, y = plots.pr(Y, S).lines[-1].get_path().vertices.T
    assert np.trapezoid(y, x) == pytest.approx(ml.average_precision(Y, S))


def test_names_of_lines_that_end_together_do_not_overlap():
    ax = plots.lines([0, 1], {"a": [0, 1], "b": [2, 1]})
    first, second = (text.get_window_extent() for text in ax.texts)
    assert not first.overlaps(second)


def test_an_unknown_metric_lists_the_known():
    with pytest.raises(ValueError, match=r"'auc'.*'accuracy'"):
        plots.baselines(CM, ["auc"])
