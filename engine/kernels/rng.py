"""Random numbers keyed by (seed, epoch), so that pausing and replaying never change a result."""

import math

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Ints
from engine.kernels.compiler import inlined

Stream = NDArray[np.uint64]  # one element: the state of a SplitMix64 generator


def new_stream() -> Stream:
    return np.zeros(1, np.uint64)


@inlined
def _next(stream: Stream) -> np.uint64:
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    bits: np.uint64 = stream[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def rekey(stream: Stream, seed: int, epoch: int) -> None:
    stream[0] = np.uint64(seed)
    stream[0] = _next(stream) + np.uint64(epoch)
    stream[0] = _next(stream)


@inlined
def uniform(stream: Stream) -> float:
    """A draw from [0, 1)."""
    return float(np.int64(_next(stream) >> np.uint64(11))) * 2.0**-53


@inlined
def normal(stream: Stream) -> float:
    """A standard normal draw, by Box and Muller's method."""
    radius = math.sqrt(-2 * math.log(1 - uniform(stream)))
    return radius * math.cos(2 * math.pi * uniform(stream))


@inlined
def permute(stream: Stream, order: Ints) -> None:
    """Fill `order` with a random permutation of its indices."""
    for last in range(len(order)):
        other = int(uniform(stream) * (last + 1))
        order[last] = order[other]
        order[other] = last
