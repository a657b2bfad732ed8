"""The animated world: an agent's rollout, a training episode step by step, or the user at the wheel."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.change import Change
from engine.charts import picked
from engine.control import reference
from engine.control.dynamics import GOING, MOVES, STRIDE, SUCCESS
from engine.control.episodes import ACTION
from engine.control.learner import AgentLearner
from engine.control.scenery import actor, film, outcome_text, stage
from engine.control.worlds import Rollout, World
from engine.figures import Button, Control, Line, Mark, Plot, Steering
from engine.run import Frame
from engine.scenario import Scene
from engine.text import tr

AgentScene = Scene[AgentLearner]
DRIVING_SLOWDOWN = 2


def start_of(world: World, look: Mapping[str, Any]) -> tuple[float, float]:
    start: tuple[float, float] = look.get("start", world.start)
    return start


def start_at(world: World, a: float, b: float) -> Change:
    left, right, bottom, top = world.box
    return Change(
        look={"start": (min(max(a, left), right), min(max(b, bottom), top)), "show": "policy", "drive": None}
    )


def episode(frame: Frame[AgentLearner]) -> Rollout:
    """The training episode in hand, as far as it has been stepped."""
    log = frame.trained_by.log(frame.origin, frame.position.epoch)[: frame.step + 1]
    return Rollout(log[:, :2], log[:-1, ACTION], len(log) - 1, GOING)


def shows_episode(scene: AgentScene) -> bool:
    position = scene.frame.position
    return bool(position.epoch and (position.step or scene.look.get("show") == "episode"))


def rollouts(scene: AgentScene) -> list[Rollout]:
    if shows_episode(scene):
        return [episode(frame) for frame in scene.frames if frame.position.epoch]
    return [
        frame.learner.rollout(frame.state, start_of(frame.learner.world, scene.look))
        for frame in scene.frames
    ]


def best_path(scene: AgentScene) -> Rollout | None:
    world = scene.learner.world
    return scene.later(reference.best_path, world, start_of(world, scene.look))


def _driving(scene: AgentScene, plot: Plot, actions: tuple[float, ...]) -> Plot:
    world, start = scene.learner.world, start_of(scene.learner.world, scene.look)
    drive = world.followed(
        start, lambda step, _state: actions[step] if step < len(actions) else None, world.time_limit
    )

    def steer(across: int, up: int) -> Change:
        if not (across or up) and (not actions or not world.is_car):
            return Change()
        action = (
            across * world.actions[-1]
            if world.is_car
            else MOVES.index((STRIDE * across, 0 if across else STRIDE * up))
        )
        return Change(look={"drive": (*actions, action)})

    note = tr("Hold the arrow keys to drive. You: {result}", result=outcome_text(drive))
    if drive.outcome != GOING:
        agent = outcome_text(scene.learner.rollout(scene.frame.state, start))
        note = tr("You: {result}. The agent: {agent}.", result=outcome_text(drive), agent=agent)
    return replace(
        plot,
        marks=[
            *plot.marks,
            *actor(world, drive.states, actions[-1] if actions and not drive.outcome else None, "accent"),
        ],
        steering=Steering(None if drive.outcome else steer, DRIVING_SLOWDOWN * world.seconds_a_step),
        controls=[
            Button(tr("Drive again"), lambda _row: Change(look={"drive": ()})),
            Button(tr("Back to the agent"), lambda _row: Change(look={"drive": None})),
        ],
        note=note,
    )


def world_view(scene: AgentScene) -> Plot:
    world, plot = scene.learner.world, stage(scene.learner.world)
    # Moving the run, as Play does, hands the world back to the agent.
    if scene.look.get("drive") is not None and scene.look["drive_at"] == scene.frame.position:
        return _driving(scene, plot, scene.look["drive"])
    take, paths, position = scene.look.get("take", 0), rollouts(scene), scene.frame.position
    controls: list[Control] = [
        picked(
            scene.look,
            "show",
            {"policy": tr("The policy so far"), "episode": tr("This training episode")},
            tr("Show"),
        ),
        Button(tr("Replay"), lambda _row: Change(look={"take": take + 1}), "replay"),
        Button(
            tr("Drive it yourself"), lambda _row: Change(look={"drive": (), "drive_at": position}), "steering"
        ),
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
        marks += [] if world.is_car else [Line(best.states, "muted", dashed=True, name=tr("best"))]
    plot = replace(
        plot,
        controls=controls,
        note="  ·  ".join(results),
        click=lambda a, b: start_at(world, a, 0 if world.is_car else b),
    )
    if not scene.frame.position.step:
        return replace(plot, marks=marks, film=film(world, paths, take))
    for index, path in enumerate(paths):
        marks += actor(world, path.states, path.actions[-1], index)
    return replace(plot, marks=marks)
