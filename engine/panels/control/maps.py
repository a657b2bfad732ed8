"""State space: the value map, the policy, the true values, and what the value function is made of."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import grid, xy
from engine.core.text import tr
from engine.figures.charts import sampled
from engine.figures.kinds import (
    Area,
    Colour,
    Figure,
    Gallery,
    Heat,
    Line,
    Mark,
    Plot,
    Points,
    Prose,
    Scale,
    Tile,
)
from engine.learners.control import reference
from engine.learners.control.learner import AgentLearner
from engine.learners.control.worlds import UNIT_SQUARE
from engine.panels.control.scenery import MAP_SIDE, scenery_of, state_axes
from engine.panels.control.view_state import AgentScene
from engine.panels.control.world_view import best_path, episode, rollouts, shows_episode, start_at, start_of
from engine.panels.network import unit_views
from engine.panels.network.diagram import map_diagram
from engine.panels.network.lens import Lens
from engine.runs.run import Frame


def lens_of(frame: Frame[AgentLearner]) -> Lens:
    world = frame.learner.world
    names = [tr(name) for name in world.names]
    return Lens(
        frame.learner.net, frame.state, world.box, names, world.scaling, world.scaling.inward, np.zeros(2)
    )


def value_scale(learner: AgentLearner) -> Scale:
    """A world with a reward shows values; the others show the cost still to pay."""
    if learner.world.goal_reward:
        return Scale(0, learner.world.goal_reward, tr("value"), diverging=False)
    label = tr("discounted cost") if learner.settings.discount < 1 else tr("cost to go")
    return Scale(0, scenery_of(learner.world).cost_range, label, diverging=False)


def _state_plot(scene: AgentScene, marks: list[Mark], scale: Scale | None, note: str = "") -> Plot:
    world = scene.learner.world
    return Plot(
        *state_axes(world), marks, world.box == UNIT_SQUARE, scale, click=partial(start_at, scene), note=note
    )


def _learnt(frame: Frame[AgentLearner], states: Floats) -> Floats:
    return frame.learner.policy(frame.state, states)[0] / (frame.learner.world.reward_per_cost or 1)


def _paths(scene: AgentScene, best_colour: Colour = "chalk") -> list[list[Mark]]:
    best = None if shows_episode(scene) else best_path(scene)
    behind: list[Mark] = [Line(best.states, best_colour, 1.5, dashed=True)] if best else []
    return [
        [
            *behind,
            Line(path.states, "ink", 4.5),
            Line(path.states, "paper", 2),
            Points(path.states[:1], "ink", size=13),
            Points(path.states[:1], "paper", size=7),
        ]
        for path in rollouts(scene)
    ]


def _learnt_map(frame: Frame[AgentLearner], scale: Scale) -> Heat:
    tiled = bool(frame.learner.tilings)
    side = MAP_SIDE if tiled else lens_of(frame).side(MAP_SIDE)
    return sampled(partial(_learnt, frame), frame.learner.world.box, scale, side, smooth=not tiled)


def value_map(scene: AgentScene) -> Figure:
    world, scale = scene.learner.world, value_scale(scene.learner)
    layers = [
        [
            _learnt_map(frame, scale),
            *scenery_of(world).landmarks(),
            *paths,
        ]
        for frame, paths in zip(scene.frames, _paths(scene), strict=False)
    ]
    note = tr("Click a state to start there. Dashed: the best path.")
    if len(layers) == 1:
        return _state_plot(scene, layers[0], scale, note)
    tiles = [Tile(frame.learner.label, marks) for frame, marks in zip(scene.frames, layers, strict=True)]
    return Gallery(tiles, *state_axes(world), scale, lambda _tile, x, y: start_at(scene, x, y), note=note)


def policy_map(scene: AgentScene) -> Plot:
    frame = scene.frame
    marks, scale = scenery_of(frame.learner.world).policy(
        lambda states: frame.learner.policy(frame.state, states)[1]
    )
    return _state_plot(scene, [*marks, *_paths(scene, "ink")[0]], scale)


def true_values(scene: AgentScene) -> Figure:
    learner, world, scale = scene.learner, scene.learner.world, value_scale(scene.learner)
    # Without discounting, a reward that comes late is as good as one that comes soon.
    discount = min(learner.settings.discount, 0.999 if world.goal_reward else 1)
    solution = scene.jobs.later(reference.solve, world, discount, world.noisy)
    if solution is None:
        return Prose(tr("Computing the reference solution…"))

    def truth(states: Floats) -> Floats:
        costs = solution.costs(states)
        # n steps cost (1 − γⁿ)/(1 − γ), and are worth the reward × γⁿ⁻¹
        return world.goal_reward * (1 - (1 - discount) * costs) / discount if world.goal_reward else costs

    true = sampled(truth, world.box, scale, MAP_SIDE)
    gap = float(np.abs(_learnt(scene.frame, grid(world.box, MAP_SIDE)) - true.values.ravel()).mean())
    note = tr("By dynamic programming. The agent's map is off by {gap} on average.", gap=f"{gap:.2g}")
    return _state_plot(scene, [true, *scenery_of(world).landmarks(), *_paths(scene)[0]], scale, note)


def _tilings(scene: AgentScene) -> Plot:
    learner, world, count = scene.learner, scene.learner.world, scene.learner.tilings
    across, size = learner.settings.grid - (count > 1), world.high - world.low
    edges = world.low + np.arange(learner.settings.grid + 1)[:, None] / across * size
    upright = xy(edges[:, 0].repeat(2), np.tile(world.box[2:], len(edges)))
    level = xy(np.tile(world.box[:2], len(edges)), edges[:, 1].repeat(2))
    marks: list[Mark] = [Line(np.vstack([upright, level]), "faint", 1, pairs=True)]
    start = episode(scene.frame).states[-2] if shows_episode(scene) else np.array(start_of(scene))
    for tiling, tile in enumerate(learner.active_tiles(scene.frame.state, start)):
        row, column = divmod(int(tile) % learner.settings.grid**2, learner.settings.grid)
        corner = (column, row) - np.array([tiling, 3 * tiling % count]) / count
        outline = world.low + (corner + xy([0, 1, 1, 0, 0], [0, 0, 1, 1, 0])) / across * size
        marks += [Area(outline, "high", 0.1), Line(outline, "high", 1)]
    note = tr("The first of {count} tilings, and each one's tile at the dot.", count=count)
    return _state_plot(
        scene,
        [*marks, Points(start[None], size=7)],
        None,
        note if count > 1 else tr("Each cell has values of its own."),
    )


def features(scene: AgentScene) -> Figure:
    if scene.learner.tilings:
        return _tilings(scene)
    return unit_views.centre_map(lens_of(scene.frame), scene.frame, scene.view)


def unit_maps(scene: AgentScene) -> Figure:
    return unit_views.unit_maps(lens_of(scene.frame), scene.view)


def network(scene: AgentScene) -> Figure:
    learner, lens = scene.learner, lens_of(scene.frame)
    if learner.tilings:
        return Prose(tr("Tiles are looked up, not wired: their grids have a tab of their own."))
    signs = learner.world.arrows
    if learner.has_actor:
        outputs = ["V", tr("force")] if learner.continuous else ["V", *signs]
    else:
        outputs = [f"Q {sign}" for sign in signs]
    return map_diagram(lens, learner.settings, scene.view, lens.names, outputs)


def of_one_agent(draw: Callable[[AgentScene], Figure]) -> Callable[[AgentScene], Figure]:
    """In a race, a view of the first agent alone says so."""

    def named(scene: AgentScene) -> Figure:
        figure, whose = draw(scene), tr("{model} only.", model=scene.learner.label)
        return replace(figure, note=f"{whose} {figure.note}".strip()) if len(scene.frames) > 1 else figure

    return named
