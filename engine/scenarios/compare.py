from typing import Any

import numpy as np

from engine.figures import Figure, Plot, Sheet, Verdict
from engine.gaussian import rivals
from engine.gaussian.learner import GaussLearner
from engine.gaussian.panels import SECTION, GaussScene
from engine.gaussian.settings import GaussSettings, RateFactor, TaskSettings
from engine.gaussian.tuned import TUNED, model_defaults
from engine.network import words
from engine.network.painting import paintable
from engine.numerals import show
from engine.pace import Speed
from engine.scenario import GAUSS_SIGMOID, Panel, Preset, Scenario
from engine.table import Table
from engine.text import mark, tr


class CompareSettings(TaskSettings):
    rate_factor: RateFactor = 1.0


def _learners(settings: CompareSettings, table: Table | None, seed: int) -> list[GaussLearner]:
    task = {key: value for key, value in settings if key != "rate_factor"}
    own = (
        {**model_defaults(model), "model": model, "rate": TUNED[model]["rate"] * settings.rate_factor}
        for model in reversed(TUNED)
    )
    return [GaussLearner(GaussSettings.read(task | each), table, seed) for each in own]


def _catch_up(scene: GaussScene, index: int) -> dict[str, Any]:
    """The first epoch at which a model was as good as the sigmoid net is now."""
    frame = scene.frames[index]
    epochs, errors = frame.curve(rivals.error_of(frame)[1]).T
    reached = epochs[errors <= rivals.current_error(scene.frames[-1])]
    return {"epochs_to_match_mlp": int(reached[0]) if len(reached) else None}


def _standings(scene: GaussScene) -> Sheet:
    lines = [
        [
            frame.learner.label,
            rivals.standing(frame),
            "–" if epoch is None else epoch,
        ]
        for index, frame in enumerate(scene.frames)
        for epoch in _catch_up(scene, index).values()
    ]
    headings = [
        tr("Model"),
        rivals.error_label(scene.frame),
        tr("Catch-up"),
    ]
    note = tr("Catch-up: the first epoch with the error that the sigmoid net has now.")
    return Sheet.of(headings, lines, note)


def _target(scene: GaussScene) -> Figure:
    figure = rivals.target(scene)
    return paintable(figure, scene) if isinstance(figure, Plot) else figure


def _verdict(scene: GaussScene) -> Verdict:
    if blown := [frame.learner.label for frame in scene.frames if frame.diverged]:
        return Verdict(tr("Diverged: {models}. Lower the rate factor.", models=", ".join(blown)), "bad")
    if not scene.frame.position.epoch:
        return Verdict(tr("Not trained yet: press Play."))
    best, second = np.argsort([rivals.current_error(frame) for frame in scene.frames])[:2]
    ratio = rivals.current_error(scene.frames[second]) / max(rivals.current_error(scene.frames[best]), 1e-300)
    text = tr(
        "On this seed {best} leads; {second} has {ratio} times its error.",
        best=scene.frames[best].learner.label,
        second=scene.frames[second].learner.label,
        ratio=show(ratio),
    )
    return Verdict(text, "accent")


SCENARIO = Scenario(
    id="compare",
    group=GAUSS_SIGMOID,
    title=mark("Four models"),
    question=mark("Local or global: which model learns a jump best?"),
    settings=CompareSettings,
    learners=_learners,
    slots=[
        [Panel("maps", mark("Models"), rivals.gallery), Panel("target", mark("Target"), _target)],
        [Panel("error", mark("Error"), rivals.error_curves)],
        [SECTION, Panel("standings", mark("Standings"), _standings)],
    ],
    verdict=_verdict,
    premise=words.data_premise,
    caption=lambda scene: (
        tr("Parameters")
        + ":  "
        + ",  ".join(f"{f.learner.label} {f.learner.net.parameter_count}" for f in scene.frames)
    ),
    main=("target", "withhold", "switch", "noise", "rate_factor"),
    epochs=200,
    speed=Speed(30),
    look={"log": True, "cut": 0.7},
    run_findings=_catch_up,
    presets=[
        Preset("generalise", mark("A withheld middle"), {"target": "checks", "withhold": "region"}),
        Preset("forget", mark("Forgetting the left half"), {"withhold": "halves"}),
    ],
)
