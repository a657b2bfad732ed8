"""The same training in JAX and scikit-learn. Neither shuffles nor records the loss, which EpochLab does."""

import warnings

import jax
import jax.numpy as jnp
import numpy as np
from sklearn.neural_network import MLPRegressor

from tests.benchmarks.timing import best_seconds

jax.config.update("jax_enable_x64", True)
ACTIVATIONS = {
    "tanh": jnp.tanh,
    "centred-sigmoid": lambda z: jax.nn.sigmoid(z) - 0.5,
    "linear": lambda z: z,
    "exp": jnp.exp,
    "softmax": jax.nn.softmax,
}


def jax_rate(learner, epochs):
    """Epochs a second with the learner's own layers, rows and start. The whole loop is one compiled scan."""
    net, (x, t), settings = learner.net, learner.training, learner.settings
    blocks = [np.array(block.T) for block in net.blocks(learner.start())]
    start = [
        [jnp.array(part) for part in np.split(block, 2 if layer.radial else [1])]
        for layer, block in zip(net.layers, blocks, strict=True)
    ]
    whole = len(x) - len(x) % settings.batch
    batches = [jnp.array(rows[:whole].reshape(-1, settings.batch, rows.shape[1])) for rows in (x, t)]

    def loss(weights, x, t):
        for layer, (first, second) in zip(net.layers, weights, strict=True):
            if layer.radial:
                z = -0.5 * jnp.sum(((x[:, :, None] - first) * jnp.exp(-second)) ** 2, axis=1)
            else:
                z = first + x @ second
            x = ACTIVATIONS[layer.activation](z if layer.rate_scale else jax.lax.stop_gradient(z))
        return jnp.mean((x - t) ** 2) / 2

    def moved(layer, w, g, mean, square, count):
        rate, (beta1, beta2, epsilon) = settings.rate * layer.rate_scale, settings.constants
        if settings.optimiser == "descent" or not rate:
            return w - rate * g if rate else w, mean, square
        square = beta2 * square + (1 - beta2) * g * g
        if settings.optimiser == "rmsprop":
            return w - rate * g / (jnp.sqrt(square) + epsilon), mean, square
        mean = beta1 * mean + (1 - beta1) * g
        return (
            w - rate * mean / (1 - beta1**count) / (jnp.sqrt(square / (1 - beta2**count)) + epsilon),
            mean,
            square,
        )

    def step(state, rows):
        *kept, count = state
        slopes = jax.grad(loss)(kept[0], *rows)
        layers = zip(net.layers, kept[0], slopes, *kept[1:], strict=True)
        after = [
            [moved(layer, *each, count) for each in zip(*parts, strict=True)] for layer, *parts in layers
        ]
        return (*([[each[k] for each in layer] for layer in after] for k in range(3)), count + 1), None

    def epoch(state, _):
        return jax.lax.scan(step, state, batches)[0], None

    nothing = jax.tree.map(jnp.zeros_like, start)
    train = jax.jit(
        lambda weights: jax.lax.scan(epoch, (weights, nothing, nothing, 1.0), length=epochs)[0][0]
    )
    return epochs / best_seconds(lambda: jax.block_until_ready(train(start)))


def scikit_learn_rate(learner, epochs):
    settings, (x, t) = learner.settings, learner.training
    model = MLPRegressor(
        hidden_layer_sizes=settings.hidden,
        activation="tanh",
        batch_size=settings.batch,
        learning_rate_init=settings.rate,
        solver="sgd",
        momentum=0,
        alpha=0,
        shuffle=False,
        max_iter=epochs,
        n_iter_no_change=epochs,
    )
    with warnings.catch_warnings(action="ignore"):
        return epochs / best_seconds(lambda: model.fit(x, t[:, 0]), 1)
