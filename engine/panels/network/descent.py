"""Views of one unit on its exact loss surface."""

from dataclasses import replace
from functools import lru_cache, partial
from weakref import ref

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import Box, snapped, xy
from engine.core.numerals import nice_ceiling, show
from engine.core.text import tr
from engine.experiment.scenario import Scene
from engine.figures.change import Change
from engine.figures.charts import axes, curves, relief, series
from engine.figures.kinds import Arrows, Colour, Handles, Line, Mark, Plot, Points, Prose, Verdict
from engine.figures.typeset import stages, subscripted
from engine.learners.network.one_unit import Descender
from engine.learners.network.pencil import Working, with_ones
from engine.learners.network.units import UNIT_RANGES, level_of
from engine.panels.network import diagnosis, maps
from engine.panels.network.arithmetic import Arithmetic, Phase
from engine.panels.network.surface import FINEST_SIDE, chosen_frame
from engine.panels.network.view_state import NetViewState
from engine.runs.history import evenly
from engine.runs.run import Frame, Run

DescentScene = Scene[Descender, NetViewState]
STEPS_TRACED, SIDE = 400, 64
COLOURS: tuple[Colour, ...] = "ink", 1, 2, 3, 6


def _names(learner: Descender) -> list[str]:
    return [tr("bias"), "w"] if learner.settings.learn_bias else ["w1", "w2"]


@lru_cache(512)
def _within(run: "ref[Run]", epoch: int) -> Floats:
    """The weights after each of an epoch's steps."""
    alive = run()
    assert alive
    learner, origin = alive.learner_after(epoch - 1), alive.state_at(epoch - 1)
    assert isinstance(learner, Descender)
    return np.array(
        [
            learner.partway(origin, epoch, step + 1)[learner.free]
            for step in range(learner.steps(origin, epoch))
        ]
    )


def _path(frame: Frame[Descender]) -> Floats:
    """Step by step at first, and then epoch by epoch."""
    learner, history = frame.learner, frame.history
    columns = [1 + len(learner.metrics) + learner.watched.index(place) for place in learner.free]
    steps = learner.steps(frame.state, 1)
    traced = min(frame.position.epoch, STEPS_TRACED // steps) if steps > 1 else 0
    early = [
        _within(ref(frame.run), epoch)[: frame.step if epoch == frame.position.epoch else None]
        for epoch in range(1, traced + 1)
    ]
    return np.vstack(
        [
            history[:1, columns],
            *early,
            evenly(history[1 + traced :], 1000)[:, columns],
            frame.state[learner.free],
        ]
    )


@lru_cache(1)  # the surface's arrow and the formulas both ask
def _next_step(frame: Frame[Descender]) -> Working:
    epoch, step, _unrevealed = frame.position
    return (
        frame.learner.working(frame.origin, epoch, step + 1)
        if step
        else frame.learner.working(frame.state, epoch + 1, 1)
    )


@lru_cache(2)
def _landscape(learner: Descender) -> tuple[Box, list[Mark]]:
    start, (x, t) = learner.start(), learner.probed
    best = (
        np.linalg.lstsq(with_ones(x), t, rcond=None)[0]
        if learner.data.output == "linear"
        else np.array([5.0])
    )
    reach = nice_ceiling(
        max(3, 1.5 * np.abs(best).max(), np.abs(start[learner.free]).max()), (1, 1.5, 2, 3, 4, 5, 6, 8)
    )
    box, origin, directions = (-reach, reach, -reach, reach), start.copy(), np.zeros((2, learner.net.size))
    origin[learner.free], directions[[0, 1], learner.free] = 0, 1
    finest = None if len(x) <= 50 else FINEST_SIDE
    return box, relief(partial(learner.losses, origin, directions), box, SIDE, finest)


def surface(scene: DescentScene) -> Plot:
    learner, races = scene.learner, len(scene.frames) > 1
    box, ground = _landscape(learner)
    alike = (
        ghost
        for ghost in scene.pinned
        if ghost.learner.table is learner.table and _names(ghost.learner) == _names(learner)
    )
    marks = [*ground, *(Line(_path(ghost), "muted", 1.5, dashed=True) for ghost in alike)]
    for frame, colour in zip(scene.frames, COLOURS, strict=False):
        path = _path(frame)
        marks += [
            Line(path, colour, 2, name=frame.learner.label),
            Points(path[: 0 if races else 60], colour, size=5),
        ]
        marks.append(Points(path[-1:], colour if races else "accent", size=12))
    here, start = path[-1], path[:1]
    if not races and learner.settings.rate and np.abs(here).max() < box[1]:
        working = _next_step(scene.frame)
        downhill = -learner.gradient(scene.frame.state)[learner.free]
        pointed = here + 0.3 * box[1] * downhill / max(float(np.hypot(*downhill)), 1e-4)
        marks += [
            Arrows(here[None], pointed[None], "bad", 2.5),
            Arrows(here[None], working.after[learner.free][None], "accent", 3.5),
        ]
        marks += [
            Line(start[:0], "bad", name=tr("downhill")),
            Line(start[:0], "accent", 3.5, name=tr("next step")),
        ]

    def begin_at(x: float, y: float) -> Change:
        held = learner.net.block(learner.start(), 0)[0, :-2].tolist()
        return Change({"weights": [[[*held, *(snapped(value, box[1]) for value in (x, y))]]]})

    return Plot(
        *axes(box, _names(learner)),
        [*marks, Points(start, "ink", size=13, hollow=True)],
        equal=True,
        handles=[Handles(start, lambda _index, x, y: begin_at(x, y))],
        click=begin_at,
        note=tr("Click anywhere to start there."),
    )


def fit(scene: DescentScene) -> Plot:
    plot = maps.regions(scene)
    if len(scene.frames) == 1 or scene.learner.data.inputs > 1:
        return plot
    x = maps.along(maps.lens_of(scene))
    lines = (
        Line(xy(x[:, 0], frame.learner.fitted(frame.state, x)[:, 0]), colour)
        for frame, colour in zip(scene.frames, COLOURS, strict=False)
    )
    return replace(plot, marks=[*plot.marks[:-1], *lines])


def step(scene: DescentScene) -> Prose:
    frame, controls = chosen_frame(scene)
    learner = frame.learner
    if not learner.settings.rate:
        return Prose(tr("The learning rate is 0, so nothing moves."))
    working = _next_step(frame)
    rule, numbers = Arithmetic(learner, working, scene.view.digits).of(Phase("update", 0))
    return Prose(stages([(tr("The next step"), rule, numbers)]), controls=controls)


def loss(scene: DescentScene) -> Plot:
    lines = [Line(series(frame, 0), index) for index, frame in enumerate(scene.frames)]
    if len(lines) > 1:
        lines = [replace(line, colour=colour) for line, colour in zip(lines, COLOURS, strict=False)]
    return curves(lines, tr("epoch"), tr("loss"), log=scene.view.log_toggle())


def caption(scene: DescentScene) -> str:
    if len(scene.frames) > 1:
        return ",   ".join(
            f"{frame.learner.label} η = {show(frame.learner.settings.rate)}" for frame in scene.frames
        )
    learner, state = scene.learner, scene.frame.state
    names, gradient = map(subscripted, _names(learner)), learner.gradient(state)
    parts = (
        f"{name} = {show(state[at], 4)},  ∂E/∂{name} = {show(round(gradient[at], 12), 4)}"
        for name, at in zip(names, learner.free, strict=True)
    )
    return f"E = {show(scene.frame.metrics['loss'], 4)}\n{';     '.join(parts)}"


def _is_confidently_wrong(frame: Frame[Descender]) -> bool:
    learner, (x, t) = frame.learner, frame.learner.probed
    if learner.data.output not in UNIT_RANGES or learner.settings.loss == "cross-entropy":
        return False
    y, wanted = (level_of(each, learner.data.output) for each in (learner.net.values(frame.state, x), t))
    return bool(((np.abs(y) > 0.9) & (np.abs(y - wanted) > 0.5)).any())


def cause(scene: DescentScene, index: int) -> str:
    """One unit that stalls is not in a hollow, but on flat ground."""
    frame, found = scene.frames[index], diagnosis.cause(scene, index)
    learner = frame.learner
    is_off = learner.data.output == "relu" and not learner.net.values(frame.state, learner.probed.x).any()
    if is_off and found != "good":
        return "dead-units"
    return "vanishing-gradient" if found == "local-minimum" and _is_confidently_wrong(frame) else found


def verdict(scene: DescentScene) -> Verdict:
    if len(scene.frames) == 1 or not scene.frame.position.epoch:
        losses = scene.frame.curve(0)[-3:, 1]
        if (
            scene.learner.settings.optimiser == "descent"  # the others may climb for a while, and come back
            and len(losses) == 3
            and (np.diff(losses) > 0.01 * losses[:-1]).all()
            and losses[-1] > scene.frame.history[0, 1]
        ):
            return Verdict(
                tr("Each step overshoots by more than it gains, so the path climbs out. Lower the rate."),
                "bad",
            )
        if cause(scene, 0) == "dead-units":
            return Verdict(tr("The ReLU is off on every row, so there is no slope. Start elsewhere."), "bad")
        if cause(scene, 0) == "vanishing-gradient":
            return Verdict(
                tr("On a plateau: the sigmoid is flat where it is wrong. Try cross-entropy."), "bad"
            )
        return replace(diagnosis.verdict(scene), proof="")
    ranked = sorted(scene.frames, key=lambda frame: frame.metrics["loss"])
    standings = (
        f"{frame.learner.label} {tr('diverged') if frame.diverged else show(frame.metrics['loss'])}"
        for frame in ranked
    )
    return Verdict(f"{tr('Loss')}:  {',  '.join(standings)}", "accent")
