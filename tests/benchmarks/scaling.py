"""What ten times the work costs, what a second core gains, and how quickly a long run is scrubbed."""

import time
from functools import partial

import numpy as np

from engine.run import Position
from engine.snapshot import snapshot_of
from engine.sweep import Sweep
from tests.benchmarks.timing import best_seconds, command, header, row
from tests.helpers import experiment_of, session_of


def main():
    header("Ten times the", "Times the time")
    for what, words, small in [
        ("rows", "run playground --epochs 200 --set points={}", 5000),
        ("Gaussians", "run gauss-sigmoid --epochs 40 --set gaussians={}", 160),
        ("epochs", "run playground --epochs {}", 10_000),
    ]:
        less, more = (
            best_seconds(partial(command, *words.format(size).split()), 2) for size in (small, 10 * small)
        )
        row(what, f"{more / less:.1f}")
    print()
    header("Sweep", "Seconds on two threads", "× one thread")
    for name, seeds in (("xor-backprop", 100), ("playground", 20), ("gauss-sigmoid", 20), ("hill-car", 6)):
        one, two = (
            best_seconds(
                lambda n=n, name=name, seeds=seeds: list(Sweep(experiment_of(name), seeds).run(n)), 1
            )
            for n in (1, 2)
        )
        row(f"{name}, {seeds} seeds", f"{two:.2f}", f"{one / two:.2f}")
    print()
    header("A million epochs of", "Slowest of 50 jumps, with its figures (ms)")
    for name in ("xor", "xor-backprop", "playground"):
        session, slowest = session_of(name, 10**6), 0
        snapshot_of(session, [])  # the one-off check of separability
        for epoch in np.random.default_rng(0).integers(0, 10**6, 50):
            began = time.perf_counter()
            session.seek(Position(int(epoch)))
            snapshot_of(session, [slot[0].id for slot in session.experiment.scenario.slots])
            slowest = max(slowest, time.perf_counter() - began)
        row(name, 1000 * slowest)
