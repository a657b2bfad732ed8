"""The matrix products that the passes need. Each keeps a tile of the result in registers.

Every row must be padded to whole vectors, which the products read and write. The exception is a long
single column, which would leave most lanes idle: it lies end to end, and the vectors run down it.
"""

from engine.kernels.compiler import HAS_WIDE_REGISTERS, inlined
from engine.kernels.matrices import (
    Matrix,
    from_row,
    item,
    load,
    load_down,
    load_like,
    store,
    transposed,
)
from engine.kernels.simd import WIDE, WIDTH, Lanes, halves, joined, lane, padded, totals, zeros
from engine.kernels.tiles import Tile, plus_outer, tile_of


@inlined
def _write(c: Matrix, i: int, j: int, product: Lanes, scale: float, add: bool) -> None:
    store(c, i, j, load_like(c, i, j, product) + scale * product if add else product)


@inlined
def _tile(a: Matrix, b: Matrix, c: Matrix, i: int, j: int, tile: Tile, scale: float, add: bool) -> None:
    """The part of the product at [i, j], in the shape of a tile of zeros."""
    for k in range(b.rows):
        tile = plus_outer(tile, a, i, k, load_like(b, k, j, tile[0]))
    for row in range(len(tile)):
        _write(c, i + row, j, tile[row], scale, add)


@inlined
def _strip(
    a: Matrix, b: Matrix, c: Matrix, j: int, fives: int, fours: int, zero: Lanes, scale: float, add: bool
) -> None:
    """Columns from j, as many as `zero` is wide: tiles of five rows up to `fives`, and of four from there."""
    for i in range(0, fives, 5):
        _tile(a, b, c, i, j, tile_of(5, zero), scale, add)
    for i in range(fives, fours, 4):
        _tile(a, b, c, i, j, tile_of(4, zero), scale, add)


@inlined
def _narrow_product(a: Matrix, b: Matrix, i: int, j: int, depth: int) -> Lanes:
    """One vector of a·b. A long sum is split in four, so that no addition waits for the one before."""
    first, in_fours = zeros(WIDTH), depth & -4 if depth > 16 else 0
    if in_fours:
        second = third = fourth = first
        for k in range(0, in_fours, 4):
            first += item(a, i, k) * load(b, k, j)
            second += item(a, i, k + 1) * load(b, k + 1, j)
            third += item(a, i, k + 2) * load(b, k + 2, j)
            fourth += item(a, i, k + 3) * load(b, k + 3, j)
        first = (first + second) + (third + fourth)
    for k in range(in_fours, depth):
        first += item(a, i, k) * load(b, k, j)
    return first


@inlined
def _product(a: Matrix, b: Matrix, c: Matrix, scale: float, add: bool) -> None:
    """c += scale·a·b, or c = a·b without `add`."""
    rows, depth, columns = c.rows, b.rows, padded(c.columns)
    # Five rows keep the processor busier than four, and together the two leave hardly a row over.
    fives = rows - rows % 5
    while fives and (rows - fives) % 4:
        fives -= 5
    fours = fives + ((rows - fives) & -4)
    if fours:
        wide = columns & -WIDE if HAS_WIDE_REGISTERS else 0  # a tile's size does not change any sum
        for j in range(0, wide, WIDE):
            _strip(a, b, c, j, fives, fours, zeros(WIDE), scale, add)
        for j in range(wide, columns & -8, 8):
            _strip(a, b, c, j, fives, fours, zeros(8), scale, add)
        if columns % 8:
            _strip(a, b, c, columns - 4, fives, fours, zeros(WIDTH), scale, add)
    # A row alone needs a wide tile to keep the processor busy.
    for i in range(fours, rows):
        for j in range(0, columns & -32, 32):
            product = zeros(32)
            for k in range(depth):
                product += item(a, i, k) * load_like(b, k, j, product)
            _write(c, i, j, product, scale, add)
        for j in range(columns & -32, columns, 4):
            _write(c, i, j, _narrow_product(a, b, i, j, depth), scale, add)


@inlined
def _times_column(a: Matrix, b: Matrix, c: Matrix) -> None:
    for i in range(0, c.rows, WIDTH):
        s0 = s1 = s2 = s3 = zeros(WIDTH)
        for k in range(0, b.rows, WIDTH):
            w = load(b, k, 0)
            s0, s1 = s0 + load(a, i, k) * w, s1 + load(a, i + 1, k) * w
            s2, s3 = s2 + load(a, i + 2, k) * w, s3 + load(a, i + 3, k) * w
        sums = totals(s0, s1, s2, s3)
        for row in range(WIDTH):
            if i + row < c.rows:
                store(c, i + row, 0, lane(sums, row))


@inlined
def multiply(a: Matrix, b: Matrix, c: Matrix) -> None:
    """c = a·b"""
    if b.down == 1:
        _times_column(a, b, c)
    else:
        _product(a, b, c, 1.0, False)


@inlined
def add_transpose_times(a: Matrix, b: Matrix, c: Matrix, scale: float) -> None:
    """c += scale·aᵀ·b"""
    downwards = c.rows & -WIDE if c.down == 1 else 0
    for i in range(0, downwards, WIDE):
        product = zeros(WIDE)
        for k in range(b.rows):
            product += load_like(a, k, i, product) * item(b, k, 0)
        _write(c, i, 0, product, scale, True)
    _product(from_row(transposed(a), downwards), b, from_row(c, downwards), scale, True)


@inlined
def _dot_products(a: Matrix, b: Matrix, c: Matrix, i: int, j: int, depth: int, pair: bool) -> None:
    """The tile of a·bᵀ at [i, j]: one vector wide, and one row high or a pair."""
    u0 = u1 = u2 = u3 = v0 = v1 = v2 = v3 = zeros(WIDTH)
    for k in range(0, depth, WIDTH):
        u, v = load(a, i, k), load(a, i + pair, k)
        b0, b1, b2, b3 = load(b, j, k), load(b, j + 1, k), load(b, j + 2, k), load(b, j + 3, k)
        u0, u1, u2, u3 = u0 + u * b0, u1 + u * b1, u2 + u * b2, u3 + u * b3
        v0, v1, v2, v3 = v0 + v * b0, v1 + v * b1, v2 + v * b2, v3 + v * b3
    store(c, i, j, totals(u0, u1, u2, u3))
    if pair:
        store(c, i + 1, j, totals(v0, v1, v2, v3))


@inlined
def _twice(b: Matrix, j: int, k: int) -> Lanes:
    return joined(load(b, j, k), load(b, j, k))


@inlined
def _store_totals(c: Matrix, i: int, j: int, s0: Lanes, s1: Lanes, s2: Lanes, s3: Lanes) -> None:
    for half in range(2):
        store(c, i + half, j, totals(halves(s0)[half], halves(s1)[half], halves(s2)[half], halves(s3)[half]))


@inlined
def _dot_products_of_four(a: Matrix, b: Matrix, c: Matrix, i: int, j: int, depth: int) -> None:
    """The same sums, with two rows side by side in each register."""
    u0 = u1 = u2 = u3 = v0 = v1 = v2 = v3 = zeros(8)
    for k in range(0, depth, WIDTH):
        u, v = joined(load(a, i, k), load(a, i + 1, k)), joined(load(a, i + 2, k), load(a, i + 3, k))
        b0, b1, b2, b3 = _twice(b, j, k), _twice(b, j + 1, k), _twice(b, j + 2, k), _twice(b, j + 3, k)
        u0, u1, u2, u3 = u0 + u * b0, u1 + u * b1, u2 + u * b2, u3 + u * b3
        v0, v1, v2, v3 = v0 + v * b0, v1 + v * b1, v2 + v * b2, v3 + v * b3
    _store_totals(c, i, j, u0, u1, u2, u3)
    _store_totals(c, i + 2, j, v0, v1, v2, v3)


@inlined
def multiply_by_transpose(a: Matrix, b: Matrix, c: Matrix) -> None:
    """c = a·bᵀ"""
    rows, depth = a.rows, a.columns
    for j in range(0, c.columns, WIDTH):
        if depth == 1:
            shared = load_down(b, j, 0)
            for i in range(rows):
                store(c, i, j, item(a, i, 0) * shared)
            continue
        in_fours = rows & -4 if HAS_WIDE_REGISTERS and depth >= WIDE else 0
        for i in range(0, in_fours, 4):
            _dot_products_of_four(a, b, c, i, j, depth)
        for i in range(in_fours, rows - 1, 2):
            _dot_products(a, b, c, i, j, depth, True)
        if rows % 2:
            _dot_products(a, b, c, rows - 1, j, depth, False)
