"""Play, step, scrub and speed."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QProxyStyle,
    QSlider,
    QStyle,
    QToolButton,
    QVBoxLayout,
)

from engine.core.numerals import MAX_EPOCHS, nice_ceiling, parse_whole
from engine.core.text import N_, InputError, tr
from engine.experiment.session import Session
from engine.experiment.snapshot import Snapshot
from engine.experiment.speed import FLAT_OUT, SPEEDS, Speed
from engine.runs.run import Position
from gui import themes, widgets
from gui.lettering import lettering
from gui.player import Player
from gui.widgets import Chooser, FittedText, TextField

Key = Qt.Key
Action = tuple[str, Callable[[], object]]  # its name, and what it does


class _JumpToClick(QProxyStyle):
    def styleHint(self, hint: QStyle.StyleHint, *rest: object, **named: object) -> int:
        if hint == QStyle.StyleHint.SH_Slider_AbsoluteSetButtons:
            return int(Qt.MouseButton.LeftButton.value)
        return super().styleHint(hint, *rest, **named)  # type: ignore[arg-type]


class Transport(QFrame):
    new_seed = Signal()
    refused = Signal(str)

    def __init__(self, player: Player) -> None:
        super().__init__()
        self.setObjectName("transport")
        self._player, self._has_steps, theme = player, True, themes.current()
        clock, self._rows, self._row = player.scenario.timing.clock, QVBoxLayout(self), QHBoxLayout()
        layout = self._row
        self._rows.setContentsMargins(6, 3, 8, 3)
        self._rows.setSpacing(0)
        self._rows.addLayout(layout)
        layout.setSpacing(2)
        epoch, step = tr(clock.epoch), tr(clock.step)
        self.buttons: dict[str, QToolButton] = {}

        def stepper(text: str, unit: str, key: str, place: Callable[[Session], Position]) -> Action:
            return tr(text, unit=unit, key=key), lambda: player.step(place)

        back, forward = N_("One {unit} back ({key})"), N_("One {unit} forward ({key})")
        actions: list[tuple[str, str, Action]] = [
            ("reset", "restart", (tr("Reset, with the same seed (Home)"), player.reset)),
            ("epoch-back", "chevron-double-left", stepper(back, epoch, "↑", Session.previous_epoch)),
            ("step-back", "chevron-left", stepper(back, step, "←", Session.previous_step)),
            ("play", "play", (tr("Play or pause (Space)"), player.toggle)),
            ("step", "chevron-right", stepper(forward, step, "→", Session.next_step)),
            ("epoch", "chevron-double-right", stepper(forward, epoch, "↓", Session.next_epoch)),
            ("seed", "dice-5-outline", (tr("New seed (N)"), self.new_seed.emit)),
        ]
        for name, icon, (text, pressed) in actions:
            self.buttons[name] = widgets.tool_button(text, icon, pressed, pixels=22)
            self.buttons[name].setObjectName(name)
            layout.addWidget(self.buttons[name])
        self.buttons["play"].setFixedSize(2 * theme.size(18), 2 * theme.size(18))
        self._icons = [theme.icon(name, "paper") for name in ("play", "pause")]
        self._playing: bool | None = None  # as the button shows it

        self.timeline = QSlider(Qt.Orientation.Horizontal)
        widgets.by_tab_only(self.timeline, tr("Timeline"))
        style = _JumpToClick("Fusion")
        style.setParent(self)
        self.timeline.setStyle(style)
        self.timeline.actionTriggered.connect(lambda: player.go(Position(self.timeline.sliderPosition())))
        self.where = FittedText(1, 1.08, bold=True)
        self.where.setMinimumWidth(theme.size(110))
        self.go_to = TextField(placeholderText=tr("Go to…"), maxLength=13)
        self.go_to.returnPressed.connect(self._go)
        self.go_to.setFixedWidth(max(theme.size(56), lettering().width(tr("Go to…")) + theme.size(14)))
        self.go_to.setAccessibleName(tr("Go to {unit} (G)", unit=epoch))
        self.go_to.setToolTip(self.go_to.accessibleName())
        self.speed = Chooser(
            tr("Speed"), {speed: self._speed_text(speed) for speed in SPEEDS}, player.set_speed
        )
        self.speed.setToolTip(tr("Speed (+ and −)"))
        layout.addSpacing(6)
        self._timeline_slot = layout.count()
        self._rows.insertWidget(0, self.timeline)
        layout.addSpacing(6)
        for widget in (self.where, self.go_to, self.speed):
            layout.addWidget(widget, 2 * (widget is self.where))
        self.show_state()

    def _go(self) -> None:
        try:
            epoch = parse_whole(self.go_to.text(), 0, MAX_EPOCHS)
        except InputError as error:
            self.refused.emit(str(error))
            return
        self.go_to.clear()
        self.window().setFocus()
        self._player.go(Position(epoch))

    def _speed_text(self, speed: Speed) -> str:
        if speed == FLAT_OUT:
            return tr("Flat out")
        clock = self._player.scenario.timing.clock
        unit = clock.epochs if not speed.by_step else clock.step if speed.per_second == 1 else clock.steps
        return tr("{n} {unit}/s", n=f"{speed.per_second:,}", unit=tr(unit))

    def show_state(self) -> None:
        self.speed.show_value(self._player.speed)
        experiment = self._player.experiment
        self.buttons["seed"].setEnabled(experiment.learner.seeded and "seed" not in experiment.locks)
        if self._playing != self._player.playing:
            self._playing = self._player.playing
            self.buttons["play"].setIcon(self._icons[self._playing])

    def show_snapshot(self, snapshot: Snapshot) -> None:
        scenario, epoch = self._player.scenario, snapshot.position.epoch
        parts = filter(None, (snapshot.epoch, snapshot.step))
        self.where.set_text(tr(", ").join(parts) if epoch else tr("Start"))
        # Room is kept once it has been needed, so that the timeline does not twitch.
        needed = min(self.where.width_needed(), self.width() // 4)
        self.where.setMinimumWidth(max(self.where.minimumWidth(), needed))
        self._has_steps = snapshot.has_steps
        for name in ("step", "step-back"):
            self.buttons[name].setEnabled(snapshot.has_steps)
        if not self.timeline.isSliderDown():
            length = (
                scenario.timing.epochs
                if snapshot.furthest <= scenario.timing.epochs
                else int(nice_ceiling(snapshot.furthest))
            )
            self.timeline.setMaximum(min(snapshot.end, length))
            self.timeline.setPageStep(max(1, self.timeline.maximum() // 10))
            self.timeline.setValue(epoch)

    def handle(self, key: int) -> bool:
        """The keys that drive a run. A clicker sends PageDown, which takes the scenario's natural step."""
        player = self._player
        by_step = self._has_steps and (
            key in (Key.Key_Left, Key.Key_Right) or player.scenario.timing.speed.by_step
        )
        if key == Key.Key_Space:
            player.toggle()
        elif key in (Key.Key_Right, Key.Key_PageDown, Key.Key_Down):
            player.step(Session.next_step if by_step and key != Key.Key_Down else Session.next_epoch)
        elif key in (Key.Key_Left, Key.Key_PageUp, Key.Key_Up):
            player.step(Session.previous_step if by_step and key != Key.Key_Up else Session.previous_epoch)
        elif key in (Key.Key_Plus, Key.Key_Equal, Key.Key_Minus):
            index = SPEEDS.index(player.speed) + (-1 if key == Key.Key_Minus else 1)
            player.set_speed(SPEEDS[min(max(index, 0), len(SPEEDS) - 1)])
        elif key == Key.Key_Home:
            player.reset()
        elif key == Key.Key_End:
            player.go(Position(self.timeline.maximum()))
        elif key == Key.Key_G:
            self.go_to.setFocus()
            self.go_to.selectAll()
        else:
            return False
        return True

    def resizeEvent(self, _event: QResizeEvent) -> None:
        """In a narrow window the timeline takes a row of its own."""
        beside = self.width() >= themes.current().size(800)
        if beside != (self._row.indexOf(self.timeline) >= 0):
            (self._rows if beside else self._row).removeWidget(self.timeline)
            (self._row if beside else self._rows).insertWidget(self._timeline_slot * beside, self.timeline, 3)
