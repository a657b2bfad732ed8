"""The loss over a plane of weights, with the run's path on it."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.core.numerals import FINE_STEPS, nice_ceiling
from engine.core.text import N_, language, tr
from engine.experiment.scenario import L, Panel, Scene
from engine.figures.change import Change
from engine.figures.charts import axes, relief
from engine.figures.kinds import Button, Control, Diagram, Figure, Line, Part, Plot, Points, Prose
from engine.learners.network.net import Net
from engine.panels.network.arithmetic import weight_name
from engine.panels.network.view_state import NetScene, NetViewState
from engine.runs.run import Frame, Position, Run

COARSE_SIDE, FINEST_SIDE = 21, 120
COARSE_WORK, FINE_WORK = 2 * 10**8, 4 * 10**9  # multiplications


def landmarks(last: int) -> list[int]:
    """Epochs ever further apart. They stay the same as a run grows, so that each is replayed only once."""
    found = [0]
    while (epoch := found[-1] + max(1, 1 << max(0, found[-1].bit_length() - 3))) < last:
        found.append(epoch)
    return [*found, last] if last else found


def chosen_frame(scene: Scene[L, NetViewState]) -> tuple[Frame[L], list[Control]]:
    labels = dict(enumerate(frame.learner.label for frame in scene.frames))
    choice = scene.view.choice(tr("Model"), labels, scene.view.run, lambda view, run: replace(view, run=run))
    return scene.frames[choice.value], [choice] if len(labels) > 1 else []


def valid_pair(net: Net, view: NetViewState) -> tuple[Part, Part]:
    """The picked weights, or the last unit's first two."""
    shapes, last = [block.shape for block in net.places()], len(net.layers) - 1

    def exists(layer: int, unit: int, index: int) -> bool:
        return 0 <= layer <= last and 0 <= unit < shapes[layer][0] and 0 <= index < shapes[layer][1]

    if view.picked and view.picked[0] != view.picked[1] and all(exists(*part) for part in view.picked):
        return view.picked
    first = int(shapes[last][1] > 2)
    return (last, 0, first), (last, 0, first + 1)


class Plane(NamedTuple):
    directions: Floats
    path: Floats  # along them; it ends at `centre`, where the run stands
    centre: Floats
    share: float  # of the movement


def plane_through(net: Net, states: Floats, pair: tuple[Part, Part] | None) -> Plane:
    places, directions = net.places(), np.zeros((2, net.size))
    own = np.concatenate([block.ravel() for block in places])
    moves = (states - states[-1])[:, : net.size]
    if pair:
        directions[[0, 1], [places[layer][unit, index] for layer, unit, index in pair]] = 1
    else:
        few = moves[:, own]  # far fewer rows than weights, so the small product has the same directions
        sizes, mixes = np.linalg.eigh(few @ few.T)
        spanning = np.vstack(
            [(mixes[:, ::-1].T @ few)[sizes[::-1] > 1e-18 * sizes[-1]][:2], np.eye(2, len(own))]
        )
        directions[:, own] = np.linalg.qr(spanning[:2].T)[0].T
        directions *= np.where(directions @ moves[0] > 0, -1, 1)[:, None]
    centre = directions @ states[-1, : net.size] if pair else np.zeros(2)
    along = moves @ directions.T
    return Plane(directions, centre + along, centre, float((along**2).sum() / max((moves**2).sum(), 1e-300)))


def _drawn(subject: tuple[Run, tuple[Part, Part] | None], position: Position, _language: str) -> Plot:
    (run, pair), frame = subject, subject[0].frame(position)
    learner, net = frame.learner, frame.learner.net
    states = np.array([*(run.state_at(epoch) for epoch in landmarks(frame.position.ended)), frame.state])
    plane = plane_through(net, states, pair)
    low, high = plane.path.min(axis=0), plane.path.max(axis=0)
    extent = float((high - low).max())
    reach = nice_ceiling(max(0.85 * extent, extent / 2 + (2.0 if pair else 1e-3)), FINE_STEPS)
    x, y = np.round((low + high) / 2 / (reach / 8)) * (reach / 8)
    box = (x - reach, x + reach, y - reach, y + reach)
    work = len(learner.probed.x) * (net.size + 10 * sum(net.widths))
    coarse, finest = (
        min(most, max(least, math.isqrt(budget // work)))
        for least, most, budget in ((7, COARSE_SIDE, COARSE_WORK), (21, FINEST_SIDE, FINE_WORK))
    )
    marks = [
        *relief(
            lambda points: learner.losses(frame.state, plane.directions, points - plane.centre),
            box,
            coarse,
            finest,
        ),
        Line(plane.path, "ink", 2.5),
        Points(plane.path[:1], "ink", size=12, hollow=True, name=tr("start")),
        Points(plane.path[-1:], "accent", size=12, name=tr("now")),
    ]
    names = (
        [weight_name(learner, *part) for part in pair] if pair else [tr("direction {n}", n=n) for n in (1, 2)]
    )
    notes = (
        [tr("This plane holds {share} of the movement.", share=f"{plane.share:.0%}")]
        if frame.position.epoch
        else []
    )
    notes += [tr("Click two weights on the diagram.")] if pair else []
    notes += [tr("From {count} of the rows.", count=len(learner.probed.x))] * (
        len(learner.probed.x) < len(learner.training.x)
    )
    return Plot(*axes(box, names), marks, equal=True, note=" ".join(notes))


def surface(scene: NetScene) -> Figure:
    (frame, controls), view = chosen_frame(scene), scene.view
    if len(scene.frames) == 1:
        planes = {False: tr("Along the path"), True: tr("Two weights")}
        controls = [
            view.choice(tr("Plane"), planes, view.picks, lambda view, picks: replace(view, picks=picks))
        ]
    pair = valid_pair(frame.learner.net, view) if view.picks else None
    if not (pair or frame.position.epoch):
        return Prose(tr("Not trained yet: press Play."), controls=controls)
    plot = scene.jobs.latest(_drawn, (frame.run, pair), frame.position._replace(unrevealed=0), language())
    return replace(plot or Prose(tr("Working…")), controls=controls)


def pickable(diagram: Diagram, net: Net, view: NetViewState) -> Diagram:
    if not view.picks:
        return diagram

    def pick(part: Part) -> Change:
        def update(view: NetViewState) -> NetViewState:
            last = valid_pair(net, view)[1]
            return view if part == last else replace(view, picked=(last, part))

        return view.asking(update)

    stop = Button(tr("Stop picking"), lambda _row: view.asking(lambda view: replace(view, picks=False)))
    return replace(
        diagram,
        controls=[*diagram.controls, stop],
        pick=pick,
        picked=valid_pair(net, view),
        note=tr("Click a line or a bias to lay the surface over it."),
    )


SURFACE = Panel("surface", N_("Surface"), surface)
