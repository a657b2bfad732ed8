"""A titled card that holds one view at a time, with its tabs, controls and note."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout, QHBoxLayout, QSizePolicy, QTabBar, QWidget

from engine.core.text import tr
from engine.figures.change import Change
from engine.figures.kinds import Button, Choice, Control, Diagram, Figure, Gallery, Plot, Prose, Sheet, Toggle
from engine.figures.typeset import subscripted
from gui import themes, widgets
from gui.lettering import lettering_in
from gui.views.base import View
from gui.views.diagram import DiagramView
from gui.views.gallery import GalleryView
from gui.views.plot import PlotView
from gui.views.prose import ProseView
from gui.views.sheet import SheetView
from gui.widgets import Chooser, FittedText

VIEWS: dict[type[Figure], type[View[Any]]] = {
    Plot: PlotView,
    Gallery: GalleryView,
    Diagram: DiagramView,
    Sheet: SheetView,
    Prose: ProseView,
}


def _tab_font(compact: bool) -> QFont:
    return themes.current().font(0.92 if compact else 1.0, bold=not compact)


class Card(QFrame):
    asked = Signal(object, object)  # a function that returns a Change, and the view to tell if it is refused
    dragging = Signal(bool)
    pasted = Signal(str)
    enlarge = Signal()
    switched = Signal()
    promoted = Signal()
    pointed = Signal(object)

    def __init__(self, titles: dict[str, str], current: str) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.panels, self._titles, self._names = list(titles), titles, list(titles.values())
        self.view: View[Any] | None = None
        self._views: dict[tuple[str, type[Figure]], View[Any]] = {}
        self._controls: Sequence[Control] = ()
        self._controls_key: object = None
        self._fillers: list[Callable[[Any], None]] = []

        self.tabs = QTabBar(drawBase=False, expanding=False, elideMode=Qt.TextElideMode.ElideRight)
        widgets.by_tab_only(self.tabs, tr("Views"))
        if len(titles) == 1:
            self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.setUsesScrollButtons(False)
        for title in titles.values():
            self.tabs.setTabToolTip(self.tabs.addTab(title), title)
        self.tabs.setCurrentIndex(self.panels.index(current))
        self.tabs.currentChanged.connect(self.switched)
        self.tabs.tabBarDoubleClicked.connect(self.enlarge)
        self.bar, self.note = QWidget(), FittedText(0, 0.88, "muted")
        self._bar_layout = QHBoxLayout(self.bar)
        self._bar_layout.setContentsMargins(0, 0, 0, 0)
        self._bar_layout.setSpacing(3)
        self._grid, self._bar_row = QGridLayout(self), -1
        self._grid.setContentsMargins(6, 3, 6, 4)
        self._grid.setSpacing(2)
        self._grid.addWidget(self.tabs, 0, 0)
        self._grid.addWidget(self.note, 3, 0, 1, 3)
        self.promote = widgets.tool_button(
            tr("Show in the main place"), "arrow-expand", self.promoted.emit, 14
        )
        self._grid.addWidget(self.promote, 0, 2)
        self.promote.hide()
        self._grid.setRowStretch(2, 1)
        self._grid.setColumnStretch(0, 1)
        self._place_bar()

    @property
    def panel(self) -> str:
        return self.panels[self.tabs.currentIndex()]

    def name_tabs(self, titles: Mapping[str, str]) -> None:
        """One with no title is hidden, unless it is in front."""
        names = [titles[panel] or own * (panel == self.panel) for panel, own in self._titles.items()]
        if names != self._names:
            self._names = names
            for at, name in enumerate(names):
                self.tabs.setTabText(at, name)
                self.tabs.setTabToolTip(at, name)
                self.tabs.setTabVisible(at, bool(name))
            self._place_bar()

    def show_figure(self, figure: Figure, *, is_racing: bool = False) -> None:
        key = self.panel, type(figure)
        if key not in self._views:
            self._views[key] = view = VIEWS[type(figure)]()
            view.setAccessibleName(self.tabs.tabText(self.tabs.currentIndex()))
            view.asked.connect(self._ask)
            view.dragging.connect(self.dragging)
            view.pasted.connect(self.pasted)
            view.enlarge.connect(self.enlarge)
            view.pointed.connect(self.pointed)
            self._grid.addWidget(view, 2, 0, 1, 3)
        view = self._views[key]
        if view is not self.view:
            if self.view:
                self.view.hide()
            self.view = view
            self.note.set_lines(0)
            view.show()
            if self.window().focusWidget() is self:  # it was asked for before there was a view
                view.setFocus()
        self._show_controls(figure.controls)
        self.note.set_text(subscripted(figure.note))
        self._fit_note()
        view.is_racing = is_racing
        view.draw(figure)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """For a picture: the view and its note, with nothing to click."""
        shown = list[QWidget]()
        # The diagram's buttons come last, since it shows them anew when it is resized.
        for parts in ([self.tabs, self.bar, self.promote], self.findChildren(QWidget, "build")):
            shown += [part for part in parts if not part.isHidden()]
            for part in shown:
                part.hide()
            self._grid.activate()
        try:
            yield
        finally:
            for part in shown:
                part.show()
            self._grid.activate()

    def _fit_note(self) -> None:
        """Room for a note is kept once it has been needed, so that the view does not jump."""
        needed = self.note.lines_needed(self.width() - 14)
        self.note.set_lines(max(self.note.lines, min(3, needed)))

    def _ask(self, make: Callable[[], Change]) -> None:
        self.asked.emit(make, self.view)

    def _press(self, index: int) -> None:
        button, row = self._controls[index], self.view.selected_row() if self.view else -1
        assert isinstance(button, Button)
        self._ask(lambda: button.press(row))

    def _widget_for(self, index: int, control: Control) -> tuple[QWidget, Callable[[Any], None]]:
        if isinstance(control, Button):
            return widgets.tool_button(
                control.label, control.icon, lambda: self._press(index)
            ), lambda _value: None

        def chosen(value: Any) -> None:
            self._ask(lambda: control.choose(value))

        if isinstance(control, Toggle):
            box = QCheckBox(control.label)
            widgets.by_tab_only(box, control.label)
            box.clicked.connect(lambda: chosen(box.isChecked()))
            return box, box.setChecked
        chooser = Chooser(
            control.label, {value: subscripted(text[:28]) for value, text in control.options.items()}, chosen
        )
        chooser.setToolTip(control.label)
        chooser.setMinimumWidth(themes.current().size(44))
        return chooser, chooser.show_value

    def _show_controls(self, controls: Sequence[Control]) -> None:
        self._controls = controls
        key = (
            self.view,
            [
                (control.label, control.options if isinstance(control, Choice) else None)
                for control in controls
            ],
        )
        if key != self._controls_key:
            self._controls_key, self._fillers = key, []
            widgets.clear(self._bar_layout)
            for index, control in enumerate(controls):
                widget, fill = self._widget_for(index, control)
                self._bar_layout.addWidget(widget)
                self._fillers.append(fill)
            if isinstance(view := self.view, SheetView):
                button = widgets.tool_button(
                    tr("Copy the table"),
                    "content-copy",
                    lambda: view.menu().popup(button.mapToGlobal(button.rect().bottomLeft())),
                )
                self._bar_layout.addWidget(button)
            for child in self.bar.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
                if self._bar_layout.indexOf(child) >= 0:
                    child.setFont(themes.current().font(0.92))
                    child.show()
            self._place_bar()
        for control, fill in zip(controls, self._fillers, strict=True):
            fill(getattr(control, "value", None))

    def width_for_tabs(self, *, compact: bool) -> int:
        letters, padding = lettering_in(_tab_font(compact)), 2 * themes.current().size(themes.TAB_SIDE) + 1
        shown = filter(self.tabs.isTabVisible, range(self.tabs.count()))
        names = sum(letters.width(self.tabs.tabText(at)) + padding for at in shown)
        return names + self.promote.sizeHint().width() * (not self.promote.isHidden()) + 18

    def _place_bar(self) -> None:
        """Beside the tabs if there is room, otherwise under them. Crowded tabs take lighter type."""
        self.tabs.setFont(_tab_font(compact := self.width_for_tabs(compact=False) > self.width()))
        row = int(self.width_for_tabs(compact=compact) + self._bar_layout.sizeHint().width() > self.width())
        if row != self._bar_row:
            self._bar_row = row
            self._grid.removeWidget(self.bar)
            self._grid.addWidget(self.bar, row, 1 - row, 1, 1 + 2 * row, Qt.AlignmentFlag.AlignRight)
        self.bar.setVisible(self._bar_layout.count() > 0 and not self.tabs.isHidden())

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._place_bar()
        self.note.set_lines(0)
        self._fit_note()

    def mouseDoubleClickEvent(self, _event: QMouseEvent) -> None:
        self.enlarge.emit()
