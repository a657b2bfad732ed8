import shutil
import subprocess
import time

import pytest

from engine.cli import preparing
from engine.kernels import store
from tests.helpers import kernels

USUAL_CACHE = store.CACHE


@pytest.fixture
def started(monkeypatch, tmp_path):
    """The processes that are started in the background, with an empty cache."""
    processes, start = [], subprocess.Popen
    monkeypatch.setenv("EPOCHLAB_CACHE", str(tmp_path))
    monkeypatch.setattr(store, "CACHE", tmp_path / store.KEY)
    monkeypatch.setattr(
        subprocess, "Popen", lambda *words, **more: processes.append(start(*words, **more)) or processes[-1]
    )
    return processes


def test_a_first_launch_compiles_in_the_background_until_it_quits(started):
    store.CACHE.mkdir()
    for path in USUAL_CACHE.glob("*.descent.train.*"):  # if it is there: it alone would take half a minute
        shutil.copy(path, store.CACHE)
    before = set(store.CACHE.glob("*.nbc"))
    with preparing.meanwhile():
        (process,) = started
        while set(store.CACHE.glob("*.nbc")) == before:
            assert process.poll() is None
            time.sleep(0.1)
    assert process.poll() is not None


def test_nothing_is_started_once_all_is_ready_or_if_it_could_not_be_kept(started, monkeypatch, tmp_path):
    assert store.worth_preparing()
    store.mark_ready()
    (tmp_path / "a file").touch()
    for cache in (store.CACHE, tmp_path / "a file" / store.KEY):
        monkeypatch.setattr(store, "CACHE", cache)
        with preparing.meanwhile():
            assert not started


def test_prepare_reaches_every_kernel(command):
    assert command("prepare")[:2] == (0, "Ready.\n")
    assert len(kernels()) >= 7
    assert [kernel for kernel in kernels() if not kernel.signatures] == []
    assert not store.worth_preparing()
