"""Epochs a second through `epochlab run`, against jitted JAX and scikit-learn."""

from functools import partial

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
    ([128] * 3, 50, 500),
]
MODELS = {"mlp": 1500, "rbf": 400, "softmax": 800, "gauss-sigmoid": 1200}


def timed(name, epochs, **settings):
    """The command's epochs a second, and the learner that it trains."""
    words = (f"--set={key}={value}" for key, value in settings.items())
    seconds = best_seconds(partial(command, "run", name, "--epochs", epochs, *words))
    return epochs / seconds, experiment_of(name, **settings).learner


def main():
    header("Hidden layers, batch", "EpochLab", "JAX", "scikit-learn", "× JAX")
    for hidden, batch, epochs in NETS:
        ours, learner = timed("playground", epochs, hidden=hidden, batch=batch, points=250, test_share=0)
        theirs = jax_rate(learner, epochs // 4)
        row(f"{hidden}, {batch}", ours, theirs, scikit_learn_rate(learner, 40), f"{ours / theirs:.1f}")
    print()
    header("Tuned model, 1,000 points, batch 1", "EpochLab", "JAX", "× JAX")
    for model, epochs in MODELS.items():
        ours, learner = timed("gauss-sigmoid", epochs, model=model, points=1000, test_share=0)
        theirs = jax_rate(learner, epochs // 4)
        row(model, ours, theirs, f"{ours / theirs:.1f}")
