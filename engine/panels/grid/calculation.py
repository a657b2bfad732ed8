"""Sweeps or episodes as an exercise: their cells, and the usual slips."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from engine.core.arrays import Floats
from engine.core.numerals import show_exact, show_to
from engine.core.text import tr
from engine.experiment.calculation import MAX_LINES, Calculation, Paper
from engine.figures.change import Change
from engine.figures.kinds import Sheet
from engine.learners.grid.learner import GridLearner, Walking
from engine.learners.grid.rules import GREEDY, Model, backed_up, moved_towards, td_target
from engine.learners.grid.settings import MAX_MOVES, GridSettings, learns_by_episodes
from engine.panels.by_hand import step_sheet
from engine.panels.grid.arithmetic import rules
from engine.panels.grid.shown import ARROWS, GridScene
from engine.runs.run import Position

Found = Iterator[tuple[Any, str]]
SWEEPS_ASKED = 2


def _backup_slips(model: Model, used: Floats, other: Floats, cell: int, settings: GridSettings) -> Found:
    best = settings.method == "value-iteration"
    yield backed_up(model._replace(discount=1.0), used, cell, best), tr("the discount was left out")
    free = model._replace(rewards=np.where(model.rewards == settings.step_reward, 0, model.rewards))
    yield backed_up(free, used, cell, best), tr("the step's reward was left out")
    yield backed_up(model._replace(slip=0.0), used, cell, best), tr("the slip was left out")
    stale = (
        tr("this uses the last sweep's values")
        if settings.in_place
        else tr("this uses this sweep's new values")
    )
    yield backed_up(model, other, cell, best), stale
    yield (
        backed_up(model, used, cell, not best),
        tr("take the best move") if best else tr("take the mean of the four moves"),
    )


def _sweeps(learner: GridLearner, paper: Paper, sweeps: int, first: int, state: Floats) -> None:
    grid, s, new = learner.grid, learner.settings, state.copy()
    for epoch in range(first, first + sweeps):
        old = new.copy()
        for cell in grid.free.tolist():
            used, other = (new.copy(), old) if s.in_place else (old, new.copy())
            name = grid.name(cell)
            paper.begin(epoch, [epoch, name], tr("sweep {n}, cell {cell}", n=epoch, cell=name))
            value = backed_up(grid.model, used, cell, s.method == "value-iteration")
            new[cell] = paper.write(float(value), partial(_backup_slips, grid.model, used, other, cell, s))


def _target_slips(reward: float, discount: float, later: Floats, following: int, old: float) -> Found:
    value = later.max() if following == GREEDY else later[following]
    yield reward + value, tr("the discount was left out")
    yield discount * value, tr("the step's reward was left out")
    yield reward + discount * value - old, tr("this is the TD error; the target does not take off the old Q")
    if following != GREEDY:
        yield reward + discount * later.max(), tr("Sarsa uses the next move that is made, not the best")
    for other in later if following == GREEDY else ():
        yield reward + discount * other, tr("take the best move")


def _q_slips(old: float, target: float, rate: float) -> Found:
    yield target, tr("the learning rate was left out")
    yield old + rate * target, tr("the old Q was not taken off the target")
    yield rate * (target - old), tr("this is the change; write the new Q")
    yield old - rate * (target - old), tr("the change has the wrong sign")


def _episodes(learner: Walking, paper: Paper, episodes: int, first: int, state: Floats) -> None:
    """The moves are the run's own, whatever a student's table would have chosen."""
    grid, model, rate, q = learner.grid, learner.grid.model, learner.settings.rate, learner.q(state.copy())
    for epoch in range(first, first + episodes):
        for move, (cell, action, went, following) in enumerate(learner.log(state, epoch).tolist(), 1):
            there, reward, old = model.leads[cell, went], model.rewards[cell, went], float(q[cell, action])
            given = [epoch, grid.name(cell), ARROWS[action], show_exact(reward), grid.name(there)]
            given += ["" if following == GREEDY or model.is_exit[there] else ARROWS[following]] * (
                learner.name == "sarsa"
            )
            paper.begin(epoch, given, tr("episode {n}, move {move}", n=epoch, move=move))
            slips = partial(_target_slips, reward, model.discount, q[there].copy(), following, old)
            target = paper.write(td_target(model, q, cell, went, following), slips)
            q[cell, action] = paper.write(
                moved_towards(old, target, rate), partial(_q_slips, old, target, rate)
            )
        state = learner.partway(state, epoch, MAX_MOVES)


def _work(learner: GridLearner, first: int, state: Floats) -> Callable[[Paper, int], None]:
    if isinstance(learner, Walking):
        return partial(_episodes, learner, first=first, state=state)
    return partial(_sweeps, learner, first=first, state=state)


def constants(settings: GridSettings) -> str:
    walks = learns_by_episodes(settings)
    named = {"γ": settings.discount, tr("step reward"): settings.step_reward}
    named |= {tr("slip"): settings.slip} if settings.slip and not (walks and settings.moves) else {}
    named |= {"α": settings.rate} if walks else {}
    named |= {"ε": settings.exploration} if walks and not settings.moves else {}
    return ",  ".join(f"{name} = {show_exact(value)}" for name, value in named.items())


def calculation(learner: GridLearner) -> Calculation:
    s, grid, walks = learner.settings, learner.grid, isinstance(learner, Walking)
    exits = (
        tr("An exit's number is the reward for entering it, in place of the step's.")
        if s.exit_pays == "on-entry"
        else tr("An exit's number is its value.")
    )
    order = (
        tr("Each cell uses the newest values.")
        if s.in_place
        else tr("Each cell uses the last sweep's values.")
    )
    special = [tr("A cliff C pays its number and leads back to S.")] * bool(grid.is_cliff.any())
    special += [tr("A move slips to each side with that chance.")] * bool(s.slip and not (walks and s.moves))
    special += [tr("Where there is no a′, take the best move.")] * (s.method == "sarsa")
    cells = np.reshape(grid.cells, (grid.height, grid.width)).tolist()
    rows = [[f"y = {grid.height - at}", *row] for at, row in enumerate(cells)]
    return Calculation(
        tr("{method} by hand", method=learner.label),
        [
            ";   ".join(rule.plain for rule in rules(s)),
            constants(s),
            " ".join(
                [
                    tr("Every value starts at 0."),
                    exits,
                    tr("A move into a wall stays put."),
                    *special,
                    "" if walks else order,
                ]
            ),
        ],
        tr("Fill in the target and the new Q, move by move.")
        if walks
        else tr("Fill in each cell's new value."),
        [tr("episode"), "s", "a", "r", "s′", *["a′"] * (s.method == "sarsa")]
        if walks
        else [tr("sweep"), tr("cell")],
        [tr("td::target"), "Q"] if walks else ["V"],
        _work(learner, 1, learner.start()),
        min(
            s.epochs_asked or learner.last_epoch or (1 if walks else SWEEPS_ASKED),
            learner.last_epoch or MAX_LINES,
        ),
        s.places,
        {"map": (), "moves": ()},
        "" if s.map else tr("exercise {seed}", seed=learner.seed),
        [*rows, ["x", *map(str, range(1, grid.width + 1))]],
    )


def steps(scene: GridScene) -> Sheet:
    """Of the sweep or the episode in hand, up to this step."""
    frame, whole, epoch = scene.frame, scene.calculation(), max(1, scene.frame.position.epoch)
    lines = replace(whole, work=_work(scene.learner, epoch, frame.origin)).worked({}, 1)[: frame.step]

    def texts(row: int) -> list[str]:
        return [*lines[row].given, *(show_to(cell.value, whole.decimals) for cell in lines[row].cells)]

    revealed = 0 if frame.position.unrevealed else None
    sheet = step_sheet(scene, (whole.given, whole.asked), (len(lines), texts), frame.step - 1, revealed)
    return replace(sheet, click=lambda row: Change(position=Position(epoch, row + 1)))
