"""The four models as four lists of layers, and their initial weights."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.core.arrays import Floats
from engine.core.settings import Misfit
from engine.core.text import tr
from engine.learners.network.net import Layer, Net, gaussians


def build(
    model: str,
    inputs: int,
    output: Layer,
    *,
    hidden: Sequence[int] = (),
    activation: str = "tanh",
    count: int = 0,
    gaussian_rate_scale: float = 0.0,
    first_rate_scale: float = 1.0,
) -> Net:
    """`count` Gaussians. The scales are multiples of the rate, for them and for the first hidden layer."""
    sigmoids = [
        replace(
            output, units=units, activation=activation, rate_scale=first_rate_scale if depth == 0 else 1.0
        )
        for depth, units in enumerate(hidden)
    ]
    layers = {
        "mlp": [*sigmoids, output],
        "rbf": [gaussians(count, rate_scale=gaussian_rate_scale), output],
        "softmax": [gaussians(count, rate_scale=gaussian_rate_scale, normalised=True), output],
        "gauss-sigmoid": [gaussians(count, rate_scale=gaussian_rate_scale), *sigmoids, output],
    }
    return Net(inputs, layers[model])


def random_weights(net: Net, seed: int, spread: float, output_spread: float | None = None) -> Floats:
    """Uniform, within Glorot's limit or He's for ReLU. Gaussians are left for the caller to place."""
    rng, weights = np.random.default_rng([seed, 2]), net.zeros()
    for index, (layer, block) in enumerate(zip(net.layers, net.blocks(weights), strict=True)):
        if layer.radial:
            continue
        rectified, last = "relu" in layer.activation, index == len(net.layers) - 1
        limit = np.sqrt(6 / (net.widths[index] + (0 if rectified else layer.units)))
        limit *= output_spread if last and output_spread is not None else spread
        block[:] = rng.uniform(-limit, limit, block.shape)
        if index > 0:  # only the first layer's lines need scattering; deeper biases would silence units
            block[:, 0] = 0.01 * spread * rectified
    return weights + 0.0


def set_dense(net: Net, weights: Floats, typed: Sequence[Sequence[Sequence[float]]]) -> None:
    """Write typed weights into every layer but the Gaussians."""
    blocks = [block for layer, block in zip(net.layers, net.blocks(weights), strict=True) if not layer.radial]
    if [[len(unit) for unit in layer] for layer in typed] != [
        [block.shape[1]] * len(block) for block in blocks
    ]:
        shape = ", ".join(f"{len(block)} × {block.shape[1]}" for block in blocks)
        raise Misfit(
            tr(
                "weights does not fit the network. As units × [bias, w1, …], its layers need {shape}.",
                shape=shape,
            ),
            "weights",
            "hidden",
        )
    for block, layer in zip(blocks, typed, strict=True):
        block[:] = layer


def dense_weights(net: Net, weights: Floats) -> list[list[list[float]]]:
    return [
        block.tolist()
        for layer, block in zip(net.layers, net.blocks(weights), strict=True)
        if not layer.radial
    ]


def set_gaussians(net: Net, weights: Floats, centres: Floats, sigmas: Floats) -> None:
    net.block(weights, 0)[:] = np.hstack([centres, np.log(np.broadcast_to(sigmas, centres.shape))])


def lattice(low: Floats, high: Floats, side: int) -> tuple[Floats, Floats]:
    """`side` centres along each axis of a box, edges included, and their spacing."""
    ticks = [
        np.linspace(a, b, side) if side > 1 else np.array([(a + b) / 2])
        for a, b in zip(low, high, strict=True)
    ]
    centres = np.stack(np.meshgrid(*ticks), axis=-1).reshape(-1, len(low))
    return centres, np.where(high > low, high - low, 1) / max(1, side - 1)


def watched_weights(net: Net, most: int = 24) -> tuple[list[int], list[str]]:
    """Places in the flat vector, and names: a spread of the weights, then any centres that move."""
    places, names = [], []
    dense = [(index, block) for index, block in enumerate(net.places()) if not net.layers[index].radial]
    for index, block in dense:
        for flat in np.unique(np.linspace(0, block.size - 1, max(1, most // len(dense))).astype(int)):
            unit, source = divmod(int(flat), block.shape[1])
            places.append(int(block[unit, source]))
            target = unit_name(net, index, unit)
            names.append(f"{unit_name(net, index - 1, source - 1)}→{target}" if source else f"b {target}")
    first = net.layers[0]
    if first.radial and first.rate_scale and first.units * net.inputs <= 256:
        places += net.places()[0][:, : net.inputs].ravel().tolist()
    return places, names


def unit_name(net: Net, layer: int, unit: int) -> str:
    """Layer −1 is the inputs."""
    if layer < 0:
        return f"x{unit + 1}"
    if layer == len(net.layers) - 1:
        return f"y{unit + 1}" if net.outputs > 1 else "y"
    if net.layers[layer].radial:
        return f"g{unit + 1}"
    depth = layer + 1 - net.layers[0].radial
    return f"h{unit + 1}" if len(net.layers) - net.layers[0].radial == 2 else f"h{depth}.{unit + 1}"
