"""Everything that the window shows of one moment, drawn up off the GUI thread."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from html import escape

from engine.core.text import tr
from engine.experiment.experiment import Experiment, Pin
from engine.experiment.marking import marked
from engine.experiment.scenario import CURVE_IDS, PRACTICE_ID, AnyScene
from engine.experiment.session import Session
from engine.experiment.worksheet import statement
from engine.figures.charts import with_events, with_ghosts
from engine.figures.kinds import Figure, Prose, Verdict
from engine.runs.run import Position

MOST_CHANGES_MARKED = 3  # a slider makes dozens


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
    titles: Mapping[str, str]  # of every panel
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
    scenario, texts, figures = session.experiment.scenario, iter(statement(scene.calculation())), {}
    drawn, notice = scenario.layout.panels, escape(tr("The teacher has withheld the answers."))
    titles = {name: tr(panel.title) if name == PRACTICE_ID else "" for name, panel in drawn.items()}
    for name in panels:
        if name == PRACTICE_ID:
            figures[name] = drawn[name].draw(scene)
        else:
            text = next(texts, "")
            figures[name], titles[name] = (
                Prose(text or notice),
                tr("Question") if text else tr("exercise::Answers"),
            )
    premise, hint = scenario.captions.premise(scene), _hint(scene)
    return Snapshot(Position(), 0, 0, False, premise, hint, Verdict(""), figures, titles, False, "", "")


def _pin_name(pin: Pin, now: Experiment, epoch: int) -> str:
    """By how it differs."""
    ours, theirs = now.settings_after(epoch), pin.experiment.settings_after(pin.position.epoch)
    keys = [key for key in now.scenario.setup.setting_keys if getattr(ours, key) != getattr(theirs, key)]
    parts = [
        theirs.described(key)
        for key in sorted(keys, key=lambda key: key not in now.chosen | pin.experiment.chosen)
    ]
    parts += [f"{tr('Seed')} {pin.experiment.seed}"] if pin.experiment.seed != now.seed else []
    old, new = pin.experiment.table, now.table
    data = [] if old is new or (old and new and old.digest == new.digest) else [tr("other data")]
    return tr(", ").join([*data, *parts[:1]]) or tr("pinned")


def _changes(session: Session) -> dict[int, str]:
    """Of settings in mid-run, by their epochs."""
    experiment, now = session.experiment, session.position.epoch
    edits = [edit for edit in experiment.schedule if 0 < edit.epoch <= now][-MOST_CHANGES_MARKED:]
    return {
        edit.epoch: experiment.settings_after(edit.epoch).described(next(iter(edit.settings)))
        for edit in edits
    }


def _figure(session: Session, scene: AnyScene, name: str) -> Figure:
    draw = session.experiment.scenario.layout.panels[name].draw
    ghosts = [
        (_pin_name(pin, session.experiment, session.position.epoch), draw(replace(scene, frames=frames)))
        for pin, frames in (session.pinned.items() if name in CURVE_IDS else ())
    ]
    figure = with_ghosts(draw(scene), ghosts)
    return with_events(figure, _changes(session)) if name in CURVE_IDS else figure


def _pointing(verdict: Verdict, titles: Mapping[str, str]) -> Verdict:
    if not (title := titles.get(verdict.proof)):
        return replace(verdict, proof="")
    return replace(verdict, text=f"{verdict.text} ▸ {title}")


def snapshot_of(session: Session, panels: Iterable[str]) -> Snapshot:
    scenario, position = session.experiment.scenario, session.position
    scene = session.scene(position)
    if session.experiment.terms.withholds:
        return _withheld(session, scene, panels)
    step = scene.frame.step if scenario.timing.speed.by_step else position.step
    titles = {name: tr(panel.title_for(scene.learner)) for name, panel in scenario.layout.panels.items()}
    return Snapshot(
        position,
        session.end,
        session.furthest.epoch,
        session.has_steps,
        scenario.captions.premise(scene),
        _hint(scene) or scenario.captions.caption(scene),
        _pointing(scenario.captions.verdict(scene), titles),
        {name: _figure(session, scene, name) for name in panels},
        titles,
        len(scene.frames) == 1 and scene.frame.success,
        tr(scene.learner.epoch_name or scenario.timing.clock.nth_epoch, n=f"{position.epoch:,}"),
        tr(scene.frame.trained_by.step_name, n=step) if step else "",
    )
