"""The largest table, through the command and the window. The window's part needs a display."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from engine.figures.change import Change
from engine.scenarios import SCENARIOS
from gui.app import application
from gui.memory import Memory
from gui.window import Window
from tests.benchmarks.timing import header, row
from tests.benchmarks.window import settle, spin
from tests.helpers import ROOT

ROWS, INPUTS = 200_000, 128


def write_table(path):
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        file.write(",".join([*(f"c{n}" for n in range(INPUTS)), "label"]) + "\n")
        for _ in range(ROWS // 1000):
            rows = rng.normal(size=(1000, INPUTS)).round(4).tolist()
            file.writelines(f"{','.join(map(repr, x))},{int(sum(x[:5]) > 0)}\n" for x in rows)


def timed(title, job):
    """How long it takes, and the longest that the event loop is held up meanwhile."""
    beats, timer = [time.perf_counter()], QTimer(interval=2)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    job()
    spin(0.02)
    timer.stop()
    row(title, f"{beats[-1] - beats[0]:.1f}", 1000 * np.diff(beats).max())


def accept_preview():
    if hasattr(dialog := QApplication.activeModalWidget(), "ok"):
        QTimer.singleShot(0, dialog.ok.click)
    else:
        QTimer.singleShot(50, accept_preview)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder, began = Path(name), write_table(Path(name) / "large.csv") or time.perf_counter()
        words = "run", "playground", "--data", "large.csv", "--epochs", "2", "--save", "large.epochlab"
        child = subprocess.Popen(
            [sys.executable, ROOT / "main.py", *words], cwd=folder, stdout=subprocess.DEVNULL
        )
        peak = os.wait4(child.pid, 0)[2].ru_maxrss / 1e6
        print(f"Read, two epochs and save: {time.perf_counter() - began:.1f} s, {peak:.2f} GB.\n")
        application()
        header("In the window", "Seconds", "Longest stall (ms)")
        for first in (True, False):
            window = Window(SCENARIOS["playground" if first else "and"], Memory(folder / "memory"))
            window.show()
            settle(window)
            desk = window.desk
            if first:
                accept_preview()
                timed(
                    "opening the table", lambda w=window: (w.files.open_any(folder / "large.csv"), settle(w))
                )
                timed(
                    "changing a setting",
                    lambda w=window: (w.desk.attempt(lambda: Change({"hidden": [8]})), settle(w)),
                )
            else:
                timed(
                    "reopening its scenario",
                    lambda w=window: (w.desk.show_scenario(SCENARIOS["playground"]), settle(w)),
                )
            desk.attempt(partial(Change, {"rate": 0.002 + first / 1000}))
            timed("quitting just after an edit", window.close)
