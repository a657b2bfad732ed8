import pytest

from engine.core.numerals import as_number
from engine.core.pasting import pasted_cells
from engine.core.text import InputError


@pytest.mark.parametrize(
    "text",
    [
        "0.5\t-2\r\n3\t4\r\n",
        "0.5 −2\n3 4",
        "[[0.5, -2], [3, 4]]",
        "W = np.array([[ 0.5 -2. ]\n [ 3.   4. ]])",
        "[1/2 -2; 3 4]",
        "[1/2,-2; 3,4]",
        "'1/2\t-2\n3\t4",
        "array([[ 0.5, -2. ],\n       [ 3. ,  4. ]], dtype=float32)",
        "array([[0.5, -2], [3, 4]], dtype=float32)",
        r"\left[\begin{array}{cc} \frac{1}{2} & -2 \\ 3 & 4 \end{array}\right]",
        "⎡ 1 / 2  −2 ⎤\n⎣ 3  4 ⎦",
        "（０．５，－２）（３，４）",
        r"$W^{(1)} = \begin{pmatrix} .5 & -2 \\ 3 & 4 \end{pmatrix}$",
    ],
)
def test_a_matrix_however_it_is_written(text):
    assert [list(map(as_number, row)) for row in pasted_cells(text)] == [[0.5, -2], [3, 4]]


def test_a_column_keeps_its_empty_cells():
    assert pasted_cells("\r\n0.5\r\n\r\n'1/3\r\n") == [[""], ["0.5"], [""], ["1/3"]]


@pytest.mark.parametrize("text", ["0,5", "1\n0,5\n", "0,5 1\n2 3"])
def test_a_decimal_comma_is_never_taken_for_two_numbers(text):
    with pytest.raises(InputError, match="“0,5” could be one number or two"):
        pasted_cells(text)
