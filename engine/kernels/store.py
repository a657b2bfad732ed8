"""Where compiled kernels are kept: a set that came with the bundle, and the user's own cache."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import llvmlite.binding
import numba
import platformdirs

_ENGINE = Path(__file__).parents[1]
_KERNEL_LAYERS = ("core", "kernels", "learners")  # all that the layers' contract lets a kernel import
_SEAL = "sha256"
_V2 = {"cx16", "popcnt", "sahf", "sse3", "ssse3", "sse4.1", "sse4.2"}
_V3 = _V2 | {"avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"}
_V4 = _V3 | {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}
LEVELS = {"x86-64-v4": _V4, "x86-64-v3": _V3, "x86-64-v2": _V2}  # the best first


def _digest(paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]


def source_key(engine: Path = _ENGINE) -> str:
    """numba notices a change to a kernel's own file, but not to a callee or a constant in another."""
    return _digest(path for layer in _KERNEL_LAYERS for path in sorted((engine / layer).rglob("*.py")))


def processor_levels() -> list[str]:
    """Those that this processor can run."""
    with suppress(RuntimeError):  # LLVM does not know every processor
        features = {name for name, present in llvmlite.binding.get_host_cpu_features().items() if present}
        return [level for level, needed in LEVELS.items() if needed <= features]
    return []


def _seal_of(folder: Path) -> str:
    return f"{KEY} {_digest(sorted(folder.glob('*.nb?'), key=lambda path: path.name))}"


def seal(folder: Path) -> None:
    """Machine code with one wrong bit would load, and then crash or compute nonsense."""
    (folder / _SEAL).write_text(_seal_of(folder), "ascii")


def shipped_set(sets: Path) -> Path | None:
    """The best whole set for this processor. One without fused multiply-add would round differently."""
    levels = processor_levels()
    for level in (level for level in levels if ("fma" in LEVELS[level]) == ("fma" in LEVELS[levels[0]])):
        with suppress(OSError):
            if (sets / level / _SEAL).read_bytes() == _seal_of(sets / level).encode():
                return sets / level
    return None


KEY = source_key()
SHIPPED = shipped_set(_ENGINE.parent / "compiled")
CACHE = Path(os.environ.get("EPOCHLAB_CACHE") or platformdirs.user_cache_path("EpochLab", False)) / KEY


def delete_stale(current: Path) -> None:
    for folder in current.parent.glob("[0-9a-f]" * len(current.name)):
        if folder != current and any(folder.rglob("*.nbi")):
            shutil.rmtree(folder, ignore_errors=True)


def _ready_mark() -> Path:
    """A home folder may be shared by machines with different processors."""
    return CACHE / f"ready {llvmlite.binding.get_host_cpu_name()} {numba.__version__}"


def mark_ready() -> None:
    with suppress(OSError):
        _ready_mark().touch()


def worth_preparing() -> bool:
    """Whether any kernel is still to be compiled, and could then be kept."""
    with suppress(OSError):
        if not (SHIPPED or _ready_mark().exists()):
            CACHE.mkdir(parents=True, exist_ok=True)
            (CACHE / "writable").touch()
            return True
    return False
