"""The settings of an agent and of its value function."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from engine.core.settings import About, Real, Settings, Whole
from engine.core.text import N_
from engine.learners.network.settings import (
    ABOUT_ACTIVATION,
    ABOUT_MODEL,
    ABOUT_RATE,
    ABOUT_SPREAD,
    MODEL_NAMES,
    Activation,
    FirstPace,
    GaussianPace,
    Hidden,
    Rate,
    Spread,
    Width,
    has_gaussians,
    has_hidden_layers,
)

APPROXIMATORS = MODEL_NAMES | {"cmac": "CMAC", "table": N_("Look-up table"), "linear": N_("Linear")}
AGENTS = {"actor-critic": N_("Actor-critic"), "sarsa": "Sarsa(λ)", "q-learning": N_("Q-learning")}
Model = Literal["mlp", "rbf", "softmax", "gauss-sigmoid", "cmac", "table", "linear"]


def has_tiles(settings: Any) -> bool:
    return settings.model in ("cmac", "table")


def learns_by_steps(settings: Any) -> bool:
    """Value iteration solves for its polynomials and averages outright."""
    return hasattr(settings, "agent") or settings.model in MODEL_NAMES


class ValueNetSettings(Settings):
    """What the four networks need, wherever they stand for a value function."""

    hidden: Hidden = (10,)
    activation: Annotated[Activation, ABOUT_ACTIVATION] = "centred-sigmoid"
    grid: Annotated[
        Whole,
        Field(ge=2, le=40),
        About(
            N_("Grid"),
            N_("How many Gaussians or tiles lie along each axis."),
            applies=lambda settings: has_gaussians(settings) or has_tiles(settings),
        ),
    ] = 10
    width: Width = 0.7
    spread: Annotated[Spread, replace(ABOUT_SPREAD, applies=has_hidden_layers)] = 1.0
    rate: Annotated[Rate, replace(ABOUT_RATE, applies=learns_by_steps)] = 0.01
    first_pace: FirstPace = 1.0
    gaussian_pace: GaussianPace = 0.0


class AgentSettings(ValueNetSettings):
    model: Annotated[Model, replace(ABOUT_MODEL, label=N_("Value function"), choices=APPROXIMATORS)] = (
        "gauss-sigmoid"
    )
    agent: Annotated[
        Literal["actor-critic", "sarsa", "q-learning"],
        About(
            N_("Agent"),
            N_("How it learns; an actor-critic drives a car with any force in range."),
            AGENTS,
        ),
    ] = "actor-critic"
    rival: Annotated[
        Literal["none", Model],
        About(
            N_("Race against"),
            N_("A second agent on the same clock, with its own tuned settings."),
            {"none": N_("Nobody")} | APPROXIMATORS,
        ),
    ] = "none"
    tilings: Annotated[
        Whole,
        Field(ge=1, le=32),
        About(
            N_("Tilings"),
            N_("How many shifted grids of tiles overlap; the rate is shared among them."),
            applies=lambda settings: settings.model == "cmac",
        ),
    ] = 10
    exploration: Annotated[
        Real,
        Field(ge=0, le=2),
        About(
            N_("Exploration"),
            N_("The chance ε of a random action, or the size of an actor-critic's noise."),
            live=True,
        ),
    ] = 0.1
    trace: Annotated[
        Real,
        Field(ge=0, le=1),
        About(N_("Trace decay λ"), N_("How far back along the episode each TD error reaches."), live=True),
    ] = 0.0
    discount: Annotated[
        Real,
        Field(ge=0.5, le=1),
        About(N_("Discount γ"), N_("What a value one step later is worth now.")),
    ] = 1.0
    actor_pace: Annotated[
        Real,
        Field(ge=0, le=10_000),
        About(
            N_("Actor's rate ×"),
            N_("The action's target is its output plus this × the TD error × the noise."),
            live=True,
            applies=lambda settings: settings.agent == "actor-critic",
        ),
    ] = 1.0
    cooling: Annotated[
        Whole,
        Field(ge=1, le=1_000_000_000),
        About(N_("Cooling"), N_("The rate and the exploration are divided by 1 + episode/cooling.")),
    ] = 5000
    usual_starts: Annotated[
        Real,
        Field(ge=0, le=1),
        About(
            N_("Usual starts"),
            N_("The share of episodes that begin among the evaluation starts, not just anywhere."),
        ),
    ] = 0.0
    time_limit: Annotated[
        Whole,
        Field(ge=1, le=10_000),
        About(N_("Time limit"), N_("The steps after which an episode is cut off.")),
    ] = 100
