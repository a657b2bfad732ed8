from functools import lru_cache
from typing import Any

from engine.charts import curves, grid, heat, log_toggle, series, xy
from engine.control.fitted import FittedIteration
from engine.control.fitted_settings import FittedSettings
from engine.control.scenery import landmarks, state_axes
from engine.figures import Axis, Gallery, Line, Mark, Plot, Points, Scale, Tile, Verdict
from engine.network.words import diverged
from engine.numerals import nice_ceiling, show
from engine.pace import Speed
from engine.scenario import REINFORCEMENT, Clock, Panel, Preset, Scenario, Scene
from engine.text import mark, tr

FittedScene = Scene[FittedIteration]
SIDE = 64
NETWORKS: dict[str, dict[str, Any]] = {
    "mlp": {"hidden": (20,), "activation": "tanh", "rate": 0.01, "first_pace": 10, "spread": 3},
    "rbf": {"grid": 8, "rate": 0.05},
    "softmax": {"grid": 8, "rate": 0.1},
    "gauss-sigmoid": {"grid": 8, "hidden": (6,), "rate": 0.05, "first_pace": 50, "spread": 0.4},
}


@lru_cache(2)
def _maps_of(learner: FittedIteration) -> Any:
    states = grid(learner.world.box, SIDE)
    return learner.reader(states), learner.true_costs(states)


def _maps(scene: FittedScene) -> Gallery:
    learner, world = scene.learner, scene.learner.world
    (fit, truth), scale = _maps_of(learner), Scale(0, learner.typical, tr("cost to go"), diverging=False)
    samples = Points(learner.samples[:600], "chalk", size=3.5)
    tiles = [
        Tile(
            tr("The fit, and its samples"),
            [heat(fit(scene.frame.state), world.box, scale), *landmarks(world), samples],
        ),
        Tile(tr("True values"), [heat(truth, world.box, scale), *landmarks(world)]),
    ]
    return Gallery(tiles, *state_axes(world), scale)


def _against_truth(scene: FittedScene) -> Plot:
    learner, typical = scene.learner, scene.learner.typical
    points = xy(learner.truth, learner.targets(scene.frame.state))[:600]
    largest = float(abs(points[:, 1]).max())
    reach = nice_ceiling(largest) if largest > 1.25 * typical else 1.25 * typical
    y = Axis(tr("target"), -reach if points[:, 1].min() < -0.05 * reach else 0, reach)
    marks: list[Mark] = [
        Line(xy([0, reach], [0, reach]), "good", dashed=True, name=tr("exact")),
        Points(points, 0, size=5),
    ]
    return Plot(Axis(tr("true cost"), 0, 1.25 * typical), y, marks)


def _curves(scene: FittedScene) -> Plot:
    lines = [
        Line(series(scene.frame, 0), 0, name=tr("RMS error")),
        Line(series(scene.frame, 1)[1:], 1, name=tr("largest change")),
    ]
    return curves(lines, tr("sweep"), tr("cost"), log=log_toggle(scene.look))


def _caption(scene: FittedScene) -> str:
    error, change = map(show, scene.frame.metrics.values())
    return f"{tr('RMS error')} {error}     {tr('largest change')} {change}"


def _verdict(scene: FittedScene) -> Verdict:
    frame, learner = scene.frame, scene.learner
    near, sweeps = learner.solved(frame.state, frame.metrics), f"{frame.position.epoch:,}"
    if frame.stop == "diverged" and not frame.position.epoch:  # nothing has been fed back yet
        return diverged(0, learner.settings.rate)
    if frame.stop == "diverged":
        text = tr(
            "Diverged after {sweeps} sweeps: the fit's errors feed the next sweep's targets, and grow. "
            "Try an averager.",
            sweeps=sweeps,
        )
        return Verdict(text, "bad")
    if frame.stop == "converged":
        first = next(row[0] for row in frame.history if learner.converged(learner.named(row[1:])))
        text = tr("Converged in {sweeps} sweeps.", sweeps=f"{first:,.0f}")
        if near:
            return Verdict(text, "good")
        return Verdict(f"{text} {tr('But it settled far from the true values.')}", "bad")
    if not scene.at_limit:
        return Verdict(tr("Sweeping.") if frame.position.epoch else tr("Not trained yet: press Play."))
    if near:
        return Verdict(
            tr("Near the true values, but still moving after {sweeps} sweeps.", sweeps=sweeps), "accent"
        )
    return Verdict(tr("Far from the true values and unsettled after {sweeps} sweeps.", sweeps=sweeps), "bad")


SCENARIO = Scenario(
    id="value-iteration",
    group=REINFORCEMENT,
    title=mark("Value iteration"),
    question=mark("When does a fitted value function settle, and when does it run away?"),
    settings=FittedSettings,
    tuning=lambda settings: NETWORKS.get(settings.model, {}),
    learners=lambda settings, _table, seed: [FittedIteration(settings, seed)],
    slots=[
        [Panel("value", mark("Value map"), _maps)],
        [Panel("targets", mark("Targets against the truth"), _against_truth)],
        [Panel("error", mark("Error"), _curves)],
    ],
    verdict=_verdict,
    premise=lambda _scene: tr(
        "Each sweep sets every target to the least cost + γ × fit(next state), 0 in the goal, and fits again."
    ),
    caption=_caption,
    main=("world", "model", "samples", "neighbours", "rate"),
    epochs=1000,
    speed=Speed(100),
    look={"log": True},
    clock=Clock(mark("sweep"), mark("sweeps"), mark("Sweep {n}"), mark("sweep"), mark("sweeps")),
    takes_data=False,
    presets=[
        Preset("quadratic", mark("A quadratic fit diverges"), {"model": "quadratic"}, seed=1),
        Preset("backprop", mark("Back-propagation never settles"), {"model": "mlp", "world": "puddle-world"}),
        Preset("averager", mark("Gordon's averager converges"), {"model": "knn", "world": "puddle-world"}),
    ],
)
