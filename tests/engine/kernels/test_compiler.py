import os
import shutil
import subprocess
import sys

import grimp
import pytest

from engine.kernels import store
from tests.helpers import ROOT

PROBE = """
import sys
from pathlib import Path
from engine.kernels import store
store.SHIPPED = store.shipped_set(Path(sys.argv[1]))
from engine.kernels.compiler import kernel
{trouble}
@kernel
def triple(x):
    return 3 * x
print(triple(14), sum(triple.stats.cache_hits.values()), "scipy.linalg" in sys.modules)
"""
COMPILED, LOADED = ["42", "0", "True"], ["42", "1", "False"]
FULL_DISK = """import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))"""


@pytest.fixture
def launch(tmp_path):
    """Gives a kernel's result, whether it came from the cache, and whether the compiler was woken."""

    def run(trouble="", cache="cache", **variables):
        (script := tmp_path / "probe.py").write_text(PROBE.format(trouble=trouble))
        words = [
            "-B",
            "-c",
            f"import runpy; runpy.run_path({str(script)!r}, run_name='probe')",
            tmp_path / "sets",
        ]
        variables = os.environ | variables | {"EPOCHLAB_CACHE": str(tmp_path / cache)}
        return subprocess.check_output([sys.executable, *words], cwd=ROOT, text=True, env=variables).split()

    return run


def test_a_kernel_is_loaded_without_the_compiler_and_made_again_if_damaged(launch, tmp_path):
    assert launch() == COMPILED
    for path in (tmp_path / "cache").rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:50])
    assert launch() == COMPILED
    assert launch() == LOADED


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_kernel_runs_though_it_cannot_be_cached(launch):
    assert launch(FULL_DISK) == COMPILED


def test_a_change_to_anything_that_a_kernel_imports_changes_the_key(tmp_path):
    graph = grimp.build_graph("engine", cache_dir=None)
    with_kernels = graph.find_modules_that_directly_import("engine.kernels.compiler")
    reached = with_kernels.union(*map(graph.find_upstream_modules, with_kernels))
    assert {"engine.kernels.products", "engine.learners.control.td"} <= reached
    engine = shutil.copytree(ROOT / "engine", tmp_path / "engine", ignore=shutil.ignore_patterns("*.pyc"))
    keys = [store.source_key(engine)]
    for module in reached:
        path = tmp_path.joinpath(*module.split("."))
        with (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).open("a") as source:
            source.write("#")
        keys.append(store.source_key(engine))
    assert keys[0] == store.source_key()
    assert len(set(keys)) == len(keys)


def test_compiling_deletes_the_caches_of_other_sources_and_nothing_else(tmp_path):
    files = [
        "0123456789abcdef/a.nbi",
        "fedcba9876543210/a.nbi",
        "2027010420270104/a.txt",
        "my own notes 1st/a.nbi",
    ]
    for name in files:
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    store.delete_stale(tmp_path / "0123456789abcdef")
    assert [(tmp_path / name).exists() for name in files] == [True, False, True, True]


@pytest.mark.skipif(not store.processor_levels(), reason="sets are made for x86-64")
def test_a_shipped_set_needs_no_cache_and_one_wrong_bit_means_compiling(launch, tmp_path):
    level = store.processor_levels()[0]
    launch(cache="building", NUMBA_CPU_NAME=level, NUMBA_CPU_FEATURES="")
    shipped = shutil.copytree(tmp_path / "building" / store.KEY, tmp_path / "sets" / level)
    store.seal(shipped)
    (tmp_path / "a file").touch()
    assert launch(cache="a file/so no folder") == LOADED
    code = next(shipped.glob("*.nbc"))
    damaged = bytearray(code.read_bytes())
    damaged[300] ^= 1
    code.write_bytes(damaged)
    assert launch() == COMPILED


V2, V3, V4 = reversed(store.LEVELS)


@pytest.mark.parametrize(
    ("features", "built", "chosen"),
    [
        (store.LEVELS[V4], [V2, V3, V4], V4),
        (store.LEVELS[V4], [V2, V3], V3),
        (store.LEVELS[V4], [V2], None),
        (store.LEVELS[V4] - {"avx512vl"}, [V2, V3, V4], V3),
        (store.LEVELS[V2] | {"avx"}, [V2, V3, V4], V2),
        ({"neon"}, [V2, V3, V4], None),
    ],
)
def test_the_set_is_the_best_that_the_processor_can_run(features, built, chosen, tmp_path, monkeypatch):
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_features", lambda: dict.fromkeys(features, True))
    for level in built:
        (tmp_path / level).mkdir()
        store.seal(tmp_path / level)
    assert store.shipped_set(tmp_path) == (chosen and tmp_path / chosen)
    monkeypatch.setattr(store, "KEY", "other sources")
    assert store.shipped_set(tmp_path) is None
