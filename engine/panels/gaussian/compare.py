"""Which of the four models leads."""

from typing import Any

import numpy as np

from engine.core.numerals import show
from engine.core.text import tr
from engine.figures.kinds import Figure, Plot, Sheet, Verdict
from engine.panels.gaussian import rivals
from engine.panels.gaussian.view_state import GaussScene
from engine.panels.network.painting import paintable


def catch_up(scene: GaussScene, index: int) -> dict[str, Any]:
    """The first epoch at which a model was as good as the sigmoid net is now."""
    frame = scene.frames[index]
    epochs, errors = frame.curve(rivals.error_of(frame)[1]).T
    reached = epochs[errors <= rivals.current_error(scene.frames[-1])]
    return {"epochs_to_match_mlp": int(reached[0]) if len(reached) else None}


def standings(scene: GaussScene) -> Sheet:
    lines = [
        [
            frame.learner.label,
            rivals.standing(frame),
            "–" if epoch is None else epoch,
        ]
        for index, frame in enumerate(scene.frames)
        for epoch in catch_up(scene, index).values()
    ]
    headings = [
        tr("Model"),
        rivals.error_label(scene.frame),
        tr("Catch-up"),
    ]
    note = tr("Catch-up: the first epoch with the error that the sigmoid net has now.")
    return Sheet.of(headings, lines, note)


def target(scene: GaussScene) -> Figure:
    figure = rivals.target(scene)
    return paintable(figure, scene) if isinstance(figure, Plot) else figure


def verdict(scene: GaussScene) -> Verdict:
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
    is_tested = len(scene.learner.data.test)
    return Verdict(
        text if is_tested else f"{text} {tr('There are no test rows, so memorising wins.')}", "accent"
    )


def caption(scene: GaussScene) -> str:
    counts = (f"{frame.learner.label} {frame.learner.net.parameter_count}" for frame in scene.frames)
    return f"{tr('Parameters')}:  {',  '.join(counts)}"
