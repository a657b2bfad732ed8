"""The animated world: an agent's rollout, a training episode step by step, or the user at the wheel."""

from dataclasses import replace

from engine.core.text import tr
from engine.figures.change import Change
from engine.figures.kinds import Button, Control, Line, Mark, Plot, Steering
from engine.learners.control import reference
from engine.learners.control.dynamics import GOING, SUCCESS, State
from engine.learners.control.episodes import ACTION
from engine.learners.control.learner import AgentLearner
from engine.learners.control.worlds import Rollout
from engine.panels.control.scenery import film, outcome_text, scenery_of
from engine.panels.control.view_state import AgentScene, AgentViewState, Drive
from engine.runs.run import Frame

DRIVING_SLOWDOWN = 2


def start_of(scene: AgentScene) -> State:
    return scene.view.start or scene.learner.world.start


def start_at(scene: AgentScene, x: float, y: float) -> Change:
    left, right, bottom, top = scene.learner.world.box
    start = min(max(x, left), right), min(max(y, bottom), top)
    return scene.view.asking(lambda view: replace(view, start=start, show="policy", drive=None))


def _driven(scene: AgentScene, actions: tuple[float, ...] | None) -> Change:
    """A run that is playing stops where it is pictured."""
    drive = None if actions is None else Drive(scene.frame.position, actions)
    return replace(scene.view.asking(lambda view: replace(view, drive=drive)), position=scene.frame.position)


def episode(frame: Frame[AgentLearner]) -> Rollout:
    """The training episode in hand, as far as it has been stepped."""
    log = frame.trained_by.log(frame.origin, frame.position.epoch)[: frame.step + 1]
    return Rollout(log[:, :2], log[:-1, ACTION], len(log) - 1, GOING)


def shows_episode(scene: AgentScene) -> bool:
    position = scene.frame.position
    return bool(position.epoch and (position.step or scene.view.show == "episode"))


def rollouts(scene: AgentScene) -> list[Rollout]:
    if shows_episode(scene):
        return [episode(frame) for frame in scene.frames if frame.position.epoch]
    return [frame.learner.rollout(frame.state, start_of(scene)) for frame in scene.frames]


def best_path(scene: AgentScene) -> Rollout | None:
    world = scene.learner.world
    return scene.jobs.later(reference.best_path, world, start_of(scene))


def _driving(scene: AgentScene, plot: Plot, actions: tuple[float, ...]) -> Plot:
    world, start = scene.learner.world, start_of(scene)
    drive = world.followed(
        start, lambda step, _state: actions[step] if step < len(actions) else None, world.time_limit
    )

    def steer(across: int, up: int) -> Change:
        action = world.steered(across, up)

        def steered(view: AgentViewState) -> AgentViewState:
            """From the drive as it is now: a button may have ended it since this figure was drawn."""
            if not view.drive or action is None or not (across or up or view.drive.actions):
                return view
            return replace(view, drive=replace(view.drive, actions=(*view.drive.actions, action)))

        return scene.view.asking(steered)

    note = tr("Hold the arrow keys to drive. You: {result}", result=outcome_text(drive))
    if drive.outcome != GOING:
        agent = outcome_text(scene.learner.rollout(scene.frame.state, start))
        note = tr("You: {result}. The agent: {agent}.", result=outcome_text(drive), agent=agent)
    return replace(
        plot,
        marks=[
            *plot.marks,
            *scenery_of(world).actor(
                drive.states, actions[-1] if actions and not drive.outcome else None, "accent"
            ),
        ],
        steering=Steering(None if drive.outcome else steer, DRIVING_SLOWDOWN * world.seconds_a_step),
        controls=[
            Button(tr("Drive again"), lambda _row: _driven(scene, ())),
            Button(tr("Back to the agent"), lambda _row: _driven(scene, None)),
        ],
        note=note,
    )


def world_view(scene: AgentScene) -> Plot:
    world, view, scenery = scene.learner.world, scene.view, scenery_of(scene.learner.world)
    plot = scenery.backdrop()
    if view.drive and view.drive.at == scene.frame.position:
        return _driving(scene, plot, view.drive.actions)
    paths, shows = (
        rollouts(scene),
        {"policy": tr("The policy so far"), "episode": tr("This training episode")},
    )
    controls: list[Control] = [
        view.choice(tr("Show"), shows, view.show, lambda view, shown: replace(view, show=shown)),
        Button(
            tr("Replay"), lambda _row: view.asking(lambda view: replace(view, take=view.take + 1)), "replay"
        ),
        Button(tr("Drive it yourself"), lambda _row: _driven(scene, ()), "steering"),
    ]
    results = [
        f"{frame.learner.label}: {outcome_text(path)}"
        for frame, path in zip(scene.frames, paths, strict=False)
    ]
    if shows_episode(scene):
        results.insert(0, tr("From a random start"))
    marks: list[Mark] = [*plot.marks]
    if len(paths) > 1:
        marks += [
            Line(paths[0].states[:0], index, 5, name=frame.learner.label)
            for index, frame in enumerate(scene.frames)
        ]
    if not shows_episode(scene) and (best := best_path(scene)) and best.outcome == SUCCESS:
        results.append(f"{tr('best')}: {outcome_text(best)}")
        marks += scenery.route(best.states, tr("best"))
    plot = replace(
        plot,
        controls=controls,
        note="  ·  ".join(results),
        click=lambda x, y: start_at(scene, *scenery.state_at(x, y)),
    )
    if not scene.frame.position.step:
        return replace(plot, marks=marks, film=film(world, paths, view.take))
    for index, path in enumerate(paths):
        marks += scenery.actor(path.states, path.actions[-1], index)
    return replace(plot, marks=marks)
