import pytest

from engine.core.numerals import as_number, pasted_cells


@pytest.mark.parametrize(
    "text",
    [
        "0.5\t-2\r\n3\t4\r\n",
        "0.5 −2\n3 4",
        "[[0.5, -2], [3, 4]]",
        "W = np.array([[ 0.5 -2. ]\n [ 3.   4. ]])",
        "[1/2 -2; 3 4]",
        "⎡ 1 / 2  −2 ⎤\n⎣ 3  4 ⎦",
        "（０．５，－２）（３，４）",
        r"$W^{(1)} = \begin{pmatrix} .5 & -2 \\ 3 & 4 \end{pmatrix}$",
    ],
)
def test_a_matrix_however_it_is_written(text):
    assert [list(map(as_number, row)) for row in pasted_cells(text)] == [[0.5, -2], [3, 4]]
