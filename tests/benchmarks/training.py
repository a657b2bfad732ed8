"""Epochs a second through `epochlab run`, against jitted JAX and scikit-learn, on 250 points."""

import warnings
from functools import partial
from itertools import pairwise

import jax
import jax.numpy as jnp
import numpy as np
from sklearn.neural_network import MLPRegressor

from engine.network.point_clouds import point_cloud
from tests.benchmarks.timing import best_seconds, command, header, row

jax.config.update("jax_enable_x64", True)
NETS = [([4, 2], 10, 40_000), ([4, 2], 1, 20_000), ([8] * 6, 10, 10_000), ([64, 64], 10, 4000)]
NETS += [
    ([16, 16], 25, 10_000),
    ([5, 11, 3], 5, 15_000),
    ([32], 250, 10_000),
    ([64, 64], 1, 1500),
    ([128] * 3, 50, 500),
]
DATA = point_cloud("circle", 250, 2, 0, 0).values
X, T, RATE = DATA[:, :2], 2 * DATA[:, 2:] - 1, 0.03


def jax_seconds(hidden, batch, epochs):
    """The whole loop is one compiled scan. It neither shuffles nor measures the loss, which we do."""
    random = np.random.default_rng(0)
    start = [
        (jnp.array(random.normal(size=shape) / shape[0] ** 0.5), jnp.zeros(shape[1]))
        for shape in pairwise([2, *hidden, 1])
    ]
    batches = jnp.array(X.reshape(-1, batch, 2)), jnp.array(T.reshape(-1, batch, 1))

    def loss(layers, x, t):
        for w, b in layers:
            x = jnp.tanh(x @ w + b)
        return jnp.mean((x - t) ** 2) / 2

    def step(layers, rows):
        return jax.tree.map(lambda w, slope: w - RATE * slope, layers, jax.grad(loss)(layers, *rows)), None

    def epoch(layers, _):
        return jax.lax.scan(step, layers, batches)[0], None

    train = jax.jit(lambda layers: jax.lax.scan(epoch, layers, length=epochs)[0])
    return best_seconds(lambda: jax.block_until_ready(train(start)))


def scikit_learn_seconds(hidden, batch, epochs):
    options = {"solver": "sgd", "momentum": 0, "alpha": 0, "max_iter": epochs, "n_iter_no_change": epochs}
    model = MLPRegressor(
        hidden_layer_sizes=hidden, activation="tanh", batch_size=batch, learning_rate_init=RATE, **options
    )
    with warnings.catch_warnings(action="ignore"):
        return best_seconds(lambda: model.fit(X, T[:, 0]), 1)


def main():
    header("Hidden layers, batch", "EpochLab", "JAX", "scikit-learn", "× JAX")
    for hidden, batch, epochs in NETS:
        settings = [
            f"--set={pair}" for pair in (f"hidden={hidden}", f"batch={batch}", "points=250", "test_share=0")
        ]
        ours = epochs / best_seconds(partial(command, "run", "playground", "--epochs", epochs, *settings))
        theirs = epochs // 4 / jax_seconds(hidden, batch, epochs // 4)
        row(
            f"{hidden}, {batch}",
            ours,
            theirs,
            40 / scikit_learn_seconds(hidden, batch, 40),
            f"{ours / theirs:.1f}",
        )
    print()
    header("Model, 1,000 + 1,000 points, batch 1", "Epochs a second")
    for model in ("mlp", "rbf", "softmax", "gauss-sigmoid"):
        row(
            model,
            400
            / best_seconds(partial(command, "run", "gauss-sigmoid", "--epochs", 400, f"--set=model={model}")),
        )
