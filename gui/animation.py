"""A run recorded from the window as an animated GIF."""

import io
import math
from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from engine.core.text import InputError, tr
from engine.experiment.playback import Playback
from engine.runs.history import telling_epochs
from engine.runs.run import Position
from gui import themes, waiting
from gui.card import Card
from gui.desk import Desk
from gui.export import image_of
from gui.views.plot import PlotView

GIF_WIDTH, GIF_FRAMES, FILM_FRAMES, STAMP_HEIGHT = 1280, 60, 120, 30
QUICKEST_SECONDS = 0.04  # a frame; viewers slow a quicker GIF down
SLOW_MILLISECONDS, FAST_MILLISECONDS = 700, 120
Still = tuple[tuple[int, int], bytes]  # its size, and RGBX pixels


def _still(widget: QWidget, stamp: str) -> Still:
    """With a line under it that says when it is from."""
    theme, drawn = themes.current(), image_of(widget)
    line = QRect(0, drawn.height(), drawn.width(), theme.size(STAMP_HEIGHT))
    image = drawn.copy(drawn.rect().united(line))
    with QPainter(image) as painter:
        painter.fillRect(line, theme.colour("paper"))
        painter.setFont(theme.font(1.3, bold=True))
        painter.setPen(theme.colour("ink"))
        painter.drawText(line, Qt.AlignmentFlag.AlignCenter, stamp)
    if image.width() > GIF_WIDTH:
        image = image.scaledToWidth(GIF_WIDTH, Qt.TransformationMode.SmoothTransformation)
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return (image.width(), image.height()), bytes(image.constBits())


def _telling(playback: Playback) -> list[Position]:
    frame = playback.session.scene().frame
    return list(map(Position, telling_epochs(frame.history, len(frame.learner.metrics), GIF_FRAMES)))


def record(desk: Desk, steps: int) -> tuple[list[Still], int]:
    """From the start to where the run stands, or the whole run if it stands at the start.

    With `steps` an epoch, a short run is shown step by step. Also returns a frame's milliseconds.
    """
    stage, here, frames = desk.stage, desk.player.position, []
    last = here.epoch or stage.transport.timeline.maximum()
    by_step = 0 < last * steps <= GIF_FRAMES
    try:
        with waiting.progress_dialog(desk, tr("Recording…"), GIF_FRAMES + 1) as dialog:

            def go(place: Position) -> None:
                desk.player.go(place)
                waiting.wait_until(lambda: desk.settled, dialog)

            go(Position(last))
            if by_step:
                places = [
                    Position(),
                    *(Position(1 + at // steps, 1 + at % steps) for at in range(last * steps)),
                ]
            else:
                places = waiting.awaited(desk.player.ask(_telling), desk)
            for done, place in enumerate(places):
                dialog.setValue(done * GIF_FRAMES // len(places))
                desk.player.forget_furthest()
                go(place)
                stage.hold_still()
                frames.append(_still(stage.enlarged or stage.places, stage.transport.where.text()))
    finally:
        desk.player.go(here)
    return frames, SLOW_MILLISECONDS if by_step or len(frames) < GIF_FRAMES / 2 else FAST_MILLISECONDS


def card_with_film(desk: Desk) -> Card | None:
    cards = (card for card in desk.stage.visible_cards if isinstance(card.view, PlotView))
    return next((card for card in cards if card.view and card.view.figure and card.view.figure.film), None)


def record_film(desk: Desk) -> tuple[list[Still], int]:
    """The episode that is on show, at its own speed."""
    desk.player.pause()
    waiting.wait_for(lambda: desk.settled, desk)
    card = card_with_film(desk)
    if not (card and isinstance(view := card.view, PlotView) and view.figure and (film := view.figure.film)):
        raise InputError(tr("No episode is on show."))
    stride = math.ceil(max(film.length / FILM_FRAMES, QUICKEST_SECONDS / film.seconds_a_frame))
    frames = []
    with waiting.progress_dialog(desk, tr("Recording…"), film.length + 1) as dialog:
        for frame in [*range(0, film.length, stride), film.length]:
            waiting.reach(dialog, frame)
            view.projector.cue(frame)
            frames.append(_still(card, desk.stage.transport.where.text()))
    return frames, round(1000 * stride * film.seconds_a_frame)


def gif_bytes(frames: Sequence[Still], milliseconds: int) -> bytes:
    """Touches no Qt object, so it can run in the background. The last frame lingers."""
    from PIL import Image

    first, *rest = (
        Image.frombytes("RGBX", *frame).convert("RGB").resize(frames[0][0]).quantize(dither=Image.Dither.NONE)
        for frame in frames
    )
    data = io.BytesIO()
    first.save(
        data, "GIF", save_all=True, append_images=rest, duration=[*[milliseconds] * len(rest), 2000], loop=0
    )
    return data.getvalue()
