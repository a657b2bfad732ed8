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


@numba.njit
def with_a_column(a, b, errors, product, added, rows, depth):
    x = matrix(a, 0, 80, rows, depth)
    multiply(x, matrix(b, 0, 1, depth, 1), matrix(product, 0, 80, rows, 1))
    add_transpose_times(x, matrix(errors, 0, 80, rows, 1), matrix(added, 0, 1, depth, 1), 0.5)


@pytest.mark.parametrize("depth", [16, 17, 19, 22, 31, 65])
def test_a_long_column_lies_end_to_end(depth):
    rng = np.random.default_rng(depth)
    a, b, errors = rng.normal(size=(80, 80)), np.zeros(80), np.zeros((80, 80))
    b[:depth], errors[:, 0] = rng.normal(size=depth), rng.normal(size=80)
    for rows in (1, 2, 4, 7, 64):
        product, added = np.ones((80, 80)), np.ones(80)
        with_a_column(a, b, errors, product, added, rows, depth)
        np.testing.assert_allclose(product[:rows, 0], a[:rows] @ b, atol=1e-13)
        np.testing.assert_allclose(added[:depth], 1 + errors[:rows, 0] @ a[:rows, :depth] / 2, atol=1e-13)
        assert (product[rows:] == 1).all() and (added[depth:] == 1).all()
