"""A scenario's guide, a step at a time: predict, try, what you saw."""

from collections.abc import Callable

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from engine.core.text import tr
from engine.experiment.guides import Step, guide_for
from gui import themes, widgets
from gui.player import Player


class Guide(QWidget):
    def __init__(self, player: Player, set_up: Callable[[Step], None]) -> None:
        super().__init__()
        self._player, self._steps = player, guide_for(player.scenario.id)
        self.count, self.predict, self.action, self.saw = (widgets.label("") for _part in range(4))
        self.back = widgets.tool_button(tr("Previous step"), "chevron-left", lambda: self._turn(-1))
        self.forward = widgets.tool_button(tr("Next step"), "chevron-right", lambda: self._turn(1))
        self.set_up = widgets.push_button(tr("Set it up"), lambda: set_up(self._steps[player.guide_step]))
        self.reveal = widgets.push_button(tr("Show"), lambda: self._show(revealed=True))
        top, layout = QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.count, 1)
        top.addWidget(self.back)
        top.addWidget(self.forward)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(top)
        sections: dict[str, list[QWidget]] = {
            tr("Predict"): [self.predict, self.set_up],
            tr("Try"): [self.action],
            tr("What you saw"): [self.reveal, self.saw],
        }
        for title, parts in sections.items():
            heading = widgets.label(title, "muted")
            heading.setFont(themes.current().font(0.9, bold=True))
            layout.addSpacing(6)
            for part in (heading, *parts):
                layout.addWidget(part)
        self._show(revealed=False)

    def _turn(self, by: int) -> None:
        self._player.guide_step += by
        self._show(revealed=False)

    def _show(self, revealed: bool) -> None:
        index, step = self._player.guide_step, self._steps[self._player.guide_step]
        self.count.setText(tr("Step {n} of {count}", n=index + 1, count=len(self._steps)))
        self.back.setEnabled(index > 0)
        self.forward.setEnabled(index + 1 < len(self._steps))
        for label, text in ((self.predict, step.predict), (self.action, step.action), (self.saw, step.saw)):
            label.setText(tr(text))
        self.saw.setVisible(revealed)
        self.reveal.setVisible(not revealed)
