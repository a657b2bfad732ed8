"""Compiling every kernel ahead of its first use."""

import ctypes
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.experiment.experiment import Experiment
from engine.experiment.scenario import AnyScenario
from engine.experiment.session import Session
from engine.kernels import store
from engine.runs.run import Position

_PREPARE = (sys.executable, str(Path(__file__).parents[2] / "main.py"), "prepare")


def compile_for(scenario: AnyScenario) -> None:
    experiment = Experiment.opening(scenario)
    presets = (experiment.changed(preset.change, Position())[0] for preset in scenario.setup.presets)
    for variant in (experiment, *presets):
        session = Session(variant)
        session.seek(Position(1))
        scene = session.scene()
        for panel in scenario.layout.panels.values():
            panel.draw(scene)


def _start_at_low_priority() -> "subprocess.Popen[bytes]":
    quiet = subprocess.DEVNULL
    if sys.platform == "win32":
        flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
        return subprocess.Popen(_PREPARE, stdin=quiet, stdout=quiet, stderr=quiet, creationflags=flags)
    process = subprocess.Popen(_PREPARE, stdin=quiet, stdout=quiet, stderr=quiet)
    os.setpriority(os.PRIO_PROCESS, process.pid, 19)
    return process


@contextmanager
def meanwhile() -> Iterator[None]:
    """In a process of its own, since the compiler would keep the GIL from the window."""
    process = _start_at_low_priority() if store.worth_preparing() else None
    try:
        yield
    finally:
        if process:
            process.kill()  # each kernel that it finished is kept
            process.wait()


def exit_at_once() -> None:
    if sys.platform == "win32":  # `_exit` unloads the DLLs, and can hang on one that a thread was loading
        ctypes.windll.kernel32.TerminateProcess(ctypes.c_void_p(-1), 0)
    os._exit(0)
