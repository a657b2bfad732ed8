"""A run recorded from the window as an animated GIF."""

import io
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from engine.core.text import tr
from engine.runs.run import Position
from gui import waiting
from gui.desk import Desk
from gui.export import image_of

GIF_WIDTH, GIF_FRAMES = 1280, 60
SLOW_MILLISECONDS, FAST_MILLISECONDS = 700, 120
Still = tuple[tuple[int, int], bytes]  # its size, and RGBX pixels


def _still(widget: QWidget) -> Still:
    image = image_of(widget)
    if image.width() > GIF_WIDTH:
        image = image.scaledToWidth(GIF_WIDTH, Qt.TransformationMode.SmoothTransformation)
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return (image.width(), image.height()), bytes(image.constBits())


def record(desk: Desk, steps: int) -> tuple[list[Still], int]:
    """From the start to where the run stands, or the whole run if it stands at the start.

    With `steps` an epoch, a short run is shown step by step. Also returns a frame's milliseconds.
    """
    here, frames = desk.player.position, []
    last = here.epoch or desk.stage.transport.timeline.maximum()
    by_step = 0 < last * steps <= GIF_FRAMES
    if by_step:
        places = [
            Position(),
            *(Position(epoch + 1, step + 1) for epoch in range(last) for step in range(steps)),
        ]
    else:  # most happens early, so the frames start close together
        places = [
            Position(int(epoch)) for epoch in np.unique(np.round(last * np.linspace(0, 1, GIF_FRAMES) ** 2))
        ]
    try:
        with waiting.progress_dialog(desk, tr("Recording…"), len(places)) as dialog:
            for done, place in enumerate(places):
                dialog.setValue(done)
                desk.player.go(place)
                waiting.wait_until(lambda: desk.settled, dialog)
                desk.stage.hold_still()
                frames.append(_still(desk.stage.enlarged or desk.stage))
    finally:
        desk.player.go(here)
    return frames, SLOW_MILLISECONDS if by_step or len(frames) < GIF_FRAMES / 2 else FAST_MILLISECONDS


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
