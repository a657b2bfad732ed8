"""What a scene may show of a grid's learner, given that answers can be hidden."""

from dataclasses import dataclass, field
from typing import NamedTuple

from engine.core.arrays import Floats, Ints
from engine.core.numerals import show
from engine.experiment.scenario import Scene
from engine.figures.view_state import ViewState
from engine.learners.grid.learner import GridLearner, Walking
from engine.learners.grid.rules import CELL
from engine.runs.run import Frame, Position

ARROWS = "↑↓←→"


@dataclass(frozen=True)
class GridViewState(ViewState):
    tool: str = ""  # the cell that a stroke paints
    numbers: str = "auto"  # in each cell
    driving: bool = field(default=False, compare=False)
    walk: tuple[Position, int] | None = field(
        default=None, compare=False
    )  # where it was asked for, and how often


GridScene = Scene[GridLearner, GridViewState]


class Update(NamedTuple):
    """The step in hand."""

    cell: int
    before: Floats
    after: Floats
    moves: Ints | None  # of the episode, up to this one


def phases(_learner: GridLearner, view: GridViewState) -> int:
    return 1 + view.hide


def update_of(frame: Frame[GridLearner]) -> Update | None:
    if not frame.step:
        return None
    learner, epoch, origin = frame.learner, frame.position.epoch, frame.origin
    before = learner.partway(origin, epoch, frame.step - 1)
    if not isinstance(learner, Walking):
        return Update(int(learner.grid.free[frame.step - 1]), before, frame.state, None)
    moves = learner.log(origin, epoch)[: frame.step]
    return Update(int(moves[-1, CELL]), before, frame.state, moves)


def cell_number(value: float) -> str:
    return show(round(value, 2), 3)
