"""A net whose weights are typed, and that only passes each row forward."""

from typing import Annotated, Literal

from engine.core.settings import Settings
from engine.core.table import Table
from engine.learners.givens import Givens
from engine.learners.network.learner import NetLearner
from engine.learners.network.plain import plain_net
from engine.learners.network.point_clouds import XOR
from engine.learners.network.settings import (
    ABOUT_ACTIVATION,
    ABOUT_MODEL,
    ABOUT_OUTPUT,
    Activation,
    Hidden,
    NetSettings,
    Weights,
)


class HandBuilt(Settings):
    model: Annotated[Literal["mlp"], ABOUT_MODEL] = "mlp"
    hidden: Hidden = (2,)
    activation: Annotated[Literal["step", Activation], ABOUT_ACTIVATION] = "step"
    output: Annotated[Literal["step", Activation], ABOUT_OUTPUT] = "step"
    weights: Weights = ()


def hand_built_net(settings: HandBuilt, table: Table | None, givens: Givens) -> list[NetLearner]:
    still = NetSettings(rate=0, shuffle=False, scale=False, test_share=0, goal=1e-12).model_copy(
        update=dict(settings)
    )
    learner = plain_net(still, XOR if table is None else table, givens)
    learner.needs_goal = False  # a sigmoid's 0.99 is a right answer here
    return [learner]
