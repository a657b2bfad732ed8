import shutil
import subprocess
import sys

import grimp
import pytest

from engine.kernels import compiler
from tests.helpers import ROOT

PROBE = """
import sys, numba
from engine.kernels.compiler import kernel
numba.config.CACHE_DIR = sys.argv[1]
{trouble}
@kernel
def triple(x):
    return 3 * x
print(triple(14), sum(triple.stats.cache_hits.values()), "scipy.linalg" in sys.modules)
"""


FULL_DISK = """import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))"""


@pytest.fixture
def launch(tmp_path):
    """Gives a kernel's result, whether it came from the cache, and whether the compiler was woken."""

    def run(trouble=""):
        script, source = tmp_path / "probe.py", PROBE.format(trouble=trouble)
        if not script.exists():
            script.write_text(source)
        words = ["-B", "-c", f"import runpy; runpy.run_path({str(script)!r})", tmp_path / "cache"]
        return subprocess.check_output([sys.executable, *words], cwd=ROOT, text=True).split()

    return run


def test_a_kernel_is_loaded_without_the_compiler_and_made_again_if_damaged(launch, tmp_path):
    assert launch() == ["42", "0", "True"]
    for path in (tmp_path / "cache").rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:50])
    assert launch() == ["42", "0", "True"]
    assert launch() == ["42", "1", "False"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_kernel_runs_though_it_cannot_be_cached(launch):
    assert launch(FULL_DISK) == ["42", "0", "True"]


def test_a_change_to_anything_that_a_kernel_imports_changes_the_key(tmp_path):
    graph = grimp.build_graph("engine", cache_dir=None)
    with_kernels = graph.find_modules_that_directly_import("engine.kernels.compiler")
    reached = with_kernels.union(*map(graph.find_upstream_modules, with_kernels))
    assert {"engine.kernels.products", "engine.learners.control.td"} <= reached
    engine = shutil.copytree(ROOT / "engine", tmp_path / "engine", ignore=shutil.ignore_patterns("*.pyc"))
    keys = [compiler.source_key(engine)]
    for module in reached:
        path = tmp_path.joinpath(*module.split("."))
        with (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).open("a") as source:
            source.write("#")
        keys.append(compiler.source_key(engine))
    assert keys[0] == compiler.source_key()
    assert len(set(keys)) == len(keys)


def test_compiling_deletes_the_caches_of_other_sources_and_nothing_else(tmp_path):
    for name in ("0123456789abcdef", "fedcba9876543210", "my own notes 1st"):
        (tmp_path / name / "inside").mkdir(parents=True)
    compiler._delete_stale(tmp_path / "0123456789abcdef")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["0123456789abcdef", "my own notes 1st"]
