import contextlib
import io
import json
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


def row(*cells):
    print(
        "| " + " | ".join(f"{cell:,.0f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |",
        flush=True,
    )


def header(*cells):
    row(*cells)
    row(*["---"] * len(cells))
