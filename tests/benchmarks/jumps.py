"""How soon any epoch of a long run is on screen. It needs a display."""

import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from engine.runs.run import Position
from engine.scenarios import SCENARIOS
from gui.app import application
from gui.memory import Memory
from gui.window import Window
from tests.benchmarks.timing import chosen, header, peak_megabytes, row
from tests.benchmarks.window import present, spin
from tests.helpers import session_of

JUMPS = 50
A_MILLION = "xor", "xor-backprop", "playground"  # the others run for ten times their own length


def milliseconds_to_show(window, epoch):
    """From the order until every view of that epoch has been painted."""
    spin(0.05)
    began = time.perf_counter()
    window.desk.player.go(Position(epoch))
    while not window.desk.settled:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    assert window.desk.stage.snapshot.position.epoch == epoch
    return 1000 * (time.perf_counter() - began)


def measure(session):
    """The median and the slowest, in a window and then presenting."""
    found, last = [], session.position.epoch
    with tempfile.TemporaryDirectory() as folder:
        window = Window(session.experiment.scenario, Memory(Path(folder)), session)
        window.show()
        for presenting in (False, True):
            present(window, presenting)
            for epoch in (1, last):  # for one-off jobs, such as the reference solution
                milliseconds_to_show(window, epoch)
            epochs = np.random.default_rng(int(presenting)).integers(0, last + 1, JUMPS).tolist()
            times = [milliseconds_to_show(window, epoch) for epoch in epochs]
            found += [np.median(times), max(times)]
        window.close()
        window.deleteLater()
    return found


def main():
    application()
    header("Scenario", "Epochs", "Median (ms)", "Slowest", "Presenting: median", "Slowest")
    for name in chosen(SCENARIOS):
        session = session_of(name, 10**6 if name in A_MILLION else 10 * SCENARIOS[name].timing.epochs)
        row(name, session.position.epoch, *measure(session))
    print(f"\nPeak memory: {peak_megabytes():.0f} MB.")
