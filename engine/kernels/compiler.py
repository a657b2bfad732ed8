"""How numba is used: GIL-free kernels, cached in a folder that names their sources."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding
import numba
import platformdirs
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


_ENGINE = Path(__file__).parents[1]
_KERNEL_LAYERS = ("core", "kernels", "learners")  # all that the layers' contract lets a kernel import


def source_key(engine: Path = _ENGINE) -> str:
    """numba notices a change to a kernel's own file, but not to a callee or a constant in another."""
    sources = (path for layer in _KERNEL_LAYERS for path in sorted((engine / layer).rglob("*.py")))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]


def _delete_stale(current: Path) -> None:
    for folder in current.parent.glob("[0-9a-f]" * len(current.name)):
        if folder != current:
            shutil.rmtree(folder, ignore_errors=True)


def _can_write(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


_FOLDER = platformdirs.user_cache_path("EpochLab", appauthor=False) / source_key()
# The kernels are vectorised by hand and their loops are short. LLVM's own vectorising and unrolling
# would only add set-up to each: without them the kernels run a fifth faster and compile in half the time.
os.environ.update(NUMBA_CACHE_DIR=str(_FOLDER), NUMBA_OPT="1", NUMBA_LOOP_VECTORIZE="0")
numba.config.reload_config()
llvmlite.binding.set_option("epochlab", "-unroll-runtime=false")
_CACHING = _can_write(_FOLDER)

# Kernels allocate nothing, so reference counting is off: it would cost more than a small layer.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _Cache(FunctionCache):  # type: ignore[misc]
    """Loads without waking the compiler, which takes a third of a second, and bears with a bad disk."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # a damaged file can raise anything; the kernel is then compiled again
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            _delete_stale(_FOLDER)
            super().save_overload(signature, compiled)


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
    if _CACHING:
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Compile a small helper into each of its callers."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))
