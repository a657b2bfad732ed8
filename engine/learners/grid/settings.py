"""A grid's map, its rewards and the method that learns them."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from engine.core.numerals import as_number, plain
from engine.core.settings import About, Real
from engine.core.text import N_, quoted, tr
from engine.learners.by_hand import HandSettings

MAX_SIDE, MAX_MOVES = 30, 10_000
DIRECTIONS = "UDLR"
Method = Literal["value-iteration", "policy-evaluation", "q-learning", "sarsa"]
METHODS = {
    "value-iteration": N_("Value iteration"),
    "policy-evaluation": N_("Policy evaluation"),
    "q-learning": N_("Q-learning"),
    "sarsa": N_("Sarsa"),
}


def learns_by_episodes(settings: Any) -> bool:
    return settings.method in ("q-learning", "sarsa")


def _explores(settings: Any) -> bool:
    return learns_by_episodes(settings) and not settings.moves


def _lines(value: object) -> list[str]:
    """Of a list, or of text with or without its brackets and quotes."""
    text = "\n".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    lines = re.split(r"[,;|\n]", re.sub(r"[\[\]\"'“”]", "", plain(text).upper()))
    return [line.strip() for line in lines if line.strip()]


def _cell(text: str) -> str:
    if text in (".", "S", "#"):
        return text
    number = as_number(text.removeprefix("C"))
    if number is None or abs(number) > 1e9:
        raise ValueError(
            tr(
                "{text} is no cell. Write . for free, S for the start, # for a wall, "
                "a number for an exit or C-100 for a cliff, with spaces between.",
                text=quoted(text),
            )
        )
    return text


def _map(value: object) -> tuple[str, ...]:
    rows = [
        [cell for word in line.split() for cell in (word if set(word) <= set(".S#") else [word])]
        for line in _lines(value)
    ]
    if max([len(rows), *map(len, rows)]) > MAX_SIDE:
        raise ValueError(tr("A map has at most 30 × 30 cells."))
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise ValueError(
                tr(
                    "Row {row} has {count} cells, but the first has {first}.",
                    row=number,
                    count=len(row),
                    first=len(rows[0]),
                )
            )
    return tuple(" ".join(map(_cell, row)) for row in rows)


def _episodes(value: object) -> tuple[str, ...]:
    episodes = [
        "".join(line.translate(str.maketrans("↑↓←→上下左右", DIRECTIONS * 2)).split())
        for line in _lines(value)
    ]
    for episode in episodes:
        if not set(episode) <= set(DIRECTIONS) or len(episode) > MAX_MOVES:
            raise ValueError(
                tr("{text} is no episode. Write up to 10,000 moves as U, D, L and R.", text=quoted(episode))
            )
    return tuple(episodes)


Reward = Annotated[Real, Field(ge=-1e9, le=1e9)]


class GridSettings(HandSettings):
    map: Annotated[
        tuple[str, ...],
        BeforeValidator(_map),
        About(
            N_("Map"),
            N_("Rows of cells, top first: . free, S start, # wall, a number for an exit, C-100 for a cliff."),
            empty=N_("from the seed"),
        ),
    ] = (". . . +10", ". # . -10", ". # . .", "S . . .")
    method: Annotated[
        Method,
        About(N_("Method"), N_("Sweeps that know the map, or episodes that find it out."), METHODS),
    ] = "value-iteration"
    rival: Annotated[
        Literal["none", "q-learning", "sarsa"],
        About(
            N_("Race against"),
            N_("A second learner on the same map, with the same settings."),
            METHODS | {"none": N_("Nobody")},
            applies=learns_by_episodes,
        ),
    ] = "none"
    step_reward: Annotated[
        Reward,
        About(N_("Reward for a step"), N_("Every move earns it, even one into a wall, which stays put.")),
    ] = -1.0
    discount: Annotated[
        Real, Field(ge=0, le=1), About(N_("Discount γ"), N_("How much of the next cell's value counts."))
    ] = 0.9
    slip: Annotated[
        Real, Field(ge=0, le=0.5), About(N_("Slip"), N_("The chance that a move goes to each side instead."))
    ] = 0.0
    exit_pays: Annotated[
        Literal["on-entry", "on-leaving"],
        About(
            N_("An exit pays"),
            N_("Its number replaces the reward for entering it, or is its value and so is discounted."),
            {"on-entry": N_("On entry"), "on-leaving": N_("On leaving")},
        ),
    ] = "on-entry"
    in_place: Annotated[
        bool,
        About(
            N_("Update in place"),
            N_("A cell uses the new values of the cells before it, not those of the last sweep."),
            applies=lambda settings: not learns_by_episodes(settings),
        ),
    ] = False
    rate: Annotated[
        Real,
        Field(ge=0, le=1),
        About(
            N_("Learning rate"),
            N_("α, the share of the way that Q moves to its target."),
            applies=learns_by_episodes,
            slider=(0.01, 1),
        ),
    ] = 0.5
    exploration: Annotated[
        Real,
        Field(ge=0, le=1),
        About(N_("Exploration ε"), N_("The chance of a move at random."), applies=_explores),
    ] = 0.1
    moves: Annotated[
        tuple[str, ...],
        BeforeValidator(_episodes),
        About(
            N_("Episodes to follow"),
            N_("An exercise's episodes from S, such as UURRR, RRUUR, taken with no slip and no exploring."),
            applies=learns_by_episodes,
            empty=N_("none: it explores"),
        ),
    ] = ()
