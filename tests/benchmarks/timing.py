import contextlib
import io
import json
import os
import resource
import sys
import time

from engine import cli


def best_seconds(job, repeats=3):
    """The best of a few runs, after one that warms up."""
    job()
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return min(times)


def command(*words):
    """The whole of `epochlab … --json`, short of starting Python."""
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()):
        assert cli.main([*map(str, words), "--json"], None) == 0
    return json.loads(out.getvalue())


def chosen(names):
    """All of them, or those in BENCHMARK_SCENARIOS, separated by semicolons."""
    wanted = os.environ.get("BENCHMARK_SCENARIOS")
    return wanted.split(";") if wanted else list(names)


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def row(*cells):
    print(
        "| " + " | ".join(f"{cell:,.0f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |",
        flush=True,
    )


def header(*cells):
    row(*cells)
    row(*["---"] * len(cells))
