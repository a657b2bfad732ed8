"""From typing the command to the window, and from there to the first epoch. It needs a display."""

import os
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from itertools import pairwise
from pathlib import Path

TRIES = 5
FIRST_LAUNCHES = "playground", "transfer", "hill-car"


def _watched(folder, began):
    """gui.app, with a window that presses Play once it is up, and prints its times at the first epoch."""
    app, qt = import_module("gui.app"), import_module("PySide6.QtCore")

    class Watched(app.Window):
        def __init__(self, scenario, _memory):
            super().__init__(scenario, app.Memory(Path(folder)))
            self.beats, self.timer = [], qt.QTimer(interval=2, timeout=self.beat)

        def paintEvent(self, _event):
            if not self.timer.isActive():
                self.timer.start()

        def beat(self):
            self.beats.append(time.time())
            if len(self.beats) == 1:
                self.desk.player.play()
            elif self.desk.stage.snapshot and self.desk.stage.snapshot.position.epoch:
                stall = max(later - earlier for earlier, later in pairwise(self.beats))
                print(self.beats[0] - began, self.beats[-1] - self.beats[0], stall, flush=True)
                os._exit(0)

    app.Window = Watched
    return app


def _launched(name, cache=None):
    """Seconds to the window, from it to the first epoch, and of the longest stall between them."""
    with tempfile.TemporaryDirectory() as folder:
        words = [sys.executable, "-m", __name__, folder, str(time.time()), name]
        environment = (
            os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | ({"XDG_CACHE_HOME": cache} if cache else {})
        )
        return [float(word) for word in subprocess.check_output(words, env=environment).split()]


def main():
    # Not at the top, where they would load the engine before the launch does.
    from engine.scenarios import SCENARIOS
    from tests.benchmarks.timing import chosen, header, row

    def show(title, launches):
        windows, epochs, stalls = zip(*launches, strict=True)
        row(title, f"{min(windows):.2f} to {max(windows):.2f}", f"{max(epochs):.2f}", 1000 * max(stalls))

    header("Scenario", "To the window (s)", "Then to the first epoch, at worst", "Longest stall (ms)")
    for name in chosen(SCENARIOS):
        _launched(name)
        show(name, [_launched(name) for _ in range(TRIES)])
    for name in FIRST_LAUNCHES if sys.platform == "linux" else ():  # only there can the cache be moved
        with tempfile.TemporaryDirectory() as cache:
            show(f"{name}, first ever", [_launched(name, cache)])


if __name__ == "__main__":
    entry, (folder, began) = import_module("main"), sys.argv[1:3]
    entry.import_module = lambda _name: _watched(folder, float(began))
    del sys.argv[1:3]
    entry.main()
