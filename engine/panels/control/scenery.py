"""How the worlds look: the road and its car, or the square and its puddles."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import grid, xy
from engine.core.text import tr, trn
from engine.figures.charts import axes, sampled
from engine.figures.kinds import Area, Arrows, Axis, Colour, Film, Label, Line, Mark, Plot, Points, Scale
from engine.learners.control.dynamics import FAILURE, MOVES, PUDDLE_RADIUS, SUCCESS, TIME_OUT, State
from engine.learners.control.worlds import Car, Rollout, Walker, World

FILM_RATE, MAP_SIDE, ARROWS = 30, 72, 13
_BODY = np.array(
    [(-1, 0.3), (1, 0.3), (1, 0.7), (0.5, 0.8), (0.25, 1.2), (-0.6, 1.2), (-0.8, 0.8), (-1, 0.75)]
)
_TURN = np.linspace(0, 2 * np.pi, 14)
_WHEELS = [xy(at + 0.27 * np.cos(_TURN), 0.27 + 0.27 * np.sin(_TURN)) for at in (-0.55, 0.55)]
CAR_SIZE, ROAD_ASPECT, SKY, EARTH = 0.11, 1.05, 0.4, 0.14


def state_axes(world: World) -> tuple[Axis, Axis]:
    return axes(world.box, [tr(name) for name in world.names])


def _puddle(left: float, right: float, bottom: float, top: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 49)[:-1] + np.pi / 48
    cos, sin = np.cos(angles), np.sin(angles)
    return xy(
        np.where(cos > 0, right, left) + PUDDLE_RADIUS * cos,
        np.where(sin > 0, top, bottom) + PUDDLE_RADIUS * sin,
    )


class Scenery(ABC):
    cost_range: float  # of the value map's colours

    @abstractmethod
    def landmarks(self, *, filled: bool = False) -> list[Mark]:
        """The goal and any puddles, in state space."""

    @abstractmethod
    def backdrop(self) -> Plot: ...

    @abstractmethod
    def actor(self, path: Floats, action: float | None, colour: Colour) -> list[Mark]:
        """The car or the walker at the end of a path, with the push that it is giving."""

    @abstractmethod
    def route(self, path: Floats, name: str) -> list[Mark]:
        """A path to compare with, if the backdrop can show one."""

    @abstractmethod
    def state_at(self, x: float, y: float) -> State:
        """Of a click on the backdrop."""

    @abstractmethod
    def policy(self, actions_at: Callable[[Floats], Floats]) -> tuple[list[Mark], Scale | None]: ...


class Road(Scenery):
    cost_range = 120

    def __init__(self, car: Car) -> None:
        self._car, left, right = car, car.box[0] - 0.08, car.box[1] + 0.15
        positions = np.linspace(left, right, 90)
        self._road = xy(positions, car.height(positions))
        # Heights are drawn this many times as large, so that the hill fills the picture.
        self._stretch = float(((right - left) / ROAD_ASPECT - SKY - EARTH) / np.ptp(self._road[:, 1]))

    def landmarks(self, *, filled: bool = False) -> list[Mark]:
        return [Line(xy(self._car.goal, self._car.box[2:]), "good", 4)]

    def backdrop(self) -> Plot:
        car, road, stretch = self._car, self._road, self._stretch
        left, right = road[[0, -1], 0]
        bottom, top = road[:, 1].min() - EARTH / stretch, road[:, 1].max() + SKY / stretch
        foot = np.array([car.goal, float(car.height(np.array(car.goal)))])
        marks: list[Mark] = [
            Area(np.vstack([road, [(right, bottom), (left, bottom)]]), "good", 0.18),
            Line(road, "ink", 2.5),
            Line(foot + xy(0, [0, 0.3]) / (1, stretch), "ink", 2),
            Area(foot + xy([0, 0.14, 0], [0.3, 0.24, 0.18]) / (1, stretch), "good", 1),
        ]
        return Plot(
            Axis(tr(car.names[0]), left, right),
            Axis(tr("height"), bottom, top),
            marks,
            equal=True,
            stretch=stretch,
        )

    def actor(self, path: Floats, action: float | None, colour: Colour) -> list[Mark]:
        car = self._car
        position = float(np.clip(path[-1, 0], car.box[0] - 0.05, car.box[1] + 0.1))
        behind, height, ahead = car.height(position + np.array([-0.05, 0, 0.05]))
        rise = (ahead - behind) * self._stretch
        along = np.array([0.1, rise]) / np.hypot(0.1, rise)

        def placed(shape: Floats) -> Floats:
            turned = CAR_SIZE * shape @ np.array([along, (-along[1], along[0])])
            return np.asarray((position, height) + turned / (1, self._stretch))

        push = 0.0 if action is None else 2 * action / car.actions[-1]
        arrow = Arrows(placed(xy(0, 1.7)), placed(xy(push, 1.7)), colour, 3)
        return [Area(placed(_BODY), colour, 1), *(Area(placed(wheel), "ink", 1) for wheel in _WHEELS), arrow]

    def route(self, path: Floats, name: str) -> list[Mark]:
        return []

    def state_at(self, x: float, y: float) -> State:
        return x, 0.0

    def policy(self, actions_at: Callable[[Floats], Floats]) -> tuple[list[Mark], Scale]:
        box, scale = self._car.box, Scale(self._car.actions[0], self._car.actions[-1], tr("force"))
        return [sampled(actions_at, box, scale, MAP_SIDE, smooth=False)], scale


class Square(Scenery):
    cost_range = 80

    def __init__(self, walker: Walker) -> None:
        self._walker = walker

    def landmarks(self, *, filled: bool = False) -> list[Mark]:
        marks: list[Mark] = [
            Area(outline, "high", 0.35) if filled else Line(np.vstack([outline, outline[:1]]), "chalk", 1)
            for outline in (_puddle(*segment) for segment in self._walker.puddles)
        ]
        edge = self._walker.goal
        return [*marks, Area(xy([edge, 1, 1, edge], [edge, edge, 1, 1]), "good", 1)]

    def backdrop(self) -> Plot:
        marks = [*self.landmarks(filled=True), Label(0.95, 0.995, tr("goal"), "good")]
        return Plot(*state_axes(self._walker), marks, equal=True)

    def actor(self, path: Floats, action: float | None, colour: Colour) -> list[Mark]:
        move, here = np.array(MOVES[int(action)]) if action is not None else np.zeros(2), path[-1:]
        return [Line(path, colour, 2.5), Points(here, colour, size=14), Arrows(here, here + 1.5 * move)]

    def route(self, path: Floats, name: str) -> list[Mark]:
        return [Line(path, "muted", dashed=True, name=name)]

    def state_at(self, x: float, y: float) -> State:
        return x, y

    def policy(self, actions_at: Callable[[Floats], Floats]) -> tuple[list[Mark], None]:
        states = grid(self._walker.box, ARROWS)
        half = np.array(MOVES)[actions_at(states).astype(int)] / 2
        return [*self.landmarks(filled=True), Arrows(states - half, states + half, "muted", 1.2)], None


def scenery_of(world: World) -> Scenery:
    if isinstance(world, Car):
        return Road(world)
    assert isinstance(world, Walker)
    return Square(world)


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
            marks += scenery_of(world).actor(path, action, index)
        return marks

    identity = take, *(rollout.states.tobytes() for rollout in rollouts)
    return Film(moving + FILM_RATE // 3, marks_at, 1 / FILM_RATE, identity)
