"""A tile of a matrix product: a vector for each of a few rows, all kept in registers."""

from typing import Any, TypeAlias

from numba import types
from numba.core import cgutils

from engine.kernels.matrices import pointer
from engine.kernels.simd import BITS, DOUBLE, builtin, widened

Tile: TypeAlias = Any


@builtin
def tile_of(_context: Any, rows: Any, vector: Any) -> Any:
    """The same vector in each row."""
    if not isinstance(rows, types.IntegerLiteral):
        return None
    kind = types.UniTuple(vector, rows.literal_value)
    return kind(rows, vector), lambda context, builder, _s, values: context.make_tuple(
        builder, kind, values[1:] * len(kind)
    )


@builtin
def plus_outer(_context: Any, tile: Any, a: Any, row: Any, column: Any, vector: Any) -> Any:
    """tile[r] + a[row + r, column] × vector, for each r."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        sums, matrix, top, k, shared = values
        after = []
        for r, so_far in enumerate(cgutils.unpack_tuple(builder, sums)):
            factor = builder.load(pointer(builder, matrix, builder.add(top, BITS(r)), k, DOUBLE))
            factors = widened(context, builder, factor, types.float64, vector)
            product = builder.fmul(factors, shared, flags=["contract"])
            after.append(builder.fadd(so_far, product, flags=["contract"]))
        return context.make_tuple(builder, tile, after)

    return tile(tile, a, types.intp, types.intp, vector), emit
