"""Slow jobs on a thread of their own."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import TypeVar

Result = TypeVar("Result")


def settle(future: Future[Result], job: Callable[[], Result]) -> Future[Result]:
    """Do the job here and now; its result or its exception goes to whoever reads the future."""
    try:
        future.set_result(job())
    except Exception as error:
        future.set_exception(error)
    return future


def in_background(job: Callable[[], Result]) -> Future[Result]:
    """A daemon thread, unlike an executor's, does not hold up quitting."""
    future: Future[Result] = Future()
    threading.Thread(target=settle, args=(future, job), name="epochlab-job", daemon=True).start()
    return future


def side_by_side(jobs: Sequence[Callable[[], Result]]) -> list[Result]:
    """The first job on this thread and the others on their own. All end before any error is raised."""
    others = [in_background(job) for job in jobs[1:]]
    futures = [settle(Future(), jobs[0]), *others]
    wait(futures)
    return [future.result() for future in futures]
