"""A class's marks, its commonest slips, and a way into each student's table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHBoxLayout, QVBoxLayout, QWidget

from engine.core.text import quoted, tr
from engine.experiment.experiment import Experiment
from engine.figures.change import Change
from engine.figures.kinds import Sheet
from engine.files.class_marks import Script, score_rows, slip_rows
from gui import themes, widgets
from gui.card import Card
from gui.document import Document


class MarksDialog(QDialog):
    def __init__(
        self,
        handout: tuple[Experiment, Path | None],
        scripts: Sequence[Script],
        visit: Callable[[Experiment], Document],
        export: Callable[[], object],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.handout, self._visit = handout, visit
        self._scripts = sorted(
            scripts, key=lambda script: script.matches
        )  # those that need a look come first
        self.opened: Document | None = None
        name = handout[1].name if handout[1] else handout[0].calculation.title
        self.setWindowTitle(tr("Marks for {name}", name=quoted(name)))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.scores, self.slips = (
            Card({"scores": tr("Marks")}, "scores"),
            Card({"slips": tr("Commonest slips")}, "slips"),
        )
        self.scores.asked.connect(lambda make, _view: make())
        self.export = widgets.push_button(tr("Export the marks") + "…", export)
        buttons, layout = QHBoxLayout(), QVBoxLayout(self)
        buttons.addStretch()
        buttons.addWidget(self.export)
        buttons.addWidget(widgets.push_button(tr("Close"), self.accept))
        layout.addWidget(self.scores, 5)
        layout.addWidget(self.slips, 2)
        layout.addLayout(buttons)
        theme = themes.current()
        self.resize(min(theme.size(900), parent.width() - 30), min(theme.size(600), parent.height() - 30))
        head, *lines = slip_rows(scripts)
        self.slips.show_figure(
            Sheet.of(head, lines, "" if lines else tr("No wrong cell is one of the usual slips."))
        )
        self.scores.show_figure(self._sheet())

    def _sheet(self) -> Sheet:
        scripts, (head, *lines) = self._scripts, score_rows(self._scripts)
        scores = [script.score / max(1, script.total) for script in scripts if script.matches]
        note = tr(
            "{marked} of {count} files are marked, with a mean of {mean}. Click a line to open that table.",
            marked=len(scores),
            count=len(scripts),
            mean=f"{sum(scores) / max(1, len(scores)):.0%}",
        )
        return replace(
            Sheet.of(head, lines, note),
            tone=lambda row, _column: None if scripts[row].matches else "bad",
            click=self._open,
        )

    def _open(self, row: int) -> Change:
        if work := self._scripts[row].work:
            self.opened = self._visit(work)
            corner = self.parentWidget().window().geometry().topRight()  # type: ignore[union-attr]
            self.resize(min(self.width(), themes.current().size(500)), self.height())
            self.move(corner.x() - self.width(), self.y())  # clear of the main place
        return Change()
