"""Temporal-difference learning, compiled. All three agents are one rule: w += rate × δ × traces.

They differ in what δ compares and in which outputs a step makes eligible. An actor-critic's output 0
is the value and the rest are its policy; Sarsa and Q-learning have a value for each action.
"""

import math
from typing import NamedTuple

from engine.arrays import Floats, Ints
from engine.chance import Stream, normal, rekey, uniform
from engine.compiler import helper, inlined, kernel
from engine.control.approximator import Approximator, estimate, mark_eligible
from engine.control.dynamics import FAILURE, GOING, SUCCESS, TIME_OUT, move
from engine.network.lanes import WIDTH, if_above
from engine.network.matrices import Matrix, item, load, matrix, store
from engine.network.passes import errors_of, outputs_of

ACTOR_CRITIC, SARSA, Q_LEARNING = range(3)
# A log has a row for each step, and one more that holds only the last state.
A, B, ACTION, REWARD, VALUE, NEXT_VALUE, TD_ERROR = LOGGED = range(7)
# The state ends in these running figures, which are also an episode's record.
MEAN_COST, SUCCESS_RATE, FAILURE_RATE, GOALS, FAILURES, STEPS, TOTAL_STEPS = FIGURES = range(7)
BLOWN_UP = 1e6
FORGETTING = 0.02  # of the running shares of outcomes


class Task(NamedTuple):
    world: int
    actions: Floats
    continuous: bool
    noisy: bool
    time_limit: int
    reward_per_cost: float
    goal_reward: float
    evaluation_starts: Floats


class Agent(NamedTuple):
    kind: int
    seed: int
    rate: float
    discount: float
    trace_decay: float
    exploration: float
    actor_pace: float
    cooling: float
    usual_starts: float  # the share of episodes that begin among the evaluation starts


class Scratch(NamedTuple):
    traces: Floats
    log: Floats
    stream: Stream


@inlined
def _best(outputs: Matrix, first: int, count: int) -> int:
    best = 0
    for k in range(1, count):
        if item(outputs, 0, first + k) > item(outputs, 0, first + best):
            best = k
    return best


@helper
def _choose(
    f: Approximator, task: Task, agent: Agent, exploration: float, stream: Stream
) -> tuple[float, int]:
    """The action, and the output that values it. Leaves each output's eligibility in `errors_of`."""
    outputs, credit, count = outputs_of(f.work), errors_of(f.work), len(task.actions)
    if agent.kind != ACTOR_CRITIC:
        explores = exploration > 0 and uniform(stream) < exploration
        chosen = int(uniform(stream) * count) if explores else _best(outputs, 0, count)
        for k in range(count):
            store(credit, 0, k, 1.0 if k == chosen else 0.0)
        return task.actions[chosen], chosen
    store(credit, 0, 0, 1.0)
    if task.continuous:
        mean, noise = item(outputs, 0, 1), exploration * normal(stream) if exploration > 0 else 0.0
        store(credit, 0, 1, agent.actor_pace * noise)
        return task.actions[-1] * min(max(mean + noise, -1), 1), 0
    # Among a few moves, each preference gets its own noise and the highest wins.
    chosen, highest = 0, -math.inf
    for k in range(count):
        noise = exploration * normal(stream) if exploration > 0 else 0.0
        store(credit, 0, 1 + k, agent.actor_pace * noise)
        if item(outputs, 0, 1 + k) + noise > highest:
            chosen, highest = k, item(outputs, 0, 1 + k) + noise
    return task.actions[chosen], 0


@inlined
def _learn(weights: Floats, traces: Floats, step: float, decay: float) -> None:
    w, e = matrix(weights, 0, 0), matrix(traces, 0, 0)
    for j in range(0, len(traces), WIDTH):
        trace = load(e, 0, j)
        store(w, 0, j, load(w, 0, j) + step * trace)
        store(e, 0, j, if_above(trace * trace, 1e-60, decay * trace, 0))  # never denormal


@helper
def _episode(
    f: Approximator,
    task: Task,
    agent: Agent,
    scratch: Scratch,
    weights: Floats,
    a: float,
    b: float,
    heat: float,
    stop: int,
) -> tuple[int, float, int]:
    """(steps, cost, outcome). `heat` scales the rate and the exploration; at 0 the agent only acts."""
    outputs, stream, log = outputs_of(f.work), scratch.stream, scratch.log
    exploration, steps, paid, outcome = heat * agent.exploration, 0, 0.0, GOING
    if heat > 0:
        for j in range(len(scratch.traces)):
            scratch.traces[j] = 0
    estimate(f, weights, a, b)
    action, valued = _choose(f, task, agent, exploration, stream)
    while outcome == GOING and steps < stop:
        value = item(outputs, 0, valued)
        log[steps, A], log[steps, B], log[steps, ACTION], log[steps, VALUE] = a, b, action, value
        if heat > 0:
            mark_eligible(f, weights, scratch.traces)
        noise_a, noise_b = (normal(stream), normal(stream)) if task.noisy else (0.0, 0.0)
        a, b, cost, outcome = move(task.world, a, b, action, noise_a, noise_b)
        reward = task.reward_per_cost * cost + task.goal_reward * (outcome == SUCCESS)
        next_value, decay = 0.0, agent.discount * agent.trace_decay
        if outcome == GOING:  # a time-out ends the episode, not the task, so it still bootstraps
            estimate(f, weights, a, b)
            action, valued = _choose(f, task, agent, exploration, stream)
            aimed = _best(outputs, 0, len(task.actions)) if agent.kind == Q_LEARNING else valued
            next_value, decay = item(outputs, 0, aimed), decay * (aimed == valued)
        td_error = reward + agent.discount * next_value - value
        log[steps, REWARD], log[steps, NEXT_VALUE], log[steps, TD_ERROR] = reward, next_value, td_error
        steps, paid = steps + 1, paid + cost
        if heat > 0:
            _learn(weights, scratch.traces, heat * agent.rate * td_error, decay)
            estimate(f, weights, a, b)
            if not abs(td_error) + abs(item(outputs, 0, 0)) < BLOWN_UP:
                return -1, paid, outcome
    log[steps, A], log[steps, B] = a, b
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
            f, task, agent, scratch, weights, starts[row, 0], starts[row, 1], 0.0, task.time_limit
        )
        # A quick failure must not look cheap, so it costs as much as a time-out.
        total += max(cost, task.time_limit) if outcome == FAILURE else cost
        successes, failures = successes + (outcome == SUCCESS), failures + (outcome == FAILURE)
    return total / len(starts), successes / len(starts), failures / len(starts), steps


@inlined
def _start(f: Approximator, task: Task, agent: Agent, stream: Stream) -> tuple[float, float]:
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
        a, b = _start(f, task, agent, scratch.stream)
        steps, _cost, outcome = _episode(
            f, task, agent, scratch, state, a, b, 1 / (1 + epoch / agent.cooling), stop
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
