import numpy as np

from engine.core.geometry import within_square


def test_a_far_end_is_cut_along_its_line():
    starts = np.array([(0, 1), (4e90, 1e90), (-50, 5), (20, 20), (1, 1)], float)
    ends = np.array([(1000, 101), (0, 0), (50, 5), (30, -90), (2, 3)], float)
    expected = [[(0, 1), (10, 2)], [(10, 2.5), (0, 0)], [(-10, 5), (10, 5)], [(1, 1), (2, 3)]]
    np.testing.assert_allclose(within_square(starts, ends, 10), expected)
