"""Frame times in the real window while it trains flat out. It needs a 1920×1080 display, such as Xvfb's."""

import os
import resource
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QAbstractEventDispatcher, QEventLoop, QTimer

from engine.change import Change
from engine.pace import FLAT_OUT
from engine.run import Position
from engine.scenarios import SCENARIOS
from engine.session import Session
from engine.table import Table
from gui.app import application
from gui.memory import Memory
from gui.window import Window
from tests.benchmarks.timing import header, row

SECONDS = float(os.environ.get("BENCHMARK_SECONDS", 2))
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
    while not window.settled:
        spin(0.02)


def frame_times(seconds):
    """A frame is all that the GUI thread does between waking and going back to sleep."""
    dispatcher, woke, busy = QAbstractEventDispatcher.instance(), [], []

    def awake():
        woke.append(time.perf_counter())

    def asleep():
        busy.extend(time.perf_counter() - began for began in woke[:1])
        woke.clear()

    dispatcher.awake.connect(awake)
    dispatcher.aboutToBlock.connect(asleep)
    spin(seconds)
    dispatcher.awake.disconnect(awake)
    dispatcher.aboutToBlock.disconnect(asleep)
    return 1000 * np.array([taken for taken in busy if taken > 0.001] or [0])


def measure(window, name, change):
    window.show_scenario(SCENARIOS[name])
    player = window.player
    player.apply(
        replace(change, seed=1 + window.presenting, position=Position())
    )  # a seed that has not been trained
    player.set_speed(FLAT_OUT)
    player.go(Position(1))
    settle(window)
    player.go(Position(10**9))
    frames, epochs = frame_times(SECONDS), player.position.epoch
    endless = not player.settled
    player.pause()
    settle(window)
    began = time.perf_counter()
    Session(player.experiment).seek(Position(epochs))
    share = f"{(time.perf_counter() - began) / SECONDS:.0%}" if endless else "ends"
    return f"{np.quantile(frames, 0.95):.0f}", f"{frames.max():.0f}", share


def main():
    application()
    wanted = os.environ.get("BENCHMARK_SCENARIOS", "").split(";")
    cases = {name: (name, Change()) for name in SCENARIOS} | LARGE
    with tempfile.TemporaryDirectory() as folder:
        window = Window(SCENARIOS["and"], Memory(Path(folder)))
        window.show()
        header(
            "Scenario",
            "95% of frames (ms)",
            "Longest",
            "Training rate",
            "Presenting: 95%",
            "Longest",
            "Training rate",
        )
        for title, case in cases.items():
            if title in wanted or wanted == [""]:
                found = []
                for presenting in (False, True):
                    window.present(presenting)
                    found += measure(window, *case)
                row(title, *found)
        spin(5)
        began = time.process_time()
        spin(4)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        print(f"\nPaused: {(time.process_time() - began) / 4:.1%} of a core. Peak memory: {peak:.0f} MB.")
        window.close()
