"""An epoch over a large table can be given up, and nothing comes of it."""

import threading

import numpy as np
import pytest

from engine.core import background
from engine.experiment.session import Session
from engine.kernels import partner
from engine.learners.network import descent
from engine.runs.run import Position
from engine.sweeps import sweep
from tests.helpers import experiment_of, long_epochs, session_of


@pytest.fixture
def all_are_long(monkeypatch):
    monkeypatch.setattr(descent, "LONG_EPOCH", 1)


@pytest.mark.parametrize("batch", [1, 250])
def test_a_kernel_whose_job_is_over_neither_trains_nor_measures(batch, monkeypatch):
    learner = experiment_of("playground", hidden=[64, 64], batch=batch).learner
    start = learner.start()
    monkeypatch.setattr(partner, "new_signals", lambda: np.array([0, 0, 0, 1]))
    stretch = learner.advance(start, 1, 1, False)
    assert np.array_equal(stretch.state, start) and stretch.records[0, 0] == 0


@pytest.mark.parametrize("name", ["playground", "compare"])
def test_a_run_that_gave_up_goes_on_to_the_same_bits(name, all_are_long):
    session, looks = session_of(name, 2), iter([False, False, True])
    with background.giving_up_when(lambda: next(looks, True)):
        session.seek(Position(10_000))
    assert session.position.epoch < 10_000
    target = session.position.epoch + 3
    session.seek(Position(target))
    for run, fresh in zip(session.runs, session_of(name, target).runs, strict=True):
        assert np.array_equal(run.state_at(target), fresh.state_at(target))
        assert np.array_equal(run.history.until(target), fresh.history.until(target), equal_nan=True)


def test_a_replay_is_given_up_on_every_thread(all_are_long):
    def replay():
        return background.stoppable(lambda: replayed.append(1), lambda: None)

    replayed = []
    with background.giving_up_when(lambda: True):
        background.side_by_side([replay] * 3)
    assert not replayed


def test_ctrl_c_ends_the_epoch_in_hand():
    def ctrl_c():
        if next(looks):
            raise KeyboardInterrupt

    session, looks, threads = Session(long_epochs()), iter([False, True]), set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt), background.giving_up_when(ctrl_c):
        session.seek(Position(1))
    assert session.runs[0].frontier == 0
    for thread in set(threading.enumerate()) - threads:
        thread.join(30)
        assert not thread.is_alive()


def test_a_cancelled_sweep_ends_the_epoch_in_hand(monkeypatch):
    stop, start, sessions = threading.Event(), background.in_background, []
    monkeypatch.setattr(background, "in_background", lambda job: (start(job), stop.set())[0])
    monkeypatch.setattr(sweep, "Session", lambda given: sessions.append(Session(given)) or sessions[0])
    assert sweep._outcomes(1, ("", long_epochs()), stop) == []
    assert sessions[0].runs[0].frontier == 0
