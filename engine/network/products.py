"""The two matrix products that the passes need. Both keep a tile of the result in registers."""

from engine.compiler import inlined
from engine.network.lanes import WIDTH, Lanes, Matrix, item, load, load_like, store, totals, zeros


@inlined
def _strip(
    a: Matrix, b: Matrix, c: Matrix, rows: int, depth: int, j: int, zero: Lanes, scale: float, add: bool
) -> None:
    """As many columns of `multiply` as `zero` has lanes, from column j, two rows at a time."""
    for i in range(0, rows, 2):
        next_i = min(i + 1, rows - 1)  # an odd last row is simply done twice
        upper = lower = zero
        for k in range(depth):
            shared = load_like(b, k, j, zero)
            upper += item(a, i, k) * shared
            lower += item(a, next_i, k) * shared
        if add:
            upper = load_like(c, i, j, zero) + scale * upper
            lower = load_like(c, next_i, j, zero) + scale * lower
        store(c, i, j, upper)
        store(c, next_i, j, lower)


@inlined
def multiply(
    a: Matrix, b: Matrix, c: Matrix, rows: int, depth: int, columns: int, scale: float, add: bool
) -> None:
    """c += scale·a·b, or c = a·b without `add`. `columns` is a whole number of vectors."""
    j = 0
    while j + 16 <= columns:
        _strip(a, b, c, rows, depth, j, zeros(16), scale, add)
        j += 16
    if j + 8 <= columns:
        _strip(a, b, c, rows, depth, j, zeros(8), scale, add)
        j += 8
    if j < columns:
        _strip(a, b, c, rows, depth, j, zeros(4), scale, add)


@inlined
def multiply_by_transpose(a: Matrix, b: Matrix, c: Matrix, rows: int, depth: int, columns: int) -> None:
    """c = a·bᵀ. `depth` and `columns` are whole numbers of vectors."""
    for j in range(0, columns, WIDTH):
        for i in range(0, rows, 2):
            next_i = min(i + 1, rows - 1)
            u0 = u1 = u2 = u3 = v0 = v1 = v2 = v3 = zeros(4)
            for k in range(0, depth, WIDTH):
                u, v = load(a, i, k), load(a, next_i, k)
                b0, b1, b2, b3 = load(b, j, k), load(b, j + 1, k), load(b, j + 2, k), load(b, j + 3, k)
                u0, u1, u2, u3 = u0 + u * b0, u1 + u * b1, u2 + u * b2, u3 + u * b3
                v0, v1, v2, v3 = v0 + v * b0, v1 + v * b1, v2 + v * b2, v3 + v * b3
            store(c, i, j, totals(u0, u1, u2, u3))
            if next_i > i:
                store(c, next_i, j, totals(v0, v1, v2, v3))
