"""Epochs a second through `epochlab run`, against jitted JAX and scikit-learn."""

from functools import partial
from unittest.mock import patch

import numba

from engine.kernels.compiler import HAS_WIDE_REGISTERS
from engine.kernels.simd import differs, lane, zeros
from tests.benchmarks.peers import jax_rate, scikit_learn_rate
from tests.benchmarks.timing import best_seconds, command, header, row
from tests.helpers import experiment_of

NETS = [  # hidden layers, batch, and about a second's epochs
    ([4, 2], 10, 40_000),
    ([4, 2], 1, 20_000),
    ([8] * 6, 10, 10_000),
    ([64, 64], 10, 4000),
    ([5, 11, 3], 5, 15_000),
    ([16, 16], 25, 20_000),
    ([32, 32], 10, 10_000),
    ([64, 64], 1, 1500),
    ([32], 250, 30_000),
    ([48], 125, 20_000),
    ([96, 96], 50, 2000),
    ([128] * 3, 50, 700),
]
MODELS = {"mlp": 1500, "rbf": 1000, "softmax": 1500, "gauss-sigmoid": 1500}
LANES = 32 if HAS_WIDE_REGISTERS else 8  # four of these fill the processor, and fit its registers
DIGITS = {"dataset": "digits", "hidden": [40], "batch": 16, "optimiser": "adam", "test_share": 0}


def timed(name, epochs, **settings):
    """The command's epochs a second, the same on one core, and the learner that it trains."""
    words = (f"--set={key}={value}" for key, value in settings.items())
    job = partial(command, "run", name, "--epochs", epochs, *words)
    with patch("engine.kernels.partner.core_count", lambda: 1):
        alone = epochs / best_seconds(job, 2)
    return epochs / best_seconds(job), alone, experiment_of(name, **settings).learner


@numba.njit
def _multiply_adds(repeats, seed):
    a = b = c = d = zeros(LANES) + seed
    for _ in range(repeats):
        a, b, c, d = a * seed + 0.1, b * seed + 0.2, c * seed + 0.3, d * seed + 0.4
    return lane(a + b + c + d, 0) + differs(a + b, c + d)


def share_of_peak(learner, rate):
    """Of one core's multiply-adds: three for each weight and row, less the inputs' errors."""
    net, peak = learner.net, 4 * LANES * 10**7 / best_seconds(lambda: _multiply_adds(10**7, 0.5))
    return rate * len(learner.training.x) * (3 * net.dense_count - net.inputs * net.widths[1]) / peak


def main():
    header(
        "Hidden layers, batch", "EpochLab", "JAX", "scikit-learn", "× JAX", "On one core", "Of a core's peak"
    )
    for hidden, batch, epochs in NETS:
        ours, alone, learner = timed(
            "playground", epochs, hidden=hidden, batch=batch, points=250, test_share=0
        )
        theirs = jax_rate(learner, epochs // 4)
        ratios = f"{ours / theirs:.1f}", f"{alone / theirs:.1f}", f"{share_of_peak(learner, alone):.0%}"
        row(f"{hidden}, {batch}", ours, theirs, scikit_learn_rate(learner, 40), *ratios)
    print()
    header("With its own optimiser", "EpochLab", "JAX", "× JAX", "On one core")
    jobs = {
        model: ("gauss-sigmoid", epochs, {"model": model, "points": 1000, "test_share": 0})
        for model, epochs in MODELS.items()
    }
    for title, (name, epochs, settings) in (jobs | {"digits": ("playground", 1200, DIGITS)}).items():
        ours, alone, learner = timed(name, epochs, **settings)
        theirs = jax_rate(learner, epochs // 4)
        row(title, ours, theirs, f"{ours / theirs:.1f}", f"{alone / theirs:.1f}")
