"""What a gesture, a form or a preset asks for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.core.table import Table
from engine.runs.run import Position


@dataclass(frozen=True)
class Change:
    settings: Mapping[str, Any] = field(default_factory=dict)  # choices; "" for a number takes one back
    table: Table | None = None
    seed: int | None = None
    weights: Mapping[tuple[int, ...], float] = field(default_factory=dict)  # set where the run stands
    answers: Mapping[str, str] = field(default_factory=dict)  # a student's working; "" clears a cell
    afresh: Mapping[str, Any] | None = None  # start from the defaults and these, as a preset does
    keeps_edits: bool = False  # later edits stay, as when the command changes a saved run's rate
    throughout: bool = (
        False  # the settings hold from the start, and the run is worked again to where it stands
    )
    view: Callable[[Any], Any] | None = None  # from the view state in force to the one wanted
    position: Position | None = None
    pinned: Mapping[str, Any] | None = None  # the same with these settings is to stay in view
    speed: tuple[float, bool] | None = None  # so many a second, and whether they are steps
    given: "Callable[[Any], Change] | None" = (
        None  # from the settings in force, for keys quicker than figures
    )
