import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from numba.core.dispatcher import Dispatcher
from scipy.spatial import KDTree

from engine.core.geometry import grid
from engine.core.numerals import show_to
from engine.core.table import Table
from engine.experiment.calculation import answer_key
from engine.experiment.experiment import Experiment
from engine.experiment.session import Session
from engine.figures.change import Change
from engine.kernels import compiler
from engine.runs.run import Position
from engine.scenarios import SCENARIOS

ROOT = Path(__file__).parent.parent


def experiment_of(name, table=None, seed=0, **settings):
    scenario = SCENARIOS[name]
    if table is None and not settings and not seed:
        return Experiment.opening(scenario)
    return Experiment.opening(scenario).changed(Change(settings, table, seed, afresh={}), Position())[0]


def long_epochs():
    """Each takes seconds."""
    table = Table.of(np.random.default_rng(0).normal(size=(8000, 3)))
    return experiment_of("playground", table, hidden=[128] * 8, batch=1, optimiser="adam")


def session_of(name, *position, **given):
    session = Session(experiment_of(name, **given))
    session.seek(Position(*position))
    return session


def apply(session, change: Change):
    experiment, position = session.experiment.changed(change, session.position)
    session.load(experiment)
    if change.view:
        session.show(change.view(session.view))
    session.seek(position)


def figure(session, panel):
    return session.experiment.scenario.layout.panels[panel].draw(session.scene())


def cells(sheet):
    return [[sheet.cell(row, column) for column in range(len(sheet.headings))] for row in range(sheet.length)]


def frame_of(name, *position, **given):
    return session_of(name, *position, **given).scene().frame


def look_at(session, **fields):
    session.show(replace(session.view, **fields))


def states(session):
    return [
        frame.state.tolist() if isinstance(frame.state, np.ndarray) else frame.state
        for frame in session.scene().frames
    ]


def filled_in(calculation, written=None):
    lines = calculation.worked(written or {}, calculation.epochs)
    cells = {
        (row, column): cell.value for row, line in enumerate(lines) for column, cell in enumerate(line.cells)
    }
    return {
        answer_key(place): show_to(value, calculation.decimals)
        for place, value in (cells | (written or {})).items()
    }


def narrowing(frame):
    """The Gaussians' median width, as a share of what it was at the start."""
    net = frame.learner.net
    return np.median(net.sigmas(frame.state) / net.sigmas(frame.state_at(0)))


def distances_to_an_edge(frame):
    """The Gaussians' median distance from a jump of the target: at the start, and now."""
    points = grid(frame.learner.table.canvas, 160).reshape(160, 160, 2)
    heights = frame.learner.truth(points.reshape(-1, 2)).reshape(160, 160)
    edges = KDTree(points[np.hypot(*np.gradient(heights)) > 0])
    return [
        np.median(edges.query(frame.learner.net.centres(state))[0])
        for state in (frame.state_at(0), frame.state)
    ]


def kernels():
    """The compiled functions that Python calls."""
    return {
        found
        for name, module in list(sys.modules.items())
        if name.startswith("engine.")
        for found in vars(module).values()
        if isinstance(found, Dispatcher) and isinstance(found._cache, compiler._Cache)
    }
