"""An experiment as a file or a lesson has it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.experiment.experiment import Experiment
from engine.figures.view_state import ViewState
from engine.runs.run import Position


@dataclass(frozen=True)
class Saved:
    """With where it stands, and how it is being looked at."""

    experiment: Experiment
    position: Position = field(default_factory=Position)
    view: ViewState | None = None  # the scenario's own, if none
    tabs: Sequence[str] = ()  # the panels in front
    fingerprint: str = ""  # of the file that it was read from
