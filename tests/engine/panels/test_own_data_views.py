"""Views of a user's table, whose shape the built-in data never has."""

import numpy as np
import pytest

from engine.core.table import Table
from engine.experiment.snapshot import snapshot_of
from engine.figures.change import Change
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
