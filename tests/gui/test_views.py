"""Looking closely, building by hand, and making slides."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageSequence, ImageStat
from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtTest import QTest

from engine.core.numerals import as_number, parse_number
from engine.figures.change import Change
from engine.figures.kinds import Label, Points
from engine.runs.run import Position
from gui import export, widgets
from gui.lettering import Lettering, lettering_in
from gui.views import sharpening
from gui.views.marks import Mapping
from tests.gui.driver import CONTROL, LEFT, Key, point_at, turn_wheel, wait_until
from tests.helpers import figure, session_of


def pixels(widget):
    image = widget.grab().toImage()
    return (
        np.frombuffer(image.constBits(), np.uint8)
        .reshape(image.height(), image.width(), 4)[..., :3]
        .astype(int)
    )


def rest(view):
    view.grab()
    wait_until(lambda: view.sharpener.is_done)


def edge_width(user):
    """How many pixels of a line across both sides of a disc are of neither side's colour."""
    view = user.view("target")
    rest(view)
    box = view.mapping.rect.toRect().adjusted(3, 0, -3, 0)
    line = pixels(view)[user.pixel("target", 0, 0.5).y(), box.left() : box.right(), 0]
    assert np.ptp(line) > 60
    return np.sum((line > line.min() + 3) & (line < line.max() - 3))


def test_a_map_at_rest_is_sharp_to_the_pixel_at_any_zoom(launch):
    user = launch("gauss-sigmoid")
    assert edge_width(user) <= 4
    turn_wheel(user.view("target"), user.pixel("target", 0.83, 0.5), 6)
    assert edge_width(user) <= 4


def test_a_map_is_not_sharpened_between_slow_pictures_but_is_once_paused(launch, monkeypatch):
    user, asked = launch("gauss-sigmoid"), []
    rest(user.view("target"))
    monkeypatch.setattr(sharpening, "REST_SECONDS", 0)  # so that any gap between pictures passes for rest
    user.window.desk.player.go(Position(10**9))
    wait_until(user.window.desk.stage.progress.isVisible)
    wish = sharpening._wish
    monkeypatch.setattr(sharpening, "_wish", lambda *given: asked.append(given) or wish(*given))
    for _picture in range(6):
        wait_until(lambda shown=user.position: user.position != shown)
    assert asked == []
    user.press(Key.Key_Escape)
    assert edge_width(user) <= 4


def test_a_drag_holds_the_race_so_that_its_map_is_sharpened(launch):
    user = launch("playground")
    player, view = user.window.desk.player, user.view("regions")
    user.choose(user.control("regions", "Tool"), "Paint 1")
    user.press(Key.Key_Plus, times=13)
    player.play()
    assert player.is_racing
    QTest.mousePress(view, LEFT, pos=user.pixel("regions", 0, 0))
    wait_until(lambda: view.sharpener._fine)
    assert player.playing
    QTest.mouseRelease(view, LEFT, pos=user.pixel("regions", 0, 0))


@pytest.mark.parametrize(("hidden", "is_by_pixel"), [([4], True), ([128] * 8, False)])
def test_only_a_very_large_nets_map_stays_coarser_than_the_screen(hidden, is_by_pixel):
    plot = figure(session_of("playground", hidden=hidden), "regions")
    wish = sharpening._wish(plot.marks[0], Mapping(QRectF(0, 0, 900, 900), plot.x, plot.y), 1)
    assert wish.columns > plot.marks[0].values.shape[1]
    assert (wish.columns >= 900) == is_by_pixel


@pytest.mark.parametrize("name", ["xor", "xor-backprop"])
def test_repainting_only_what_changed_leaves_nothing_stale(name, launch):
    user = launch(name)
    view, window = user.view("weights"), user.window
    for epoch in (1, 2, 3, 70, 80, 90, 1000, 1001, 5):
        window.desk.player.go(Position(epoch))
        user.settle()
        area = *view.mapTo(window, QPoint()).toTuple(), *view.size().toTuple()
        stepped = view.screen().grabWindow(window.winId(), *area).toImage()
        view._axes._arranged_for = view._axes._placed_for = None
        view.arrange()
        window.repaint()
        assert view.screen().grabWindow(window.winId(), *area).toImage() == stepped, epoch


def test_a_legend_follows_a_change_of_style_alone(launch):
    view = launch("and").view("regions")
    dots, ring = (
        replace(view.figure, marks=[Points(np.zeros((1, 2)), "bad", hollow=hollow, name="wrong")])
        for hollow in (False, True)
    )

    def on_screen(figure):
        view.draw(figure)
        widgets.paint_now()
        return view.screen().grabWindow(view.window().winId()).toImage()

    on_screen(dots)
    stepped = on_screen(ring)
    on_screen(replace(ring, marks=[]))
    assert on_screen(ring) == stepped != on_screen(dots)


@pytest.mark.parametrize(("height", "numbers"), [(90, 1), (200, 9)])
def test_biases_are_numbers_only_where_they_do_not_cover_each_other(height, numbers, launch, monkeypatch):
    user, written = launch("playground"), []
    user.set("hidden", "8")
    view = user.view("network")
    view.setFixedHeight(height)
    monkeypatch.setattr(Lettering, "write", lambda *given: written.append(given[-1]))
    view.grab()
    assert sum(as_number(text) is not None for text in written) == numbers


def test_no_exported_weight_is_too_thin_to_print(launch, tmp_path):
    user = launch("playground")
    user.set("hidden", "8, 8")
    export.save_picture(user.view("network"), tmp_path / "view.svg")
    lines = re.findall("<polyline[^>]*>", (tmp_path / "view.svg").read_text("utf-8"))
    assert len(lines) == 2 * 8 + 8 * 8 + 8
    assert [line for line in lines if "non-scaling-stroke" in line] == []  # as a width of 0 is written


@pytest.mark.parametrize(("name", "panel"), [("and", "regions"), ("compare", "maps")])
def test_the_wheel_zooms_about_the_pointer_a_drag_pans_and_f_fits(name, panel, launch):
    user = launch(name)
    view, before = user.view(panel), user.window.desk.player.experiment
    pixel = (view.tile_rects[0] if panel == "maps" else view.mapping.rect).center().toPoint() + QPoint(20, 10)
    whole = view.mapping_at(QPointF(pixel))
    turn_wheel(view, pixel, 4)
    close = view.mapping_at(QPointF(pixel))
    assert close.stretch == pytest.approx(whole.stretch * 1.25**4, rel=0.05)
    assert close.place(pixel) == pytest.approx(whole.place(pixel), abs=0.02)
    QTest.mousePress(view, LEFT, pos=pixel)
    QTest.mouseMove(view, pixel + QPoint(30, 0))
    QTest.mouseRelease(view, LEFT, pos=pixel + QPoint(30, 0))
    assert view.mapping_at(QPointF(pixel)).place(pixel + QPoint(30, 0)) == pytest.approx(
        close.place(pixel), abs=0.02
    )
    user.press(Key.Key_F)
    assert (view.mapping_at(QPointF(pixel)), user.window.desk.player.experiment) == (whole, before)


def test_the_curve_under_the_pointer_is_named(launch):
    user = launch("playground")
    user.press(Key.Key_Down, times=10)
    view = user.view("weights")
    top = max(view.figure.marks, key=lambda line: line.points[5, 1])
    plain = pixels(view)
    point_at(view, user.pixel("weights", *top.points[5]))
    assert [mark.text for mark in view._named_curve(view.figure) if isinstance(mark, Label)] == [top.name]
    assert top.name
    assert (pixels(view) != plain).any()


def test_plus_and_minus_build_the_net(launch):
    user, shapes = launch("xor-backprop"), []
    for button in [(0, 1), (None, 1), (1, -1), (None, -1), (0, -1), (0, -1), (0, -1), (None, 1)]:
        user.click(user.view("network").builder.buttons[button])
        shapes.append("".join(str(len(column)) for column in user.view("network").figure.columns))
    assert shapes == ["231", "2331", "2321", "231", "221", "211", "21", "221"]


def test_a_books_matrix_is_pasted_into_the_weights_and_a_misfit_is_refused(launch):
    user = launch("backprop-step")
    grid = user.editor("weights")
    user.paste(grid, 2, 2, r"W = \begin{bmatrix} 1/2 & −2 \\ 3 & 4 \end{bmatrix}")
    assert user.window.desk.player.experiment.settings.weights[1] == ((0.6, 0.5, -2), (0.6, 3, 4))
    assert user.view("network").figure.write(1, 0, 2) == "−2"
    for text, cause in (("1 2\n3 4", "last row"), ("1 2 3", "last column"), ("one", "not a number")):
        user.paste(grid, 3, 2, text)
        assert cause in user.verdict
    user.press(Key.Key_Z, CONTROL)
    assert grid.rows()[3] == ["y₁", "0.6", "0.4", "0.45"]


def test_pasting_more_centres_adds_gaussians(launch):
    user = launch("rbf")
    user.choose(user.window.desk.side.form.presets, "XOR")
    user.paste(user.editor("centres"), 0, 1, "0\t1\n1\t0\n0.5\t0.5\n")
    assert user.view("centres").figure.handles[0].points.tolist() == [[0, 1], [1, 0], [0.5, 0.5]]


@pytest.mark.parametrize(("name", "epochs"), [("xor-backprop", 300), ("and", 2)])
def test_the_picture_follows_the_rates_slider_and_the_drag_is_one_edit(name, epochs, launch, result):
    user = launch(name)
    user.type_into(user.window.desk.stage.transport.go_to, str(epochs))
    row = user.window.desk.side.form.rows["rate"]
    start = QPoint(
        round(7 + (row.slider.width() - 14) * row.slider.value() / row.slider.maximum()),
        row.slider.height() // 2,
    )
    QTest.mousePress(row.slider, LEFT, pos=start)
    for pixels_left in (12, 24):
        QTest.mouseMove(row.slider, start - QPoint(pixels_left, 0))
        user.settle()
        assert (float(row.field.text()) < 1, user.position[0]) == (True, epochs)
        wanted = result(name, "--epochs", epochs, rate=row.field.text())["final"]["weights"]
        bias = wanted[0] if name == "and" else wanted[0][0][0]
        assert user.view("weights").figure.marks[0].points[-1, 1] == pytest.approx(float(bias))
    QTest.mouseRelease(row.slider, LEFT, pos=start - QPoint(24, 0))
    user.press(Key.Key_Z, CONTROL)
    assert row.field.text() == "1"


def test_pointing_at_a_number_lights_its_weight(launch):
    user = launch("backprop-step")
    user.press(Key.Key_Right, times=2)
    browser, diagram = user.view("formulas").browser, user.view("network")
    plain, found = pixels(diagram), browser.document().find("0.25")
    found.setPosition(found.selectionStart() + 2)
    point_at(browser.viewport(), browser.cursorRect(found).center())
    rows, columns = np.nonzero((pixels(diagram) != plain).any(axis=2))
    x1, h2 = diagram._centres[0][0], diagram._centres[1][1]
    assert (columns.mean(), rows.mean()) == pytest.approx(((x1 + h2) / 2).toTuple(), abs=8)


def frames_of(path):
    with Image.open(path) as film:
        return [frame.convert("RGB") for frame in ImageSequence.Iterator(film)]


def test_a_gif_has_its_epoch_and_spends_its_frames_on_change(launch, tmp_path):
    user = launch("xor-backprop", (800, 560))
    user.press(Key.Key_End)
    user.press(Key.Key_1)
    user.menu("gif", tmp_path / "run.gif")
    frames = frames_of(tmp_path / "run.gif")
    view = (0, 0, *user.card("regions").size().toTuple())
    stamp = (0, view[3], *frames[0].size)
    changes = [ImageChops.difference(*pair) for pair in pairwise(frames)]
    assert all(change.crop(stamp).getbbox() for change in changes)
    moved = np.array([sum(ImageStat.Stat(change.crop(view)).mean) for change in changes])
    assert (len(frames) > 50, np.mean(moved < moved.mean() / 4) < 0.15) == (True, True)


def test_a_gif_shows_the_car_driving(launch, tmp_path):
    user = launch("hill-car", (900, 600))
    user.type_into(user.window.desk.stage.transport.go_to, "4000")
    user.menu("film", tmp_path / "car.gif")

    def car_at(frame):
        red, _green, blue = np.moveaxis(np.array(frame, int), 2, 0)
        return np.nonzero(blue > red + 120)[1].mean()

    places = list(map(car_at, frames_of(tmp_path / "car.gif")))
    assert min(places) < places[0] - 5 < places[-1] - 100  # back first, then up the hill


def test_a_unit_added_to_a_typed_net_changes_none_of_its_answers(launch):
    user = launch("xor-by-hand")
    user.click(user.view("network").builder.buttons[0, 1])
    weights = user.window.desk.player.experiment.settings.weights
    assert (weights[0][:2], weights[1]) == (((-0.5, 1, 1), (1.5, -1, -1)), ((-1.5, 1, 1, 0),))
    assert user.verdict.startswith("4 of 4")


def test_arithmetic_that_comes_fast_is_whole_again_at_rest(launch):
    user = launch("backprop-step")
    user.press(Key.Key_Down)
    view = user.view("formulas")
    for _ in range(2):
        view.draw(view.figure)
    assert "Forward through" not in view.browser.toPlainText()
    wait_until(lambda: "Forward through" in view.browser.toPlainText(), 5)


def test_the_verdict_leads_to_the_surface_and_the_diagram_picks_its_weights(launch):
    user = launch("xor-backprop")
    user.choose(user.window.desk.side.form.presets, "A stuck seed")
    user.play_through()
    user.click(user.window.desk.stage.verdict)
    assert "holds" in user.window.desk.stage.cards[0].view.figure.note
    user.choose(user.control("surface", "Plane"), "Two weights")
    diagram = user.view("network")
    user.click(diagram, diagram.place_of((0, 1, 0)).toPoint())
    assert (user.view("surface").figure.x.label, user.view("surface").figure.y.label) == ("w(h2→y)", "b(h2)")
    weight = diagram.figure.write(1, 0, 1)
    user.choose(user.control("network", "Lines show"), "∂E/∂w")
    assert abs(float(parse_number(diagram.figure.write(1, 0, 1)))) < 0.01 < abs(float(parse_number(weight)))
    user.click(user.control("network", "Stop picking"))
    assert diagram.figure.pick is None


def test_a_table_of_maps_stands_on_end_in_a_tall_card(launch):
    user = launch("transfer", (1600, 720))
    view = user.window.desk.stage.cards[0].view
    wide = view.figure
    assert list(wide.row_titles) == ["First task", "carried", "afresh"]
    user.window.resize(1024, 768)
    user.settle()
    tall, rects = view.figure, view.tile_rects
    assert [tile.title for tile in tall.tiles[:4]] == [*wide.row_titles, ""]
    assert tall.row_titles == [tile.title for tile in wide.tiles[:4]]
    assert np.array_equal(tall.tiles[3 * 2 + 1].marks[0].values, wide.tiles[4 * 1 + 2].marks[0].values)
    assert rects[3].left() == rects[0].left() and rects[0].width() > view.width() / 4


def test_a_column_has_room_for_the_long_names_further_down(launch):
    user = launch("backprop-step", (1024, 768))
    user.window.desk.attempt(lambda: Change({"optimiser": "adam"}))
    view = user.view("practice")
    widest = max(lettering_in(view.table.font()).width(row[2]) for row in view.rows())
    assert view.table.columnWidth(2) >= widest + 2 and view._widths[2] > widest
