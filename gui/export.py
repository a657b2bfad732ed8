"""Widgets as PNG, SVG and PDF."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QSizeF
from PySide6.QtGui import (
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QPicture,
    QRegion,
)
from PySide6.QtWidgets import QWidget

from engine.files.disk import write_whole
from gui import themes
from gui.card import Card
from gui.places import Places
from gui.views.sharpening import Sharpener


def _render(widget: QWidget, device: QPaintDevice) -> None:
    cards = (
        [widget]
        if isinstance(widget, Card)
        else widget.findChildren(Card)
        if isinstance(widget, Places)
        else []
    )
    with ExitStack() as stack:
        for context in (*(card.alone() for card in cards), Sharpener.at_once()):
            stack.enter_context(context)
        painter = stack.enter_context(QPainter(device))
        painter.fillRect(widget.rect(), themes.current().colour("paper"))
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)


def image_of(widget: QWidget, ratio: float = 1.0) -> QImage:
    image = QImage(widget.size() * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    _render(widget, image)
    return image


def opened_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _png_bytes(image: QImage) -> bytes:
    image.save(buffer := opened_buffer(), "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def picture_of(widget: QWidget, suffix: str, ratio: float) -> Callable[[], bytes]:
    """Drawn now, and encoded on any thread. `ratio` sharpens a PNG or, below 1, shrinks it or an SVG."""
    buffer = opened_buffer()
    if suffix.lower() == ".svg":
        from PySide6.QtSvg import QSvgGenerator

        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the Tiny profile cannot clip
        svg.setOutputDevice(buffer)
        svg.setResolution(widget.logicalDpiX())
        svg.setSize(widget.size() * min(1, ratio))
        svg.setViewBox(widget.rect())
        svg.setTitle("EpochLab")
        svg.setDescription("")
        # Drawn directly, child widgets' clips land in the wrong place in Qt's SVG.
        recording = QPicture()
        _render(widget, recording)
        with QPainter(svg) as painter:
            recording.play(painter)
    elif suffix.lower() == ".pdf":
        pdf = QPdfWriter(buffer)
        pdf.setResolution(widget.logicalDpiX())
        inches = QSizeF(widget.size()) / widget.logicalDpiX()
        pdf.setPageSize(
            QPageSize(inches, QPageSize.Unit.Inch, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch)
        )
        pdf.setPageMargins(QMarginsF())
        _render(widget, pdf)
    else:
        return partial(_png_bytes, image_of(widget, ratio))
    return partial(bytes, buffer.data().data())


def save_picture(widget: QWidget, path: Path, ratio: float = 1.0) -> None:
    write_whole(path, picture_of(widget, path.suffix, ratio)())
