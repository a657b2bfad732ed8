"""How the Gaussian networks are being looked at. Places are shares of the map's width and height."""

from dataclasses import dataclass

from engine.experiment.scenario import Scene
from engine.learners.gaussian.learner import GaussLearner
from engine.panels.network.view_state import NetViewState


@dataclass(frozen=True)
class GaussViewState(NetViewState):
    tool: str = "move"  # on the Gaussians
    cut: float | None = None  # the cross-section's height, in a scenario that has one
    show: str = "output"  # in each rival's tile
    taught: tuple[float, float] = (0.7, 0.7)


GaussScene = Scene[GaussLearner, GaussViewState]
