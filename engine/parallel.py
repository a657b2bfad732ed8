"""Independent jobs on every core.

The kernels release the GIL, so threads are usually enough, and nothing is loaded or copied twice.
Jobs that are mostly Python would only take turns on threads, so a long list of them moves to processes.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from typing import TypeVar

from engine.background import Result
from engine.text import language, set_language

Item = TypeVar("Item")
Job = Callable[[Item, threading.Event], Result]  # returns early once the event is set

SHORT_JOB = 0.02  # seconds; a job this short is largely its own set-up, in Python
PROBE = 0.05  # seconds of jobs to time, and to send to a process at once
WORTH_STARTING = {"fork": 0.2, "spawn": 3.0}  # seconds of work left; a spawned process imports everything


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _start_method() -> str:
    """Forking is safe only on Linux, and only with no other thread: in the command, not the window."""
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


def _on_threads(
    job: Job[Item, Result], items: Sequence[Item], count: int, cancelled: threading.Event
) -> Generator[Result, None, None]:
    stop = threading.Event()
    with ThreadPoolExecutor(count, "epochlab-sweep") as pool:
        try:
            for future in [pool.submit(job, item, stop) for item in items]:
                while not (future.done() or cancelled.is_set()):
                    with suppress(TimeoutError):
                        future.exception(PROBE)
                if cancelled.is_set():
                    return
                yield future.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _set_up_process(code: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C, and ends the pool
    set_language(code)


def _batch(job: Job[Item, Result], items: Sequence[Item]) -> list[Result]:
    return [job(item, threading.Event()) for item in items]


def _in_processes(
    job: Job[Item, Result], items: Sequence[Item], count: int, cancelled: threading.Event, size: int
) -> Generator[Result, None, None]:
    batches = [items[first : first + size] for first in range(0, len(items), size)]
    context = multiprocessing.get_context(_start_method())
    with context.Pool(min(count, len(batches)), _set_up_process, [language()]) as pool:
        results = pool.imap(partial(_batch, job), batches)
        while not cancelled.is_set():
            try:
                batch = results.next(PROBE)
            except multiprocessing.TimeoutError:
                continue
            except StopIteration:
                return
            yield from batch


def each(
    job: Job[Item, Result], items: Sequence[Item], cancelled: threading.Event, cores: int, *, holds_gil: bool
) -> Generator[Result, None, None]:
    """The results in order, until `cancelled` is set or the iterator is closed."""
    worth_starting, threads = WORTH_STARTING[_start_method()], 1 if holds_gil else cores
    with closing(_on_threads(job, items, threads, cancelled)) as results:
        for done, result in enumerate(results, 1):
            yield result
            if done == 1:  # the first also waited for the kernels to load
                began = time.perf_counter()
            elif cores > 1 and (spent := time.perf_counter() - began) > PROBE and done > threads:
                seconds = threads * spent / (done - 1)
                if (holds_gil or seconds < SHORT_JOB) and seconds * (len(items) - done) > worth_starting:
                    break
        else:
            return
    yield from _in_processes(job, items[done:], cores, cancelled, max(1, int(PROBE / 2 / seconds)))
