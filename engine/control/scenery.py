"""How the worlds look: the road and its car, or the square and its puddles."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.charts import axes, xy
from engine.control import dynamics
from engine.control.dynamics import FAILURE, MOVES, PUDDLE_RADIUS, PUDDLES, SUCCESS, TIME_OUT
from engine.control.worlds import Rollout, World
from engine.figures import Area, Arrows, Axis, Colour, Film, Label, Line, Mark, Plot, Points
from engine.text import tr, trn

FILM_RATE = 30
_BODY = np.array(
    [(-1, 0.3), (1, 0.3), (1, 0.7), (0.5, 0.8), (0.25, 1.2), (-0.6, 1.2), (-0.8, 0.8), (-1, 0.75)]
)
_TURN = np.linspace(0, 2 * np.pi, 14)
_WHEELS = [xy(at + 0.27 * np.cos(_TURN), 0.27 + 0.27 * np.sin(_TURN)) for at in (-0.55, 0.55)]
CAR_SIZE = 0.085


def state_axes(world: World) -> tuple[Axis, Axis]:
    return axes(world.box, [tr(name) for name in world.names])


def _puddle(left: float, right: float, bottom: float, top: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 49)[:-1] + np.pi / 48
    cos, sin = np.cos(angles), np.sin(angles)
    return xy(
        np.where(cos > 0, right, left) + PUDDLE_RADIUS * cos,
        np.where(sin > 0, top, bottom) + PUDDLE_RADIUS * sin,
    )


def landmarks(world: World, *, filled: bool = False) -> list[Mark]:
    """The goal and any puddles, in state space."""
    if world.is_car:
        return [Line(xy(world.goal, world.box[2:]), "good", 4)]
    puddles = [_puddle(*segment) for segment in PUDDLES] if world.code == dynamics.PUDDLE_WORLD else []
    marks: list[Mark] = [
        Area(outline, "high", 0.35) if filled else Line(np.vstack([outline, outline[:1]]), "chalk", 1)
        for outline in puddles
    ]
    return [*marks, Area(xy([world.goal, 1, 1, world.goal], [world.goal, world.goal, 1, 1]), "good", 1)]


def stage(world: World) -> Plot:
    if world.height is None:
        return Plot(
            *state_axes(world),
            [*landmarks(world, filled=True), Label(0.95, 0.995, tr("goal"), "good")],
            equal=True,
        )
    left, right = world.box[0] - 0.08, world.box[1] + 0.15
    p = np.linspace(left, right, 90)
    road = xy(p, world.height(p))
    bottom, top = road[:, 1].min() - 0.12, road[:, 1].max() + 0.3
    foot = np.array([world.goal, float(world.height(np.array(world.goal)))])
    marks: list[Mark] = [
        Area(np.vstack([road, [(right, bottom), (left, bottom)]]), "good", 0.18),
        Line(road, "ink", 2.5),
        Line(foot + xy(0, [0, 0.22]), "ink", 2),
        Area(foot + xy([0, 0.12, 0], [0.22, 0.18, 0.13]), "good", 1),
    ]
    return Plot(Axis(tr(world.names[0]), left, right), Axis(tr("height"), bottom, top), marks, equal=True)


def actor(world: World, path: Floats, action: float | None, colour: Colour) -> list[Mark]:
    """The car or the walker at the end of a path, with the push that it is giving."""
    if world.height is None:
        move = np.array(MOVES[int(action)]) if action is not None else np.zeros(2)
        return [
            Line(path, colour, 2.5),
            Points(path[-1:], colour, size=14),
            Arrows(path[-1:], path[-1:] + 1.5 * move),
        ]
    p = float(np.clip(path[-1, 0], world.box[0] - 0.05, world.box[1] + 0.1))
    behind, height, ahead = world.height(p + np.array([-0.05, 0, 0.05]))
    along = np.array([0.1, ahead - behind]) / np.hypot(0.1, ahead - behind)

    def placed(shape: Floats) -> Floats:
        return np.asarray((p, height) + CAR_SIZE * shape @ np.array([along, (-along[1], along[0])]))

    push = 0.0 if action is None else 2 * action / world.actions[-1]
    arrow = Arrows(placed(xy(0, 1.7)), placed(xy(push, 1.7)), colour, 3)
    return [Area(placed(_BODY), colour, 1), *(Area(placed(wheel), "ink", 1) for wheel in _WHEELS), arrow]


def outcome_text(rollout: Rollout) -> str:
    steps = len(rollout.actions)
    if rollout.outcome == SUCCESS:
        text = trn("goal in {n} step", "goal in {n} steps", steps)
        return text if rollout.cost == steps else text + ", " + tr("cost {cost}", cost=f"{rollout.cost:.0f}")
    if rollout.outcome == FAILURE:
        return trn("failed after {n} step", "failed after {n} steps", steps)
    if rollout.outcome == TIME_OUT:
        return trn("timed out after {n} step", "timed out after {n} steps", steps)
    return trn("{n} step", "{n} steps", steps)


def film(world: World, rollouts: Sequence[Rollout], take: object) -> Film:
    """Rollouts side by side. A long, aimless one is hurried, so that a newer policy gets its turn."""
    longest = max(len(rollout.actions) for rollout in rollouts)
    moving = max(1, round(FILM_RATE * min(longest * world.seconds_a_step, 3.5)))

    def marks_at(frame: int) -> list[Mark]:
        marks = []
        for index, rollout in reversed(list(enumerate(rollouts))):
            step, share = divmod(longest * min(frame / moving, 1), 1)
            path, action = rollout.states[: int(step) + 1], None
            if step < len(rollout.actions):
                path = np.vstack([path, path[-1] + share * (rollout.states[int(step) + 1] - path[-1])])
                action = rollout.actions[int(step)]
            marks += actor(world, path, action, index)
        return marks

    identity = take, *(rollout.states.tobytes() for rollout in rollouts)
    return Film(moving + FILM_RATE // 3, marks_at, 1 / FILM_RATE, identity)
