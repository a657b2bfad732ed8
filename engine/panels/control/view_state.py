"""How an agent is being looked at."""

from dataclasses import dataclass, field

from engine.experiment.scenario import Scene
from engine.learners.control.dynamics import State
from engine.learners.control.learner import AgentLearner
from engine.panels.network.view_state import UnitsViewState
from engine.runs.run import Position


@dataclass(frozen=True)
class Drive:
    """The user at the wheel. Moving the run, as Play does, hands the world back to the agent."""

    at: Position
    actions: tuple[float, ...] = ()


@dataclass(frozen=True)
class AgentViewState(UnitsViewState):
    start: State | None = None  # in place of the world's own
    show: str = "policy"
    take: int = field(default=0, compare=False)  # a new one plays the film again
    drive: Drive | None = field(default=None, compare=False)


AgentScene = Scene[AgentLearner, AgentViewState]
