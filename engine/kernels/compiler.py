"""How numba is used: GIL-free kernels, loaded from the store where they can be."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding
import numba
from numba.core import event
from numba.core.caching import IndexDataCacheFile, NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from engine.kernels import store

Function = TypeVar("Function", bound=Callable[..., Any])

# The kernels are vectorised by hand and their loops are short. LLVM's own vectorising and unrolling
# would only add set-up to each: without them the kernels run a fifth faster and compile in half the time.
os.environ.update(NUMBA_OPT="1", NUMBA_LOOP_VECTORIZE="0")
if store.SHIPPED:
    os.environ.update(NUMBA_CPU_NAME=store.SHIPPED.name, NUMBA_CPU_FEATURES="")
numba.config.reload_config()
llvmlite.binding.set_option("epochlab", "-unroll-runtime=false")

_LEVEL = numba.config.CPU_NAME or next(iter(store.processor_levels()), "")
HAS_WIDE_REGISTERS = _LEVEL == "x86-64-v4"  # AVX-512, with room for larger tiles

# Kernels allocate nothing, so reference counting is off: it would cost more than a small layer.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _Cache(NullCache):  # type: ignore[misc]
    """numba's own must be writable, is named for the install path, and wakes the compiler to load."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__.removeprefix('engine.')}.{function.__qualname__}"

    def _file(self, folder: Path) -> Any:
        return IndexDataCacheFile(str(folder), self._name, store.KEY)

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        for folder in filter(None, (store.SHIPPED, store.CACHE)):
            with suppress(Exception):  # a damaged file can raise anything; the kernel is then compiled again
                if found := self._file(folder).load((signature, context.codegen().magic_tuple())):
                    return CompileResult._rebuild(context, *found)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        assert not compiled.library.has_dynamic_globals, "it holds addresses of this process"
        file, key = self._file(store.CACHE), (signature, compiled.library.codegen.magic_tuple())
        with suppress(OSError):
            store.CACHE.mkdir(parents=True, exist_ok=True)
            store.delete_stale(store.CACHE)
            try:
                file.save(key, compiled._reduce())
            except Exception:  # its index is damaged
                file.flush()
                file.save(key, compiled._reduce())


class _Watch(event.Listener):  # type: ignore[misc]
    depth = 0

    def on_start(self, _event: object) -> None:
        self.depth += 1

    def on_end(self, _event: object) -> None:
        self.depth -= 1


_WATCH = _Watch()
event.register("numba:compile", _WATCH)


def is_compiling() -> bool:
    return _WATCH.depth > 0


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    compiled = numba.njit(**_OPTIONS)(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. Left unsaid, `forceinline` would pass on from a caller."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=False, **_OPTIONS)(function))


def also_compiled(function: Function) -> Function:
    """A plain function that kernels can call too, so that a rule on paper is the rule that trains."""
    return cast(Function, register_jitable(_nrt=False, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """Compile a small helper into each of its callers."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def spliced(function: Function) -> Function:
    """Like `inlined`, for a helper that calls the passes: compiled alone, it would compile them again."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))
