"""Every height and width takes its own mix of tiles."""

import numba
import numpy as np
import pytest

from engine.kernels.matrices import matrix
from engine.kernels.products import add_transpose_times, multiply


@numba.njit
def both_products(a, turned, b, product, added, rows, depth, columns):
    right = matrix(b, 0, 80, depth, columns)
    multiply(matrix(a, 0, 80, rows, depth), right, matrix(product, 0, 80, rows, columns))
    add_transpose_times(matrix(turned, 0, 80, depth, rows), right, matrix(added, 0, 80, rows, columns), 0.5)


@pytest.mark.parametrize("depth", [1, 3, 22])
def test_products_match_numpy_and_leave_the_rows_below_alone(depth):
    a, b = np.random.default_rng(depth).normal(size=(2, 80, 80))
    for rows in [*range(1, 22), 64, 65]:
        for columns in (1, 4, 7, 12, 16, 29, 44):
            product, added = np.ones((2, 80, 80))
            both_products(a, a.T.copy(), b, product, added, rows, depth, columns)
            wanted = a[:rows, :depth] @ b[:depth, :columns]
            np.testing.assert_allclose(product[:rows, :columns], wanted, atol=1e-13)
            np.testing.assert_allclose(added[:rows, :columns], 1 + wanted / 2, atol=1e-13)
            assert (product[rows:] == 1).all()
            assert (added[rows:] == 1).all()
