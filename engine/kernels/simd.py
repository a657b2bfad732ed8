"""A numba type for several floats computed at once (SIMD), so that formulas run on whole vectors.

Classroom layers are too narrow for the auto-vectoriser or for BLAS, whose set-up costs more than
the sum. LLVM maps these vectors onto whatever the processor has: AVX, SSE or NEON.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from engine.kernels.compiler import inlined

WIDTH = 4  # layers are padded to whole vectors of this many
CACHE_LINE = 8  # and whole networks to this many
WIDE = 16  # enough independent lanes to keep the processor busy through a long formula
Lanes: TypeAlias = Any
DOUBLE, INDEX, BITS = ir.DoubleType(), ir.IntType(32), ir.IntType(64)


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        self.vector = ir.VectorType(DOUBLE, width)
        super().__init__(f"Lanes{width}")


@register_model(LanesType)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, kind.vector)


VECTOR = LanesType(WIDTH)


def _shuffle(builder: Any, a: Any, b: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(INDEX, len(picks)), picks))


def widened(context: Any, builder: Any, value: Any, given: Any, wanted: LanesType) -> Any:
    """A scalar beside a vector stands in every lane, as in numpy."""
    if isinstance(given, LanesType):
        return value
    scalar = context.cast(builder, value, given, types.float64)
    first = builder.insert_element(wanted.vector(None), scalar, INDEX(0))
    return _shuffle(builder, first, first, [0] * wanted.width)


def _lanes_among(kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, LanesType)), None)


def _lowered(emit: Callable[..., Any]) -> Callable[..., Any]:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        wanted = _lanes_among(signature.args)
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(widened(context, builder, value, kind, wanted) for value, kind in pairs))

    return lower


def _define_operator(symbols: tuple[Any, ...], instruction: str) -> None:
    # "contract" lets a×b + c fuse. No other fast-math flag is safe: divergence is found by NaN.
    lower = _lowered(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"]))
    for symbol in symbols:
        type_callable(symbol)(lambda _context: lambda a, b: _lanes_among((a, b)))
        for pair in (LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType):
            lower_builtin(symbol, *pair)(lower)


_define_operator((operator.add, operator.iadd), "fadd")
_define_operator((operator.sub, operator.isub), "fsub")
_define_operator((operator.mul, operator.imul), "fmul")
_define_operator((operator.truediv,), "fdiv")


builtin: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


@builtin
def zeros(_context: Any, width: Any) -> Any:
    if not isinstance(width, types.IntegerLiteral):
        return None
    kind = LanesType(width.literal_value)
    return kind(width), lambda *_: kind.vector(None)


@builtin
def width_of(_context: Any, a: Any) -> Any:
    return types.intp(a), lambda *_: BITS(a.width)


@builtin
def if_above(_context: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """Lane by lane: `then if a > b else otherwise`."""
    emit = _lowered(lambda builder, a, b, x, y: builder.select(builder.fcmp_ordered(">", a, b), x, y))
    return _lanes_among((a, b, then, otherwise))(a, b, then, otherwise), emit


@builtin
def differs(_context: Any, a: Any, b: Any) -> Any:
    """Whether any lane does."""

    def emit(builder: Any, x: Any, y: Any) -> Any:
        mask = builder.bitcast(builder.fcmp_unordered("!=", x, y), ir.IntType(a.width))
        return builder.icmp_unsigned("!=", mask, mask.type(0))

    return types.boolean(a, b), _lowered(emit)


def _lane_by_lane(name: str, a: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        shape = ir.FunctionType(a.vector, [a.vector])
        function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.v{a.width}f64")
        return builder.call(function, [value])

    return a(a), _lowered(emit)


@builtin
def sqrt(_context: Any, a: Any) -> Any:
    return _lane_by_lane("sqrt", a)


@builtin
def absolute(_context: Any, a: Any) -> Any:
    return _lane_by_lane("fabs", a)


@builtin
def as_exponent(_context: Any, a: Any) -> Any:
    """The floats whose exponent fields are the lowest bits of `a`."""

    def emit(builder: Any, value: Any) -> Any:
        bits = ir.VectorType(BITS, a.width)
        return builder.bitcast(builder.shl(builder.bitcast(value, bits), bits([52] * a.width)), a.vector)

    return a(a), _lowered(emit)


@builtin
def totals(_context: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """One vector that holds the sum of each of four."""

    def emit(builder: Any, *vectors: Any) -> Any:
        def fold(x: Any, y: Any, left: list[int], right: list[int]) -> Any:
            return builder.fadd(_shuffle(builder, x, y, left), _shuffle(builder, x, y, right))

        front, back = (fold(x, y, [0, 4, 2, 6], [1, 5, 3, 7]) for x, y in (vectors[:2], vectors[2:]))
        return fold(front, back, [0, 1, 4, 5], [2, 3, 6, 7])

    return VECTOR(a, b, c, d), _lowered(emit)


@builtin
def lane(_context: Any, a: Any, index: Any) -> Any:
    return types.float64(a, types.intp), lambda _c, builder, _s, values: builder.extract_element(*values)


@builtin
def joined(_context: Any, a: Any, b: Any) -> Any:
    """a and b end to end."""
    emit = _lowered(lambda builder, x, y: _shuffle(builder, x, y, list(range(2 * a.width))))
    return LanesType(2 * a.width)(a, b), emit


@builtin
def halves(_context: Any, a: Any) -> Any:
    pair = types.UniTuple(LanesType(half := a.width // 2), 2)

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        parts = [
            _shuffle(builder, values[0], values[0], list(range(first, first + half))) for first in (0, half)
        ]
        return context.make_tuple(builder, pair, parts)

    return pair(a), emit


@inlined
def total(a: Lanes) -> Any:
    return (lane(a, 0) + lane(a, 1)) + (lane(a, 2) + lane(a, 3))


def whole_vectors(count: int) -> int:
    """`count` rounded up to whole vectors."""
    return (count + WIDTH - 1) & -WIDTH


padded = inlined(whole_vectors)
