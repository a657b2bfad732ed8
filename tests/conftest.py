import json
import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["LANGUAGE"] = "en"

import pytest
from hypothesis import HealthCheck, settings

from engine import cli
from engine.core import text
from tests.helpers import kernels

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def english():
    yield
    text.set_language("en")


@pytest.fixture(autouse=True, scope="module")
def no_kernel_is_compiled_twice():
    """A user would wait for the second signature, which `prepare` does not know."""
    before = {kernel: len(kernel.signatures) for kernel in kernels()}
    yield
    assert [kernel for kernel in kernels() if len(kernel.signatures) > max(1, before.get(kernel, 0))] == []


@pytest.fixture
def command(capsys):
    """Runs `epochlab …` and gives (exit code, standard output, standard error)."""

    def load_gui():
        from gui import app

        return app

    def run(*arguments):
        code = cli.main([str(argument) for argument in arguments], load_gui)
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def result(command):
    """The JSON of `epochlab run …`, with settings as keywords."""

    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    def run(*arguments, **chosen):
        pairs = [
            f"--set={key}={value if isinstance(value, str) else json.dumps(value)}"
            for key, value in chosen.items()
        ]
        code, out, err = command("run", *arguments, *pairs, "--json")
        assert code == 0, err
        return json.loads(out, parse_constant=refuse)

    return run


@pytest.fixture
def csv_file(tmp_path):
    def write(rows, name="table.csv"):
        path = tmp_path / name
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), "utf-8")
        return path

    return write
