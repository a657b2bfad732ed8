"""The map, with the table's numbers in its cells, the policy's arrows and the agent."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import xy
from engine.core.numerals import FINE_STEPS, nice_ceiling
from engine.core.text import tr
from engine.figures.kinds import (
    Area,
    Arrows,
    Axis,
    Button,
    Colour,
    Figure,
    Film,
    Heat,
    Line,
    Mark,
    Plot,
    Points,
    Prose,
    Scale,
    Texts,
)
from engine.learners.grid.learner import GridLearner, Walking
from engine.learners.grid.rules import ACTION, ACTIONS, CELL, WENT
from engine.learners.grid.world import GridWorld, greedy
from engine.panels.grid.editing import drivable, paintable
from engine.panels.grid.shown import GridScene, cell_number, update_of
from engine.runs.run import Frame

HEADINGS = np.array([(0, 1), (0, -1), (-1, 0), (1, 0)], float)
Q_PLACES = np.array([(0, 0.38), (0, -0.38), (-0.26, 0.15), (0.26, -0.15)])  # staggered, so that each has room
SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5)])
SECONDS_A_MOVE, LONGEST_TRAIL = 0.25, 300


def _reach(grid: GridWorld, values: Floats) -> float:
    return nice_ceiling(float(np.abs(values[grid.free]).max()), FINE_STEPS)


def _scenery(grid: GridWorld, values: Floats, reach: float) -> list[Mark]:
    box, (width, height) = (0.5, grid.width + 0.5, 0.5, grid.height + 0.5), (grid.width, grid.height)
    shades = np.zeros(len(values))
    shades[grid.free] = values[grid.free]
    scale = Scale(-reach, reach, tr("value"))
    marks: list[Mark] = [Heat(shades.reshape(height, width)[::-1], box, scale, smooth=False)]
    places = grid.places(range(len(grid.cells)))
    for (_row, cell), run in groupby(range(len(places)), lambda at: (at // width, grid.cells[at])):
        if cell not in ".S":  # a run of alike cells is one shape
            first, *rest = run
            colour = "muted" if cell == "#" else "good" if grid.numbers[first] > 0 else "bad"
            corners = places[first] + SQUARE + (SQUARE > 0) * (len(rest), 0)
            marks.append(Area(corners, colour, 0.8 if cell == "#" else 0.55 if cell[0] == "C" else 0.3))
    edges = [[(x + 0.5, 0.5), (x + 0.5, box[3])] for x in range(width + 1)]
    edges += [[(0.5, y + 0.5), (box[1], y + 0.5)] for y in range(height + 1)]
    paying = np.flatnonzero(grid.model.is_exit | grid.is_cliff)
    texts = [grid.cells[at].removeprefix("C").replace("-", "−") for at in paying]
    marks += [
        Line(np.reshape(edges, (-1, 2)), "muted", 1, opacity=0.5, pairs=True),
        Texts(places[paying], texts, (0.8, 0.45)),
    ]
    if grid.start is not None:
        marks.append(Texts(places[[grid.start]] - (0.36, 0.35), ["S"], (0.6, 0.26), "accent"))
    return marks


def _table(
    grid: GridWorld, values: Floats, q: Floats, shows_q: bool, asked: tuple[int, int] | None
) -> list[Mark]:
    """The `asked` cell and action stand as a question mark."""
    places, free, best = grid.places(grid.free), grid.free.tolist(), greedy(q[grid.free])
    cells, actions = np.nonzero(best & ~best.all(axis=1, keepdims=True))
    middles = places[cells] - (0, 0 if shows_q else 0.17)
    lone = (best.sum(axis=1) == 1)[cells, None] * HEADINGS[actions]
    length = 0.1 if shows_q else 0.2
    arrows = Arrows(
        middles - length * lone * 0.8,
        middles + length * HEADINGS[actions],
        "ink",
        2 if len(free) < 100 else 1,
    )
    if not shows_q:
        texts = ["?" if asked and asked[0] == cell else cell_number(values[cell]) for cell in free]
        return [arrows, Texts(places + np.array([0, 0.24]), texts, (0.8, 0.34))]
    texts = [
        "?" if asked == (cell, action) else cell_number(q[cell, action])
        for cell in free
        for action in range(ACTIONS)
    ]
    spots = (places[:, None] + Q_PLACES).reshape(-1, 2)
    return [arrows, Texts(spots, texts, (0.46, 0.19))]


def greedy_walk(learner: GridLearner, state: Floats) -> list[int]:
    """From the start with no slip, until it leaves or comes round again."""
    grid, q = learner.grid, learner.q(state)
    path = [int(grid.free[-1]) if grid.start is None else grid.start]
    while not grid.model.is_exit[path[-1]] and path[-1] not in path[:-1]:
        path.append(int(grid.model.leads[path[-1], q[path[-1]].argmax()]))
    return path


def _agent(place: Floats, colour: Colour, grid: GridWorld) -> Points:
    return Points(place, colour, size=min(22, 10 + 90 / max(grid.width, grid.height)))


def _learner_marks(scene: GridScene, frame: Frame[GridLearner], shows_q: bool, colour: Colour) -> list[Mark]:
    learner, grid, update = frame.learner, frame.learner.grid, update_of(frame)
    state, asked = frame.state, None
    if update and frame.position.unrevealed:
        state, asked = (
            update.before,
            (update.cell, -1 if update.moves is None else int(update.moves[-1, ACTION])),
        )
    values, path = learner.values(state), greedy_walk(learner, state)
    marks = _scenery(
        grid, values, max(_reach(grid, each.learner.values(each.state)) for each in scene.frames)
    )
    is_stepped = bool(frame.position.step or asked or learner.last_epoch)
    if (
        grid.start is not None
        and grid.model.is_exit[path[-1]]
        and isinstance(learner, Walking)
        and not is_stepped
    ):
        marks.append(Line(grid.places(path), colour, 9, opacity=0.3))
    if update and (is_stepped or (update.moves is None and frame.stop != "converged")):
        marks.append(Line(grid.places(update.cell) + 0.95 * SQUARE, "accent", 3))
    marks += _table(grid, values, learner.q(state), shows_q, asked)
    if update and update.moves is not None and is_stepped:
        moves = update.moves[-LONGEST_TRAIL:]
        trail = grid.places([*moves[:, CELL], grid.model.leads[update.cell, moves[-1, WENT]]])
        marks += [
            Line(trail, colour, 3, opacity=0.35),
            _agent(trail[-1:] + np.array([0.33, 0.33]), colour, grid),
        ]
    elif isinstance(learner, Walking) and not update:
        marks.append(_agent(grid.places(path[0]), colour, grid))
    return marks


def _lifted(mark: Mark, by: float) -> Mark:
    if isinstance(mark, Heat):
        return replace(mark, box=(*mark.box[:2], mark.box[2] + by, mark.box[3] + by))
    places = {
        name: part + np.array([0, by])
        for name, part in vars(mark).items()
        if name in ("points", "corners", "tails", "heads")
    }
    return replace(mark, **places)


def _plot(grid: GridWorld, boards: Sequence[Sequence[Mark]], titles: Sequence[str] = ()) -> Plot:
    """Several stand above one another, each under its title."""
    pitch, marks = grid.height + 1, list[Mark]()
    for level, board in enumerate(reversed(boards)):
        title = (
            [Texts(xy(grid.width / 2 + 0.5, pitch), [titles[-1 - level]], (grid.width, 0.6))]
            if titles
            else []
        )
        marks += [_lifted(mark, level * pitch) for mark in (*board, *title)]
    x = Axis("x", 0.5, grid.width + 0.5, whole=True)
    y = Axis("" if titles else "y", 0.5, pitch * len(boards) + (0.5 if titles else -0.5), whole=True)
    return Plot(x, y, marks, equal=True)


def _film(scene: GridScene) -> Film:
    grid, walks = scene.learner.grid, [greedy_walk(frame.learner, frame.state) for frame in scene.frames]

    def marks_at(move: int) -> list[Mark]:
        places = (grid.places(walk[min(move, len(walk) - 1)]) for walk in reversed(walks))
        return [
            _lifted(_agent(place, "accent", grid), level * (grid.height + 1))
            for level, place in enumerate(places)
        ]

    return Film(max(map(len, walks)) - 1, marks_at, SECONDS_A_MOVE, scene.view.walk)


def board(scene: GridScene) -> Plot:
    view, grid, here, races = scene.view, scene.learner.grid, scene.frame.position, len(scene.frames) > 1
    walks = isinstance(scene.learner, Walking)
    numbers = view.choice(
        tr("Numbers shown"),
        {"values": "V", "q": "Q"},
        view.numbers,
        lambda view, numbers: replace(view, numbers=numbers),
        default="q" if walks and max(grid.width, grid.height) <= 6 else "values",
    )
    boards = [
        _learner_marks(scene, frame, numbers.value == "q", index if races else "accent")
        for index, frame in enumerate(scene.frames)
    ]
    walk = Button(
        tr("Let the policy walk"),
        lambda _row: view.asking(
            lambda view: replace(view, walk=(here, view.walk[1] + 1 if view.walk else 0))
        ),
        "walk",
    )
    plot = replace(
        _plot(grid, boards, [frame.learner.label for frame in scene.frames] if races else ()),
        controls=[numbers, walk],
        film=_film(scene) if view.walk and view.walk[0] == here else None,
        note=tr("Zoom in with the wheel to read the numbers.") if max(grid.width, grid.height) > 14 else "",
    )
    return paintable(drivable(plot, scene) if walks and not races else plot, scene)


def exact_values(learner: GridLearner) -> Floats:
    evaluates = learner.settings.method == "policy-evaluation"
    return learner.grid.random_values if evaluates else learner.grid.best_values


def solution(scene: GridScene) -> Figure:
    grid, values = scene.learner.grid, scene.jobs.later(exact_values, scene.learner)
    if values is None:
        return Prose(tr("Working…"))
    marks = [
        *_scenery(grid, values, _reach(grid, values)),
        *_table(grid, values, grid.action_values(values).round(8), False, None),
    ]
    return _plot(grid, [marks])
