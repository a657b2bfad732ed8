"""Everything that the window shows of one moment, drawn up off the GUI thread."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from engine.figures import Figure, Verdict
from engine.run import Position
from engine.session import Session


@dataclass(frozen=True, eq=False)
class Snapshot:
    position: Position
    end: int  # the last epoch that there can be
    furthest: int
    has_steps: bool
    pinned: int
    premise: str
    caption: str
    verdict: Verdict
    figures: Mapping[str, Figure]
    step: int  # the one to name; 0 at the end of an epoch that was not stepped through


def snapshot_of(session: Session, panels: Iterable[str]) -> Snapshot:
    scenario, position = session.experiment.scenario, session.position
    scene = session.scene(position)
    return Snapshot(
        position,
        session.end,
        session.furthest.epoch,
        session.has_steps,
        len(session.pinned),
        scenario.premise(scene),
        scenario.caption(scene),
        scenario.verdict(scene),
        {name: scenario.panels[name].draw(scene) for name in panels},
        scene.frame.step if scenario.speed.by_step else position.step,
    )
