"""How quickly any epoch of a million-epoch run is ready to paint. The training takes half an hour."""

import time

import numpy as np

from engine.run import Position
from engine.snapshot import snapshot_of
from tests.benchmarks.timing import header, row
from tests.helpers import session_of

NAMES = "xor xor-backprop playground rbf value-iteration hill-car puddle-world mountain-car gauss-sigmoid"


def main():
    header("A million epochs of", "Slowest of 50 jumps, with its figures (ms)")
    for name in NAMES.split():
        session, slowest = session_of(name, 10**6), 0
        panels = [slot[0].id for slot in session.experiment.scenario.slots]
        snapshot_of(session, panels)  # one-off jobs, such as the reference solution
        for epoch in np.random.default_rng(0).integers(0, 10**6, 50):
            began = time.perf_counter()
            session.seek(Position(int(epoch)))
            snapshot_of(session, panels)
            slowest = max(slowest, time.perf_counter() - began)
        row(name, 1000 * slowest)
