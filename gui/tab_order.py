"""Tab follows the layout. Qt's own order is that of creation, and views and fields are made on demand."""

from collections.abc import Iterator
from functools import cmp_to_key

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def _reading_order(one: QWidget, other: QWidget) -> int:
    is_beside = one.y() <= other.geometry().bottom() and other.y() <= one.geometry().bottom()
    return one.x() - other.x() if is_beside else one.y() - other.y()


def _stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield widget
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    shown = (child for child in children if child.isVisible() and child.isEnabled() and not child.isWindow())
    for child in sorted(shown, key=cmp_to_key(_reading_order)):
        yield from _stops(child)


def tab_on(window: QWidget, forwards: bool) -> None:
    stops = list(_stops(window))[:: 1 if forwards else -1]
    here: QWidget | None = window.focusWidget()
    while here and here not in stops:  # such as the editor of a cell
        here = here.parentWidget()
    reason = Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason
    window.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)  # or the style would draw no focus
    stops[(stops.index(here) + 1) % len(stops) if here else 0].setFocus(reason)
