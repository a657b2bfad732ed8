import subprocess
import sys
from pathlib import Path

import pytest

PROBE = """
import sys, numba
from engine.compiler import kernel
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
        root = Path(__file__).parents[2]
        return subprocess.check_output([sys.executable, *words], cwd=root, text=True).split()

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
