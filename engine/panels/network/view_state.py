"""How a network is being looked at."""

from dataclasses import dataclass
from typing import Literal

from pydantic import NonNegativeInt

from engine.experiment.scenario import Scene
from engine.figures.kinds import Part
from engine.figures.view_state import Pair, ViewState
from engine.learners.network.learner import NetLearner

DIGITS: tuple[Literal[4, 6, 9], ...] = 4, 6, 9


@dataclass(frozen=True)
class UnitsViewState(ViewState):
    """For any network, an agent's too."""

    page: int = 0  # the first unit of each layer in the diagram
    layer: int | None = None  # whose units are mapped
    unit: NonNegativeInt = 0  # whose weights colour the centre map


@dataclass(frozen=True)
class NetViewState(UnitsViewState):
    slice: Pair | None = None  # of the inputs
    hidden_pair: Pair | None = None  # of the last hidden layer's units
    output: int = 0
    run: int = 0  # whose surface or gradients are shown, among several
    picks: bool = False  # the surface lies over two weights, which clicks on the diagram pick
    picked: tuple[Part, Part] | None = None
    probe: int = -1  # the layer whose sums are set on its activation; otherwise the gradients over time
    shows_gradient: bool = False  # on the diagram
    cell: Pair | None = None  # of the confusion matrix, whose rows are listed
    cell_of: int | None = None  # the table's length then: other data bring the matrix back
    digits: Literal[4, 6, 9] = 4
    points: str = "training"
    brush: float | str = "none"  # a target to paint, or a tool's name


NetScene = Scene[NetLearner, NetViewState]
