"""Everything that the window shows of one moment, drawn up off the GUI thread."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape

from engine.core.text import tr
from engine.experiment.marking import marked
from engine.experiment.scenario import PRACTICE_ID, AnyScene
from engine.experiment.session import Session
from engine.experiment.worksheet import statement
from engine.figures.kinds import Figure, Prose, Verdict
from engine.runs.run import Position


@dataclass(frozen=True, eq=False)
class Snapshot:
    position: Position
    end: int  # the last epoch that there can be
    furthest: int
    has_steps: bool
    premise: str
    caption: str
    verdict: Verdict
    figures: Mapping[str, Figure]
    success: bool  # makes the verdict green. Several runs are compared, not judged.
    epoch: str
    step: str  # its name; none at the end of an epoch that was not stepped through


def _hint(scene: AnyScene) -> str:
    """Until the run is stepped, the caption has room for it in large type."""
    marks = (
        marked(scene.calculation(), scene.answers)
        if scene.answers and scene.checks and not scene.frame.step
        else None
    )
    return marks.comment(scene.calculation()) if marks and marks.hint else ""


def _withheld(session: Session, scene: AnyScene, panels: Iterable[str]) -> Snapshot:
    """Any view might give an answer away, so the question stands in their place."""
    texts, figures = iter(statement(scene.calculation())), dict[str, Figure]()
    withheld, drawn = tr("The teacher has withheld the answers."), session.experiment.scenario.layout.panels
    for name in panels:
        figures[name] = (
            drawn[name].draw(scene) if name == PRACTICE_ID else Prose(next(texts, escape(withheld)))
        )
    premise = session.experiment.scenario.captions.premise(scene)
    return Snapshot(Position(), 0, 0, False, premise, _hint(scene), Verdict(""), figures, False, "", "")


def snapshot_of(session: Session, panels: Iterable[str]) -> Snapshot:
    scenario, position = session.experiment.scenario, session.position
    scene = session.scene(position)
    if session.experiment.terms.withholds:
        return _withheld(session, scene, panels)
    step = scene.frame.step if scenario.timing.speed.by_step else position.step
    return Snapshot(
        position,
        session.end,
        session.furthest.epoch,
        session.has_steps,
        scenario.captions.premise(scene),
        _hint(scene) or scenario.captions.caption(scene),
        scenario.captions.verdict(scene),
        {name: scenario.layout.panels[name].draw(scene) for name in panels},
        len(scene.frames) == 1 and scene.frame.success,
        tr(scene.learner.epoch_name or scenario.timing.clock.nth_epoch, n=f"{position.epoch:,}"),
        tr(scene.frame.trained_by.step_name, n=step) if step else "",
    )
