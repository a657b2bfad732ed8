"""The Gaussians' part of the passes. A radial block holds a row of μ for each input, then a row of ln σ."""

from engine.compiler import helper, inlined
from engine.network.lanes import WIDE, WIDTH, Lanes, differs, width_of, zeros
from engine.network.matrices import Matrix, item, load, load_like, store
from engine.network.units import exp


@inlined
def _add_distances(
    x: Matrix, block: Matrix, z: Matrix, rows: int, inputs: int, first: int, end: int, zero: Lanes
) -> None:
    """`distances` for some columns, as many at a time as `zero` is wide."""
    log_sigma, sharpness = zero, zero + 1
    for d in range(inputs):
        for j in range(first, end, width_of(zero)):
            if differs(load_like(block, inputs + d, j, zero), log_sigma):  # on a grid, one exp serves all
                log_sigma = load_like(block, inputs + d, j, zero)
                sharpness = exp(0 - log_sigma)
            centre = load_like(block, d, j, zero)
            for row in range(rows):
                u = (item(x, row, d) - centre) * sharpness
                store(z, row, j, (load_like(z, row, j, zero) if d else zero) - 0.5 * u * u)


@helper
def distances(x: Matrix, block: Matrix, z: Matrix, rows: int, inputs: int, width: int) -> None:
    """z = −½Σ((x − μ)/σ)²"""
    _add_distances(x, block, z, rows, inputs, 0, width & -WIDE, zeros(WIDE))
    _add_distances(x, block, z, rows, inputs, width & -WIDE, width, zeros(WIDTH))


@helper
def add_radial_gradient(
    x: Matrix, block: Matrix, delta: Matrix, into: Matrix, rows: int, inputs: int, width: int, scale: float
) -> None:
    """∂E/∂ln σ = δ·u², and σ²·∂E/∂μ = δ·(x − μ): the σ² frees a centre's step from the data's units."""
    for j in range(0, width, WIDTH):
        for d in range(inputs):
            centre, sharpness = load(block, d, j), exp(0 - load(block, inputs + d, j))
            by_centre = by_width = zeros(WIDTH)
            for row in range(rows):
                offset = item(x, row, d) - centre
                u = offset * sharpness
                by_centre += load(delta, row, j) * offset
                by_width += load(delta, row, j) * u * u
            store(into, d, j, load(into, d, j) + scale * by_centre)
            store(into, inputs + d, j, load(into, inputs + d, j) + scale * by_width)
