"""How a grid's learner is getting on, beside the exact solution."""

import numpy as np

from engine.core.numerals import show
from engine.core.text import tr, trn
from engine.figures.charts import curves, series
from engine.figures.kinds import Line, Plot, Verdict
from engine.learners.grid.learner import SETTLED, GridLearner, Walking
from engine.panels.grid.board import exact_values
from engine.panels.grid.calculation import constants
from engine.panels.grid.shown import GridScene
from engine.runs.run import Frame, Position


def curve(scene: GridScene) -> Plot:
    races, walks = len(scene.frames) > 1, isinstance(scene.learner, Walking)
    lines = [
        Line(
            series(frame, 0)[1 : -1 if frame.position.unrevealed and not frame.position.step else None],
            index,
            name=frame.learner.label * races,
        )
        for index, frame in enumerate(scene.frames)
    ]
    if not walks:
        return curves(lines, tr("sweep"), tr("largest change"), log=scene.view.log_toggle())
    is_typed = scene.learner.settings.moves
    note = (
        tr("Means of the last 50 episodes.")
        if is_typed
        else tr("Means of the last 50 episodes, which explore.")
    )
    return curves(lines, tr("episode"), tr("reward"), note=note)


def premise(scene: GridScene) -> str:
    return f"{', '.join(frame.learner.label for frame in scene.frames)}:  {constants(scene.learner.settings)}"


def _policy(frame: Frame[GridLearner]) -> str:
    learner, short = frame.learner, frame.learner.shortfalls(frame.state)
    if not isinstance(learner, Walking):
        if len(short):
            return trn(
                "Its policy is not optimal from {n} cell.",
                "Its policy is not optimal from {n} cells.",
                len(short),
            )
        return tr("Its policy is optimal.")
    (start,) = learner.judged
    own, best = learner.policy_values(frame.state)[start], show(learner.grid.best_values[start], 4)
    if not len(short):
        return tr("Its policy is optimal: it earns {best} from S.", best=best)
    if own < -1e9 * np.abs(learner.grid.model.rewards).min():
        return tr("Its policy is not optimal: it may never reach an exit.")
    return tr(
        "Its policy is not optimal: it earns {own} from S, and the best {best}.", own=show(own, 4), best=best
    )


def verdict(scene: GridScene) -> Verdict:
    frame, learner, position = scene.frame, scene.learner, scene.frame.position
    if not position.epoch or position.unrevealed:
        return Verdict("")
    if len(scene.frames) > 1:
        return Verdict("  ".join(f"{each.learner.label}: {_policy(each)}" for each in scene.frames), "accent")
    if frame.stop == "converged":
        changes = frame.curve(0)
        first = int(changes[np.argmax(changes[:, 1] < SETTLED), 0])
        opening = trn("The values settled in {n} sweep.", "The values settled in {n} sweeps.", first)
    elif learner.settings.method == "policy-evaluation":
        apart = np.abs(frame.state - exact_values(learner)).max()
        return Verdict(
            tr("The values are still up to {gap} from the random policy's exact ones.", gap=show(apart))
        )
    else:
        opening = tr("The typed episodes are done.") if position == Position(learner.last_epoch or 0) else ""
    if learner.settings.method == "policy-evaluation":
        if len(learner.shortfalls(frame.state)):
            return Verdict(f"{opening} {tr('Acting greedily on them is not yet optimal.')}")
        return Verdict(f"{opening} {tr('Acting greedily on them is optimal.')}")
    return Verdict(f"{opening} {_policy(frame)}".strip())
