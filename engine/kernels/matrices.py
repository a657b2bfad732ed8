"""Reading and writing floats and vectors in an array, from inside a kernel."""

from typing import Any, NamedTuple

from numba import types
from numba.core import cgutils

from engine.core.arrays import Floats
from engine.kernels.compiler import inlined
from engine.kernels.simd import BITS, DOUBLE, INDEX, VECTOR, LanesType, builtin


class Matrix(NamedTuple):
    """A window onto an array. Nothing checks its bounds: `Net` sizes the arrays."""

    address: int
    down: int  # floats from one row to the next
    across: int
    rows: int
    columns: int


@inlined
def matrix(array: Floats, start: int, down: int, rows: int, columns: int) -> Matrix:
    return Matrix(types.intp(array.ctypes.data) + 8 * start, down, 1, rows, columns)


@inlined
def as_matrix(array: Floats) -> Matrix:
    return matrix(array, 0, array.shape[1], len(array), array.shape[1])


@inlined
def as_row(array: Floats) -> Matrix:
    return matrix(array, 0, 0, 1, len(array))


@inlined
def transposed(a: Matrix) -> Matrix:
    return Matrix(a.address, a.across, a.down, a.columns, a.rows)


@inlined
def from_row(a: Matrix, row: int) -> Matrix:
    """a[row:]"""
    return Matrix(a.address + 8 * row * a.down, a.down, a.across, a.rows - row, a.columns)


def pointer(builder: Any, a: Any, row: Any, column: Any, target: Any) -> Any:
    address, down, across = cgutils.unpack_tuple(builder, a)[:3]
    # Vectors lie along a row, so only scalars need `across`.
    along = builder.mul(column, across) if target == DOUBLE else column
    first = builder.inttoptr(address, DOUBLE.as_pointer())
    element = builder.gep(first, [builder.add(builder.mul(row, down), along)])
    return builder.bitcast(element, target.as_pointer())


def _reader(result: Any, *arguments: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        a, row, column = values[:3]
        return builder.load(pointer(builder, a, row, column, context.get_value_type(result)), align=8)

    return result(*arguments), emit


@builtin
def item(_context: Any, a: Any, row: Any, column: Any) -> Any:
    """a[row, column]"""
    return _reader(types.float64, a, types.intp, types.intp)


@builtin
def load(_context: Any, a: Any, row: Any, column: Any) -> Any:
    """a[row, column : column + WIDTH]"""
    return _reader(VECTOR, a, types.intp, types.intp)


@builtin
def load_like(_context: Any, a: Any, row: Any, column: Any, like: Any) -> Any:
    """a[row, column : column + len(like)]"""
    return _reader(like, a, types.intp, types.intp, like)


@builtin
def store(_context: Any, a: Any, row: Any, column: Any, value: Any) -> Any:
    """Write a float or a vector at a[row, column]."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
        a, row, column, value = values
        builder.store(value, pointer(builder, a, row, column, value.type), align=8)

    stored = value if isinstance(value, LanesType) else types.float64
    return types.void(a, types.intp, types.intp, stored), emit


@builtin
def load_down(_context: Any, a: Any, row: Any, column: Any) -> Any:
    """a[row : row + WIDTH, column]"""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        (a, row, column), vector = values, VECTOR.vector(None)
        for k in range(VECTOR.width):
            place = pointer(builder, a, builder.add(row, BITS(k)), column, DOUBLE)
            vector = builder.insert_element(vector, builder.load(place), INDEX(k))
        return vector

    return VECTOR(a, types.intp, types.intp), emit
