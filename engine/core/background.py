"""Slow jobs on a thread of their own, and the scratch space that threads must not share."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import Any, Generic, TypeVar, cast

Result = TypeVar("Result")
POLL_SECONDS = 0.01
_GIVES_UP = ContextVar[Callable[[], bool]]("gives up", default=lambda: False)


class _GivenUp(Exception):
    pass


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


@contextmanager
def giving_up_when(condition: Callable[[], bool]) -> Iterator[None]:
    """The block is left if that comes true before or during a `stoppable` job."""
    token = _GIVES_UP.set(condition)
    try:
        with suppress(_GivenUp):
            yield
    finally:
        _GIVES_UP.reset(token)


def stoppable(job: Callable[[], Result], stop: Callable[[], None]) -> Result:
    """On another thread, so that this one can give up or answer Ctrl-C."""
    gives_up = _GIVES_UP.get()
    if gives_up():
        raise _GivenUp
    running = in_background(job)
    try:
        while not wait([running], POLL_SECONDS).done:
            if gives_up():
                raise _GivenUp
    finally:
        stop()
        wait([running])
    return running.result()


def side_by_side(jobs: Sequence[Callable[[], Result]]) -> list[Result]:
    """The first job on this thread and the others on their own. All end before any error is raised."""
    inherited = _GIVES_UP.get()

    def do(job: Callable[[], Result]) -> Result:
        _GIVES_UP.set(inherited)
        return job()

    others = [in_background(partial(do, job)) for job in jobs[1:]]
    futures = [settle(Future(), jobs[0]), *others]
    wait(futures)
    return [future.result() for future in futures]


class per_thread(Generic[Result]):
    """Like `cached_property`, but each thread has a value of its own."""

    def __init__(self, make: Callable[[Any], Result]) -> None:
        self._make, self._key = make, f"{make.__name__} by thread"

    def _local(self, owner: object) -> Any:
        return vars(owner).get(self._key) or vars(owner).setdefault(self._key, threading.local())

    def __get__(self, owner: object, _kind: type) -> Result:
        local = self._local(owner)
        if not hasattr(local, "value"):
            local.value = self._make(owner)
        return cast(Result, local.value)

    def __delete__(self, owner: object) -> None:
        del self._local(owner).value


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
