"""A network's shape: where each weight lies in the flat vector, and how to read the network."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.background import per_thread
from engine.kernels.layers import BLOCK, LAYER, Workspace
from engine.kernels.simd import CACHE_LINE, WIDE, WIDTH, whole_vectors
from engine.learners.network.backprop import read_units
from engine.learners.network.units import CODES


@dataclass(frozen=True)
class Layer:
    units: int
    activation: str
    radial: bool = False
    rate_scale: float = 1.0  # a multiple of the learning rate; 0 freezes the layer
    learn_bias: bool = True


def gaussians(count: int, *, normalised: bool = False, rate_scale: float = 0.0) -> Layer:
    """A first layer of Gaussians; `normalised` divides each by their sum (soft-max)."""
    return Layer(count, "softmax" if normalised else "exp", radial=True, rate_scale=rate_scale)


def aligned_zeros(*shape: int) -> Floats:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    spare = np.zeros(size + CACHE_LINE)
    first = -spare.ctypes.data % 64 // 8
    return spare[first : first + size].reshape(shape)


def aligned_copy(array: Floats) -> Floats:
    copy = aligned_zeros(*array.shape)
    copy[:] = array
    return copy


def _whole_lines(count: int) -> int:
    return count + -count % CACHE_LINE


def _stride(layer: Layer, fan_in: int) -> int:
    if layer.units == 1 and fan_in >= WIDE and not layer.radial:
        return 1
    # Rows a large power of two apart would compete for the same few places in the cache.
    return whole_vectors(layer.units) + 8 * (whole_vectors(layer.units) % 32 == 0)


class Net:
    """Holds no weights. Each layer's block has a column for each unit, padded to whole vectors."""

    def __init__(self, inputs: int, layers: Sequence[Layer]) -> None:
        self.inputs, self.layers, self.outputs = inputs, tuple(layers), layers[-1].units
        self.widths = [inputs, *(layer.units for layer in layers)]
        self._records = np.zeros(len(layers), LAYER)
        # A spare vector before each layer's columns ends in the 1 that biases multiply.
        *self._columns, end = accumulate(
            (_whole_lines(whole_vectors(n) + WIDTH) for n in self.widths), initial=CACHE_LINE
        )
        self._pitch = end | CACHE_LINE  # an odd number of lines spreads the rows over the whole cache
        self.size = 0
        for index, layer in enumerate(layers):
            fan_in, (source, column) = self.widths[index], self._columns[index : index + 2]
            kind, stride = (
                (layer.radial, CODES[layer.activation], fan_in, layer.units),
                _stride(layer, fan_in),
            )
            self._records[index] = (
                *kind,
                source,
                column,
                self.size,
                stride,
                layer.learn_bias,
                layer.rate_scale,
            )
            self.size += whole_vectors((2 * fan_in if layer.radial else 1 + whole_vectors(fan_in)) * stride)
        self.size = _whole_lines(self.size)

    def workspace(self) -> Workspace:
        """Scratch space for the passes. Threads must not share one."""
        sums, values, deltas = aligned_zeros(3, BLOCK, self._pitch)
        values[:, np.array(self._columns) - 1] = 1
        return Workspace(self._records, sums, values, deltas)

    def zeros(self) -> Floats:
        return aligned_zeros(self.size)

    def block(self, weights: Floats, index: int) -> Floats:
        """A view of one layer, a row for each unit: [bias, w1, …] or [μ1, …, ln σ1, …]."""
        layer, fan_in, start = self.layers[index], self.widths[:-1][index], self._records["start"][index]
        height, width = 2 * fan_in if layer.radial else 1 + fan_in, _stride(layer, fan_in)
        return weights[start : start + height * width].reshape(height, width)[:, : layer.units].T

    def blocks(self, weights: Floats) -> list[Floats]:
        return [self.block(weights, index) for index in range(len(self.layers))]

    def set_blocks(self, weights: Floats, blocks: Sequence[Any]) -> None:
        for block, given in zip(self.blocks(weights), blocks, strict=True):
            block[:] = np.array(given, float).reshape(block.shape)
        if not np.abs(weights).max() < 1e50:
            raise ValueError("weights must be finite")

    def places(self) -> list[Ints]:
        """Shaped as `blocks`: where each number lies in the flat vector."""
        return [block.astype(np.int64) for block in self.blocks(np.arange(self.size, dtype=float))]

    def state_places(self, vectors: int, rest: int) -> Ints:
        """Where the numbers lie in a state of some weight vectors and a few more, whatever the padding."""
        own = np.concatenate([block.ravel() for block in self.places()])
        return np.concatenate(
            [*(own + k * self.size for k in range(vectors)), vectors * self.size + np.arange(rest)]
        )

    def centres(self, weights: Floats) -> Floats:
        return self.block(weights, 0)[:, : self.inputs]

    def sigmas(self, weights: Floats) -> Floats:
        return np.exp(np.clip(self.block(weights, 0)[:, self.inputs :], -50, 50))

    @property
    def parameter_count(self) -> int:
        """How many numbers learn."""
        pairs = zip(self.layers, self.widths, strict=False)
        return sum(
            layer.units * (2 * fan_in if layer.radial else fan_in + layer.learn_bias)
            for layer, fan_in in pairs
            if layer.rate_scale
        )

    @property
    def dense_count(self) -> int:
        """How many weights and biases there are."""
        pairs = zip(self.layers, self.widths, strict=False)
        return sum(layer.units * (1 + fan_in) for layer, fan_in in pairs if not layer.radial)

    def columns(self, index: int) -> slice:
        """Where a layer's units lie in a workspace."""
        first = self._columns[1:][index]
        return slice(first, first + self.layers[index].units)

    @per_thread
    def _for_reading(self) -> Workspace:
        return self.workspace()

    def _read(self, weights: Floats, x: Floats, span: slice, *, sums: bool = False) -> Floats:
        rows = np.array(x, float, order="C")
        if rows.shape[1:] != (self.inputs,) or len(weights) < self.size:
            raise ValueError("the data or the weights do not fit the network")
        work, out = self._for_reading, np.empty((len(rows), span.stop - span.start))
        # Copying drops a read-only flag, for which numba would compile the kernel again.
        read_units(work, aligned_copy(weights), rows, work.sums if sums else work.values, span.start, out)
        return out

    def values(self, weights: Floats, x: Floats, index: int = -1) -> Floats:
        """One layer's y for each row of x; by default the network's outputs."""
        return self._read(weights, x, self.columns(index))

    def every_layer(self, weights: Floats, x: Floats, *, sums: bool = False) -> list[Floats]:
        """Each layer's y (or z) for each row of x."""
        whole = self._read(weights, x, slice(0, self._pitch), sums=sums)
        return [whole[:, self.columns(index)] for index in range(len(self.layers))]
