import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import norm

from engine.core.table import Table
from engine.experiment.report import report
from engine.files.experiment_file import load
from tests.helpers import ROOT, distances_to_an_edge, frame_of, narrowing, session_of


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


@pytest.mark.parametrize("target", ["discs", "random"])
def test_by_default_the_gaussians_travel_to_the_edges_and_narrow(target):
    frame = frame_of("gauss-sigmoid", 200, target=target)
    before, after = distances_to_an_edge(frame)
    assert after < 0.7 * before
    assert narrowing(frame) < 0.95


def test_the_pull_climbs_the_likelihood_of_the_errors():
    rng = np.random.default_rng(0)
    table, given = Table.of(rng.normal(size=(12, 4))), {"model": "rbf", "gaussians": 5, "gaussian_pace": 1}
    given |= {"optimiser": "descent", "rate": 1, "batch": 12, "l2": 0, "spread": 1}
    plain, pulled = (frame_of("gauss-sigmoid", 1, table=table, pull=pull, **given) for pull in (0, 0.6))
    net, start, (x, t) = plain.learner.net, plain.origin, plain.learner.training
    sizes = np.abs((net.values(start, x) - t) * net.block(start, 1)[0, 1:] * net.values(start, x, 0))

    def likelihood(block):
        densities = norm.logpdf(x[:, None], block[:, :3], np.exp(block[:, 3:])).mean(axis=2)
        return 0.6 * (sizes * densities).sum() / len(x)

    block = net.block(start, 0)
    slopes = approx_fprime(block.ravel(), lambda flat: likelihood(flat.reshape(block.shape))).reshape(
        block.shape
    )
    slopes[:, :3] *= net.sigmas(start) ** 2
    assert net.block(pulled.state - plain.state, 0) == pytest.approx(slopes, abs=1e-8)
    assert np.abs(slopes).max() > 1e-4
    assert pulled.learner.gradient(start) == pytest.approx(plain.learner.gradient(start))


@pytest.mark.parametrize("optimiser", ["descent", "momentum", "adagrad", "rmsprop"])
@pytest.mark.parametrize("model", ["mlp", "rbf", "softmax", "gauss-sigmoid"])
def test_every_model_learns_with_every_optimiser(model, optimiser):
    errors = frame_of("gauss-sigmoid", 60, model=model, optimiser=optimiser, anneal=60).curve(3)[:, 1]
    assert errors[-1] < 0.05  # the variance is 0.12


def test_a_file_from_before_the_pull_has_none():
    old = load(ROOT / "tests" / "data" / "format-1" / "gauss-sigmoid.epochlab").experiment
    assert (old.settings.pull, old.learner.pull) == (0, 0)
