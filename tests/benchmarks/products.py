"""The kernels' matrix product against BLAS, both called from compiled code on one core."""

from functools import partial

import numba
import numpy as np

from engine.kernels.matrices import as_matrix, matrix
from engine.kernels.products import multiply
from engine.learners.network.net import aligned_zeros
from tests.benchmarks.timing import best_seconds, header, row

SHAPES = [(10, 5, 4), (1, 65, 64), (10, 65, 64), (32, 129, 128)]  # the last is the largest hidden layer


@numba.njit
def ours(a, b, c, columns, repeats):
    left, right, out = as_matrix(a), as_matrix(b), matrix(c, 0, c.shape[1], len(c), columns)
    for _ in range(repeats):
        multiply(left, right, out)


@numba.njit
def blas(a, b, c, repeats):
    for _ in range(repeats):
        np.dot(a, b, c)


def main():
    header("Rows × depth × columns", "Ours, ns", "BLAS, ns")
    for rows, depth, columns in SHAPES:
        repeats = 10**8 // (rows * depth * columns + 1000)
        a, b, c = (aligned_zeros(*shape) for shape in ((rows, depth), (depth, columns), (rows, columns)))
        padded = aligned_zeros(depth, columns + 8), aligned_zeros(rows, columns + 8)  # as `Net` lays them out
        jobs = partial(ours, a, *padded, columns, repeats), partial(blas, a, b, c, repeats)
        row(f"{rows} × {depth} × {columns}", *(1e9 * best_seconds(job) / repeats for job in jobs))
