"""Views of a user's table, whose shape the built-in data never has."""

import numpy as np
import pytest

from engine.core.table import Table
from engine.experiment.snapshot import snapshot_of
from engine.figures.change import Change
from engine.panels.network.captions import premise
from engine.panels.network.painting import painted
from tests.helpers import apply, figure, look_at, session_of

X = np.linspace(0, 3, 40, endpoint=False)
THREE_CLASSES = Table(("a", "b", "kind"), np.c_[X, np.arange(40) % 5, X // 1], ("cat", "dog", "emu"))
ONE_INPUT = Table(("year", "sales"), np.c_[X, 1000 + 100 * X])


def names(marks):
    return [mark.name for mark in marks if getattr(mark, "name", "")]


def test_three_classes_have_a_legend_and_no_colour_bar():
    models = figure(session_of("compare", 1, table=THREE_CLASSES), "maps")
    alone = figure(session_of("gauss-sigmoid", 1, table=THREE_CLASSES), "regions")
    assert (models.scale, alone.scale) == (None, None)
    assert names(models.legend) == names(alone.marks) == ["cat", "dog", "emu"]


def test_the_cross_section_of_three_classes_is_the_class_chosen():
    section = figure(session_of("gauss-sigmoid", 200, table=THREE_CLASSES), "section")
    assert section.marks[-1].points[[20, 120, 220], 1].tolist() == [0, 1, 2]
    assert section.note == "0 = cat, 1 = dog, 2 = emu"


@pytest.mark.parametrize("show", ["output", "error", "teach"])
def test_with_one_input_each_models_marks_lie_on_a_named_axis(show):
    session = session_of("compare", 50, table=ONE_INPUT)
    look_at(session, show=show)
    models = figure(session, "maps")
    heights = np.concatenate([mark.points[:, 1] for mark in models.tiles[0].marks])
    assert (models.scale, bool(models.y.label)) == (None, True)
    assert models.y.low < np.median(heights) < models.y.high


def test_withheld_rows_are_hollow_and_not_counted():
    session = session_of("compare", 1, table=ONE_INPUT, withhold="halves")
    taught, withheld = figure(session, "section").marks[:2]
    assert taught.points[:, 0].max() < withheld.points[:, 0].min()
    assert withheld.hollow
    assert snapshot_of(session, []).premise.startswith(f"{len(taught.points)} training rows")


def test_other_data_bring_the_confusion_matrix_back():
    session = session_of("playground", 5, dataset="iris")
    apply(session, figure(session, "answers").click_cell(0, 1))
    assert figure(session, "answers").headings[-1] != "recall"
    apply(session, Change({"dataset": "wine"}))
    assert figure(session, "answers").headings[-2:] == ["recall", "precision"]


@pytest.mark.parametrize("missing", ["skip", "fill"])
@pytest.mark.parametrize(("brush", "targets", "more"), [(1.0, 2, 1), ("erase", 2, -1), (29.0, 30, 0)])
def test_a_brush_leaves_the_rows_with_gaps_as_they_are(missing, brush, targets, more):
    rows = [[np.nan if row in (3, 7) else row % 6, row // 6, row % targets] for row in range(60)]
    session = session_of("playground", table=Table.of(rows), missing=missing)
    data = session.scene().learner.data
    table = painted(data, data.box(0, 1), np.array([[0.0, 9.0]]), None if brush == "erase" else brush)
    assert (len(table), table.gaps.tolist()) == (60 + more, [3, 7])
    assert (table.values[54, 2] == 29) == (more == 0)
    apply(session, Change(table=table))
    if not more:
        assert session.scene().learner.data.test.tolist() == data.test.tolist()


def test_the_stated_scaling_can_be_used():
    table = Table(("year", "t"), np.array([[1990.0 + row, row**2] for row in range(30)]))
    assert "(year − 2004.5)/8.66" in premise(session_of("playground", table=table).scene())
