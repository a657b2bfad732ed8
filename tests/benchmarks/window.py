"""Frame times in the real window while it trains flat out. It needs a 1920×1080 display, such as Xvfb's."""

import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QRect, QTimer
from PySide6.QtWidgets import QApplication

from engine.core.table import Table
from engine.experiment.session import Session
from engine.experiment.speed import FLAT_OUT
from engine.figures.change import Change
from engine.runs.run import Position
from engine.scenarios import SCENARIOS
from gui.app import application
from gui.memory import Memory
from gui.views.sharpening import Sharpener
from gui.window import Window
from tests.benchmarks.timing import chosen, header, peak_megabytes, row

SECONDS, TRIES = float(os.environ.get("BENCHMARK_SECONDS", 1.5)), 3
_RANDOM = np.random.default_rng(0)
LARGE = {
    "perceptron, 1,000 × 16": (
        "perceptron",
        Change(
            table=Table.of(
                np.column_stack([_RANDOM.normal(size=(1000, 16)).round(2), _RANDOM.integers(0, 2, 1000)])
            )
        ),
    ),
    "playground, 8 × 128": ("playground", Change({"hidden": [128] * 8})),
}


def spin(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def settle(window):
    while not window.desk.settled:
        spin(0.02)


def present(window, presenting):
    """With no window manager, as under Xvfb, a window that asks for the full screen keeps its size."""
    window.present(presenting)
    window.setGeometry(window.screen().geometry() if presenting else QRect(0, 0, 1280, 720))
    spin(0.1)
    assert window.size().toTuple() == ((1920, 1080) if presenting else (1280, 720))


class TimedWindow(Window):
    """A frame is one tick of the window's clock with all the layout and painting that it causes."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.frames = []  # when it began, how long it took, and the snapshot on show
        self.clock.timeout.disconnect()
        self.clock.timeout.connect(self._timed_tick)

    def _timed_tick(self):
        began = time.perf_counter()
        self.clock.tick()
        QApplication.sendPostedEvents()
        self.frames.append(
            (
                began,
                time.perf_counter() - began,
                (self.desk.stage.snapshot and self.desk.stage.snapshot.position.epoch) or 0,
            )
        )


def measure(window, name, change, seed):
    """For a seed that has not been trained yet."""
    window.desk.show_scenario(SCENARIOS[name])
    player = window.desk.player
    player.apply(replace(change, seed=seed, position=Position()))
    player.set_speed(FLAT_OUT)
    player.go(Position(1))
    settle(window)
    player.go(Position(10**9))  # as Play does flat out, but with no stop at convergence
    window.frames.clear()
    spin(SECONDS)
    starts, lengths, shown = np.array(window.frames).T
    endless = not player.settled
    player.pause()
    settle(window)
    began = time.perf_counter()
    Session(player.experiment).seek(player.position)
    share = (time.perf_counter() - began) / SECONDS if endless else np.nan
    stall = max(lengths.max(), np.diff(starts).max(initial=0))
    painted = lengths[lengths >= min(0.001, lengths.max())]  # the other ticks only look for news
    return 1000 * np.quantile(painted, 0.95), 1000 * stall, np.count_nonzero(np.diff(shown)) / SECONDS, share


def summary(window, name, change):
    """The worst stall, and the medians of the rest, over a few tries."""
    seeds = range(1 + TRIES * window.desk.presenting, 1 + TRIES * (1 + window.desk.presenting))
    frames, stalls, pictures, shares = zip(
        *(measure(window, name, change, seed) for seed in seeds), strict=True
    )
    share = "ends" if np.isnan(shares).all() else f"{np.nanmedian(shares):.0%}"
    return np.median(frames), max(stalls), np.median(pictures), share


def opening_stall(window, name):
    """The longest that the event loop is held up while a scenario first opens."""
    beats, timer = [time.perf_counter()], QTimer(interval=2)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    window.desk.show_scenario(SCENARIOS[name])
    settle(window)
    spin(0.05)
    timer.stop()
    return 1000 * np.diff(beats).max()


def main():
    application()
    cases = {name: (name, Change()) for name in SCENARIOS} | LARGE
    with tempfile.TemporaryDirectory() as folder:
        window = TimedWindow(SCENARIOS["and"], Memory(Path(folder)))
        window.show()
        settle(window)
        stalls = {name: opening_stall(window, name) for name in SCENARIOS}
        print(
            f"Longest stall on first opening: {max(stalls.values()):.0f} ms, {max(stalls, key=stalls.get)}.\n"
        )
        columns = "Longest stall", "New pictures a second", "Training rate"
        header("Scenario", "95% of frames (ms)", *columns, "Presenting: 95% of frames", *columns)
        for title in chosen(cases):
            found = []
            for presenting in (False, True):
                present(window, presenting)
                found += summary(window, *cases[title])
            row(title, *found)
        spin(1)
        began = time.perf_counter()
        while not all(each.is_done for each in window.findChildren(Sharpener)):
            spin(0.1)
        print(f"\nThe last maps were sharp {1 + time.perf_counter() - began:.0f} s after pausing.")
        began = time.process_time()
        spin(4)
        busy = (time.process_time() - began) / 4
        print(f"\nPaused: {busy:.1%} of a core. Peak memory: {peak_megabytes():.0f} MB.")
        window.close()
