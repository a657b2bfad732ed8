import numpy as np
import pytest

from engine.core.table import Table
from engine.experiment.report import report
from tests.helpers import frame_of, session_of


@pytest.mark.parametrize(("epoch", "share"), [(1, 1), (3, 0.505), (5, 0.01), (9, 0.01)])
def test_an_annealed_step_is_the_gradient_times_the_cosines_share(epoch, share):
    table = Table.of(np.array([[1, 0.5, 0.3], [0, 1, 0.8]]))
    given = {"table": table, "optimiser": "descent", "batch": 2, "rate": 0.1, "goal": 0}
    annealed, steady = (frame_of("xor-backprop", anneal=anneal, **given).learner for anneal in (4, 0))
    state = steady.start()
    slow, full = (state - each.advance(state, epoch, 1, False).state for each in (annealed, steady))
    assert np.abs(full).max() > 1e-4
    assert slow[: steady.net.size] == pytest.approx(share * full[: steady.net.size])


def test_a_random_map_follows_its_seed():
    first, again, other = (
        report(session_of("gauss-sigmoid", 1, seed=seed, target="random"))["final"]["test_mse"]
        for seed in (7, 7, 8)
    )
    assert first == again != other


def test_by_default_the_gaussians_move_and_some_narrow():
    start, end = (report(session_of("gauss-sigmoid", at))["final"] for at in (0, 200))
    assert np.median(np.linalg.norm(np.subtract(end["centres"], start["centres"]), axis=1)) > 0.02
    assert np.min(end["widths"]) < 0.9 * np.min(start["widths"])
