"""How an agent is getting on: its curves, one step's TD error, and the verdict."""

from dataclasses import replace

from engine.core.geometry import xy
from engine.core.numerals import bracketed, show
from engine.core.text import tr, trn
from engine.figures.charts import curves, series, weight_trajectories
from engine.figures.kinds import Axis, Line, Mark, Plot, Points, Verdict
from engine.learners.control import reference
from engine.learners.control.episodes import (
    ACTION,
    FAILURE_RATE,
    FAILURES,
    GOALS,
    MEAN_COST,
    REWARD,
    SUCCESS_RATE,
)
from engine.panels.control.view_state import AgentScene
from engine.panels.control.world_view import shows_episode
from engine.panels.network.diagnosis import diverged
from engine.runs.history import evenly

MARKED_TESTS = 60


def _unsuccessful(scene: AgentScene) -> list[Mark]:
    rows = evenly(scene.frame.history, MARKED_TESTS)
    points, failed = rows[:, [0, 1 + MEAN_COST]], rows[:, 1 + FAILURE_RATE]
    timed_out = 1 - failed - rows[:, 1 + SUCCESS_RATE] > 1e-9
    return [
        Points(points[timed_out], "muted", size=8, hollow=True, name=tr("a time-out")),
        Points(points[failed > 0], "bad", "cross", 8, name=tr("a failure")),
    ]


def learning_curve(scene: AgentScene) -> Plot:
    best, racing = scene.jobs.later(reference.best_cost, scene.learner.world), len(scene.frames) > 1
    lines = [
        Line(series(frame, MEAN_COST), index, name=frame.learner.label if racing else "")
        for index, frame in enumerate(scene.frames)
    ]

    def behind(x: Axis) -> list[Mark]:
        optimum = [Line(xy([0, x.high], best), "good", 2, dashed=True, name=tr("optimum"))] if best else []
        return [*optimum, *_unsuccessful(scene)]

    return curves(lines, tr("episode"), tr("mean cost"), log=scene.view.log_toggle(), behind=behind)


def outcomes(scene: AgentScene) -> Plot:
    rows = evenly(scene.frame.history[1:], 300)
    goals, failures = 100 * rows[:, 1 + GOALS], 100 * rows[:, 1 + FAILURES]
    lines = [
        Line(xy(rows[:, 0], goals), "good", name=tr("goal")),
        Line(xy(rows[:, 0], failures), "bad", name=tr("a failure")),
        Line(xy(rows[:, 0], 100 - goals - failures), "muted", dashed=True, name=tr("a time-out")),
    ]
    note = tr("Of the latest training episodes, which explore.")
    return curves(lines, tr("episode"), tr("% of episodes"), top=105, note=note)


def trajectories(scene: AgentScene) -> Plot:
    learner = scene.learner
    count = learner.net.parameter_count if learner.tilings else learner.net.dense_count  # tiles use no bias
    return weight_trajectories(scene.frame, learner.watched_names, count, tr("episode"))


def premise(scene: AgentScene) -> str:
    def described(index: int) -> str:
        learner = scene.frames[index].learner
        return f"{learner.description}, {trn('{n} parameter', '{n} parameters', learner.net.parameter_count)}"

    return "  ·  ".join(map(described, range(len(scene.frames))))


def _td_error(scene: AgentScene) -> str:
    frame, learner = scene.frame, scene.frame.trained_by
    before, after = learner.log(frame.origin, frame.position.epoch)[frame.step - 1 : frame.step + 1]
    reward, value, next_value, error = (show(number, 4) for number in before[REWARD:])
    action = learner.world.action_text(before[ACTION])
    old, new = (f"({show(row[0])}, {show(row[1])})" for row in (before, after))
    rule = {
        "actor-critic": "γ·V(s′) − V(s)",
        "sarsa": "γ·Q(s′, a′) − Q(s, a)",
        "q-learning": "γ·max Q(s′, ·) − Q(s, a)",
    }
    numbers = f"{reward} + {show(learner.settings.discount)}×{bracketed(next_value)} − {bracketed(value)}"
    move = f"s = {old},  a = {action},  s′ = {new}"
    return f"{move}\nδ = r + {rule[learner.settings.agent]} = {numbers} = {error}"


def caption(scene: AgentScene) -> str:
    if shows_episode(scene):
        return _td_error(scene)
    steps = f"{scene.frame.metrics['total_steps']:,.0f}"
    return tr(
        "{steps} steps of experience. "
        "The learning curve and the scores are for the policy with exploration off.",
        steps=steps,
    )


def _race_verdict(scene: AgentScene) -> Verdict:
    starts, results = len(scene.learner.world.evaluation_starts), []
    for frame in scene.frames:
        score = frame.learner.score(frame.state)
        result = tr(
            "{good} of {starts} goals, mean cost {cost}",
            good=round(score.success_rate * starts),
            starts=starts,
            cost=show(score.mean_cost),
        )
        results.append(f"{frame.learner.label}: {result}")
    return Verdict("  ·  ".join(results), "accent")


def verdict(scene: AgentScene) -> Verdict:
    frame, learner, world = scene.frame, scene.learner, scene.learner.world
    for blown in (frame for frame in scene.frames if frame.diverged):
        found = diverged(blown.position.epoch, blown.learner.settings.rate)
        return replace(found, text=f"{blown.learner.label}: {found.text}")
    if not frame.position.epoch:
        return Verdict(tr("Not trained yet: press Play."))
    if len(scene.frames) > 1:
        return _race_verdict(scene)
    score, starts = learner.score(frame.state), len(world.evaluation_starts)
    best = scene.jobs.later(reference.best_cost, world)
    text = tr(
        "Reaches the goal from {good} of {starts} starts.",
        good=round(score.success_rate * starts),
        starts=starts,
    )
    if score.success_rate < 1 and learner.settings.time_limit < world.time_limit:
        text += " " + tr(
            "Episodes are cut off after {limit} steps; the usual time limit is {usual}.",
            limit=learner.settings.time_limit,
            usual=world.time_limit,
        )
    if score.success_rate < 1 or best is None:
        return Verdict(text, "bad" if scene.at_limit and score.success_rate < 1 else "muted")
    costs = tr("Mean cost {cost}; the optimum is {best}.", cost=show(score.mean_cost), best=show(best))
    return Verdict(f"{text} {costs}")
