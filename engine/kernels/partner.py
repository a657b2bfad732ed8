"""A second core that takes parts of a job if it is free. No result depends on whether it does.

A kernel offers a part, goes on with other work, and then does that part too unless its partner has taken it.
A part lasts microseconds, less than it takes to wake a thread, so both wait by spinning.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from engine.core.background import Result, core_count, in_background, stoppable
from engine.kernels.compiler import inlined
from engine.kernels.simd import builtin

Signals: TypeAlias = NDArray[np.int64]
MOST_PARTS = 3  # on offer at once. The signals hold each one's turn,
_IS_OVER = MOST_PARTS  # and then this
_QUIET, _OFFERED, _TAKEN = range(3)  # turns
REST_FACTOR, ALLOWANCE_SECONDS, LONGEST_REST = 20, 0.5, 3


def _place(context: Any, builder: Any, kind: Any, signals: Any, index: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, signals).data, [index])


@builtin
def _read(_context: Any, signals: Any, index: Any) -> Any:
    """With all that the other core wrote before it."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load_atomic(_place(context, builder, signals, *values), "acquire", 8)

    return types.int64(signals, types.intp), emit


@builtin
def _swap(_context: Any, signals: Any, index: Any, old: Any, new: Any) -> Any:
    """Whether it was `old`, in which case it is now `new`."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        place = _place(context, builder, signals, *values[:2])
        return builder.extract_value(builder.cmpxchg(place, *values[2:], "seq_cst"), 1)

    return types.boolean(signals, types.intp, types.int64, types.int64), emit


@builtin
def _pause(_context: Any) -> Any:
    """Spinning would otherwise slow the other thread of the same x86 core."""

    def emit(_context: Any, builder: Any, _signature: Any, _values: Any) -> None:
        if builder.module.triple.startswith("x86"):
            shape = ir.FunctionType(ir.VoidType(), [])
            builder.call(cgutils.get_or_insert_function(builder.module, shape, "llvm.x86.sse2.pause"), [])

    return types.void(), emit


def new_signals() -> Signals:
    return np.zeros(_IS_OVER + 1, np.int64)


@inlined
def is_over(signals: Signals) -> bool:
    """Nobody waits for the job's result any more."""
    return bool(_read(signals, _IS_OVER))


@inlined
def offer(signals: Signals, part: int) -> None:
    _swap(signals, part, _QUIET, _OFFERED)


@inlined
def takes_back(signals: Signals, part: int) -> bool:
    """If not, it returns once the partner has done that part."""
    if _swap(signals, part, _OFFERED, _QUIET):
        return True
    while _read(signals, part) != _QUIET:
        _pause()
    return False


@inlined
def next_offer(signals: Signals) -> int:
    """The partner takes the lowest part on offer. −1 once there will be no more."""
    while not is_over(signals):
        for part in range(MOST_PARTS):
            if _read(signals, part) == _OFFERED and _swap(signals, part, _OFFERED, _TAKEN):
                return part
        _pause()
    return -1


@inlined
def hand_in(signals: Signals, part: int) -> None:
    _swap(signals, part, _TAKEN, _QUIET)


@dataclass
class _SpareCore:
    """A partner that must queue for its core only holds things up, so it rests for the time that it loses."""

    free_from: float = 0.0
    released: float = 0.0

    def assist(self, job: Callable[[], object]) -> None:
        began, used = time.perf_counter(), time.thread_time()
        job()
        lost = max(0, self.released - began) - (time.thread_time() - used)
        rest = min(REST_FACTOR * lost, LONGEST_REST)
        self.free_from = max(self.free_from, began - ALLOWANCE_SECONDS) + rest


_SPARE = ContextVar[_SpareCore | None]("spare core", default=None)


@contextmanager
def spare_core(busy: int = 1) -> Iterator[None]:
    """Kernels on this thread may have a partner, if there are more cores than the busy ones."""
    token = _SPARE.set(_SpareCore() if core_count() > busy else None)
    try:
        yield
    finally:
        _SPARE.reset(token)


def with_partner(
    kernel: Callable[[Signals, bool], Result], *, is_worth_it: bool, is_long: bool = False
) -> Result:
    """The kernel is told whether it is the partner. A long one can be stopped."""
    # Signals of its own, since the partner of an earlier call may not have left yet.
    signals, spare = new_signals(), _SPARE.get()

    def end() -> None:
        signals[_IS_OVER] = 1

    def lead() -> Result:
        if not (is_worth_it and spare and spare.free_from <= time.perf_counter()):
            return kernel(signals, False)
        in_background(lambda: spare.assist(lambda: kernel(signals, True)))
        try:
            return kernel(signals, False)
        finally:
            spare.released = time.perf_counter()
            end()

    return stoppable(lead, end) if is_long else lead()
