"""An agent's episodes, compiled: act, observe, and learn by the rules of `td`."""

from typing import NamedTuple

from engine.core.arrays import Floats, Ints
from engine.kernels.compiler import helper, inlined, kernel
from engine.kernels.layers import outputs_of
from engine.kernels.matrices import Matrix, item
from engine.kernels.rng import Stream, normal, rekey, uniform
from engine.learners.control.approximator import Approximator, add_to_traces, estimate
from engine.learners.control.dynamics import FAILURE, GOING, SUCCESS, TIME_OUT, State, clip, step
from engine.learners.control.td import (
    Algorithm,
    epsilon_greedy,
    noisy_actor,
    on_policy_target,
    q_learning_target,
    td_error,
    td_update,
)

# A log has a row for each step, and one more that holds only the last state.
X, Y, ACTION, REWARD, VALUE, NEXT_VALUE, TD_ERROR = LOGGED = range(7)
# The state ends in these running figures, which are also an episode's record.
MEAN_COST, SUCCESS_RATE, FAILURE_RATE, GOALS, FAILURES, STEPS, TOTAL_STEPS = FIGURES = range(7)
BLOWN_UP = 1e6
FORGETTING = 0.02  # of the running shares of outcomes


class Task(NamedTuple):
    physics: int
    actions: Floats
    continuous: bool
    noisy: bool
    time_limit: int
    cost_of_missing: int  # the least that an episode costs if it does not reach the goal
    reward_per_cost: float
    goal_reward: float
    evaluation_starts: Floats


class Agent(NamedTuple):
    algorithm: int  # an Algorithm's value: numba is slow to take an enum from Python
    seed: int
    rate: float
    discount: float
    trace: float  # λ
    exploration: float
    actor_rate_scale: float
    cooling: float
    usual_starts: float  # the share of episodes that begin among the evaluation starts


class Scratch(NamedTuple):
    traces: Floats
    log: Floats
    stream: Stream


@helper
def _choose(
    f: Approximator, task: Task, agent: Agent, exploration: float, stream: Stream
) -> tuple[float, int]:
    """The action, and the output that values it."""
    _z, outputs, credit = outputs_of(f.work)
    if agent.algorithm != Algorithm.ACTOR_CRITIC:
        chosen = epsilon_greedy(outputs, credit, exploration, stream)
        return task.actions[chosen], chosen
    chosen, height = noisy_actor(outputs, credit, exploration, agent.actor_rate_scale, stream)
    return task.actions[-1] * clip(height, -1, 1) if task.continuous else task.actions[chosen], 0


@inlined
def _target(agent: Agent, outputs: Matrix, valued: int) -> tuple[float, float]:
    if agent.algorithm == Algorithm.Q_LEARNING:
        return q_learning_target(outputs, valued, agent.discount, agent.trace)
    return on_policy_target(outputs, valued, agent.discount, agent.trace)


@helper
def _episode(
    f: Approximator,
    task: Task,
    agent: Agent,
    scratch: Scratch,
    weights: Floats,
    state: State,
    heat: float,
    stop: int,
) -> tuple[int, float, int]:
    """(steps, cost, outcome). `heat` scales the rate and the exploration; at 0 the agent only acts."""
    outputs, stream, log = outputs_of(f.work)[1], scratch.stream, scratch.log
    exploration, steps, paid, outcome = heat * agent.exploration, 0, 0.0, GOING
    if heat > 0:
        for j in range(len(scratch.traces)):
            scratch.traces[j] = 0
    estimate(f, weights, state)
    action, valued = _choose(f, task, agent, exploration, stream)
    while outcome == GOING and steps < stop:
        value = item(outputs, 0, valued)
        (log[steps, X], log[steps, Y]), log[steps, ACTION], log[steps, VALUE] = state, action, value
        if heat > 0:
            add_to_traces(f, weights, scratch.traces)
        noise = (normal(stream), normal(stream)) if task.noisy else (0.0, 0.0)
        state, cost, outcome = step(task.physics, state, action, noise)
        reward = task.reward_per_cost * cost + task.goal_reward * (outcome == SUCCESS)
        next_value = decay = 0.0
        if outcome == GOING:  # a time-out ends the episode, not the task, so it still bootstraps
            estimate(f, weights, state)
            action, valued = _choose(f, task, agent, exploration, stream)
            next_value, decay = _target(agent, outputs, valued)
        delta = td_error(reward, agent.discount, next_value, value)
        log[steps, REWARD], log[steps, NEXT_VALUE], log[steps, TD_ERROR] = reward, next_value, delta
        steps, paid = steps + 1, paid + cost
        if heat > 0:
            td_update(weights, scratch.traces, heat * agent.rate, delta, decay)
            estimate(f, weights, state)
            if not abs(delta) + abs(item(outputs, 0, 0)) < BLOWN_UP:
                return -1, paid, outcome
    log[steps, X], log[steps, Y] = state
    return steps, paid, outcome if outcome != GOING else TIME_OUT


@kernel
def act(
    f: Approximator, task: Task, agent: Agent, scratch: Scratch, weights: Floats, starts: Floats
) -> tuple[float, float, float, int]:
    """With exploration off: the mean cost, the shares that succeed and fail, and the last one's steps."""
    total = successes = failures = 0.0
    steps = 0
    for row in range(len(starts)):
        rekey(scratch.stream, 0, row)  # the same noise for every agent
        steps, cost, outcome = _episode(
            f, task, agent, scratch, weights, (starts[row, 0], starts[row, 1]), 0.0, task.time_limit
        )
        total += cost if outcome == SUCCESS else max(cost, task.cost_of_missing)
        successes, failures = successes + (outcome == SUCCESS), failures + (outcome == FAILURE)
    return total / len(starts), successes / len(starts), failures / len(starts), steps


@inlined
def _start(f: Approximator, task: Task, agent: Agent, stream: Stream) -> State:
    across, up = uniform(stream), uniform(stream)
    if uniform(stream) < agent.usual_starts:
        first, last = task.evaluation_starts[0], task.evaluation_starts[-1]
        return first[0] + across * (last[0] - first[0]), first[1] + up * (last[1] - first[1])
    left, right, bottom, top = f.box
    return left + across * (right - left), bottom + up * (top - bottom)


@inlined
def _is_tested(epoch: int) -> bool:
    """Testing the policy costs many episodes, so it is done ever more rarely, down to one in 128."""
    every = 4
    while every < 128 and 16 * every <= epoch:
        every *= 2
    return epoch % every == 0


@kernel
def train(
    f: Approximator,
    task: Task,
    agent: Agent,
    scratch: Scratch,
    state: Floats,
    first_epoch: int,
    stop: int,
    tests: bool,
    watched: Ints,
    records: Floats,
) -> int:
    """An episode of up to `stop` steps for each record. Returns how many, or −n if the n-th blew up."""
    figures = state[len(scratch.traces) :]
    for done in range(len(records)):
        epoch = first_epoch + done
        rekey(scratch.stream, agent.seed + 1, epoch)
        start = _start(f, task, agent, scratch.stream)
        steps, _cost, outcome = _episode(
            f, task, agent, scratch, state, start, 1 / (1 + epoch / agent.cooling), stop
        )
        if steps < 0:
            return -(done + 1)
        forgetting = max(FORGETTING, 1 / epoch)
        figures[GOALS] += forgetting * ((outcome == SUCCESS) - figures[GOALS])
        figures[FAILURES] += forgetting * ((outcome == FAILURE) - figures[FAILURES])
        figures[STEPS], figures[TOTAL_STEPS] = steps, figures[TOTAL_STEPS] + steps
        if tests and _is_tested(epoch):
            tested = act(f, task, agent, scratch, state, task.evaluation_starts)
            figures[MEAN_COST], figures[SUCCESS_RATE], figures[FAILURE_RATE] = tested[:3]
        for index in range(len(figures)):
            records[done, index] = figures[index]
        for index in range(len(watched)):
            records[done, len(figures) + index] = state[watched[index]]
    return len(records)
