"""The Gaussians' part of the passes."""

from engine.kernels.compiler import helper, inlined
from engine.kernels.exponential import exp
from engine.kernels.matrices import Matrix, item, load_like, store
from engine.kernels.simd import WIDE, WIDTH, Lanes, absolute, differs, padded, width_of, zeros

Gaussians = tuple[Matrix, Matrix]  # μ and ln σ, each with a row for each input and a column for each unit


@inlined
def _distances(x: Matrix, gaussians: Gaussians, z: Matrix, first: int, end: int, zero: Lanes) -> None:
    """For some units, as many at a time as `zero` is wide."""
    centres, log_sigmas = gaussians
    log_sigma, sharpness = zero, zero + 1
    for d in range(x.columns):
        for j in range(first, end, width_of(zero)):
            if differs(load_like(log_sigmas, d, j, zero), log_sigma):  # on a grid, one exp serves all
                log_sigma = load_like(log_sigmas, d, j, zero)
                sharpness = exp(0 - log_sigma)
            centre = load_like(centres, d, j, zero)
            for row in range(x.rows):
                u = (item(x, row, d) - centre) * sharpness
                store(z, row, j, (load_like(z, row, j, zero) if d else zero) - 0.5 * u * u)


@helper
def distances(x: Matrix, gaussians: Gaussians, z: Matrix) -> None:
    """z = −½Σu², with u = (x − μ)/σ"""
    width = padded(z.columns)
    _distances(x, gaussians, z, 0, width & -WIDE, zeros(WIDE))
    _distances(x, gaussians, z, width & -WIDE, width, zeros(WIDTH))


@inlined
def _add_gradient(
    x: Matrix,
    gaussians: Gaussians,
    delta: Matrix,
    gradient: Gaussians,
    scale: float,
    pull: float,
    j: int,
    zero: Lanes,
) -> None:
    """For as many units from j as `zero` is wide."""
    (centres, log_sigmas), (by_centres, by_widths) = gaussians, gradient
    for d in range(x.columns):
        centre, by_centre, spread, drawn = load_like(centres, d, j, zero), zero, zero, zero
        for row in range(x.rows):
            attraction = pull * absolute(load_like(delta, row, j, zero))
            offset = item(x, row, d) - centre
            push = (load_like(delta, row, j, zero) - attraction) * offset
            by_centre += push
            spread += push * offset
            drawn += attraction
        by_width = spread * exp(-2 * load_like(log_sigmas, d, j, zero)) + drawn
        store(by_centres, d, j, load_like(by_centres, d, j, zero) + scale * by_centre)
        store(by_widths, d, j, load_like(by_widths, d, j, zero) + scale * by_width)


@helper
def add_gaussian_gradient(
    x: Matrix, gaussians: Gaussians, delta: Matrix, gradient: Gaussians, scale: float, pull: float
) -> None:
    """∂E/∂ln σ = δ·u², and σ²·∂E/∂μ = δ·(x − μ): the σ² frees a centre's step from the data's units.

    With `pull`, each Gaussian also climbs the rows' log-likelihood per input, weighted by pull·|δ|.
    That draws it to its errors and narrows it round them.
    """
    width = padded(delta.columns)
    for j in range(0, width & -8, 8):
        _add_gradient(x, gaussians, delta, gradient, scale, pull / x.columns, j, zeros(8))
    if width % 8:
        _add_gradient(x, gaussians, delta, gradient, scale, pull / x.columns, width - WIDTH, zeros(WIDTH))
