"""Independent jobs on every core.

The kernels release the GIL, so threads are usually enough, and nothing is loaded or copied twice.
Jobs that are mostly Python would only take turns on threads, so a long list of them goes to processes.
"""

import multiprocessing
import random
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.reduction import ForkingPickler
from typing import Any, TypeVar, cast

from engine.core.background import Result
from engine.core.text import InputError, language, set_language, tr

Item = TypeVar("Item")
Job = Callable[[Item, threading.Event], Result]  # returns early once the event is set

POLL_SECONDS = 0.02  # between looks at whether to stop
# How many jobs pay for starting processes, by the way to start them and whether the jobs hold the GIL.
# Even a kernel's job sets itself up in Python; and a spawned process takes a second to import everything.
WORTH_PROCESSES = {("fork", True): 4, ("fork", False): 100, ("spawn", True): 200, ("spawn", False): 1000}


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
                        future.exception(POLL_SECONDS)
                if cancelled.is_set():
                    return
                yield future.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """A Ctrl-C that arrived in the middle of a fork would be lost."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


def _serve(work: bytes, outbox: Connection, inboxes: Sequence[Connection], code: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    for inbox in inboxes:  # so that the pipe breaks if the parent is killed
        inbox.close()
    set_language(code)
    job, share = ForkingPickler.loads(work)
    with suppress(BrokenPipeError):
        for index, item in share.items():
            try:
                outbox.send((index, job(item, threading.Event())))
            except InputError as error:
                outbox.send((index, error))


@contextmanager
def _processes(job: Job[Item, Result], shares: Sequence[Mapping[int, Item]]) -> Iterator[list[Connection]]:
    """A pipe from each. A Pool's workers share locks, so it could hang if one of them were killed."""
    context: Any = multiprocessing.get_context(_start_method())
    inboxes, workers = list[Connection](), []
    try:
        with _interrupts_deferred():
            for share in shares:
                # Packed, or `start` would wait while each process in turn imports what the job needs.
                work = bytes(ForkingPickler.dumps((job, share)))
                inbox, outbox = context.Pipe(duplex=False)
                inboxes.append(inbox)
                worker = context.Process(target=_serve, args=(work, outbox, inboxes, language()), daemon=True)
                with outbox:
                    worker.start()
                workers.append(worker)
        yield inboxes
    finally:
        for worker in workers:
            worker.terminate()
            worker.join()
        for inbox in inboxes:
            inbox.close()


def _in_processes(
    job: Job[Item, Result], items: Sequence[Item], count: int, cancelled: threading.Event
) -> Generator[Result, None, None]:
    # Dealt at random, since the list may alternate between quick jobs and slow ones.
    deck = random.Random(0).sample(range(len(items)), len(items))
    shares = [
        {index: items[index] for index in sorted(deck[first::count])}
        for first in range(min(count, len(items)))
    ]
    with _processes(job, shares) as inboxes:
        owed = {inbox: len(share) for inbox, share in zip(inboxes, shares, strict=True)}
        arrived: dict[int, Result] = {}
        for index in range(len(items)):
            while index not in arrived and not cancelled.is_set():
                for inbox in cast(
                    list[Connection], wait([inbox for inbox in owed if owed[inbox]], POLL_SECONDS)
                ):
                    arrived.update([_received(inbox)])
                    owed[inbox] -= 1
            if cancelled.is_set():
                return
            yield arrived.pop(index)


def _received(inbox: Connection) -> tuple[int, Any]:
    try:
        index, result = inbox.recv()
    except (EOFError, OSError):
        raise InputError(tr("A process of the sweep was stopped, perhaps for lack of memory.")) from None
    if isinstance(result, InputError):
        raise result
    return index, result


def each(
    job: Job[Item, Result], items: Sequence[Item], cancelled: threading.Event, cores: int, *, holds_gil: bool
) -> Generator[Result, None, None]:
    """The results in order, until `cancelled` is set or the iterator is closed."""
    if cores > 1 and len(items) >= WORTH_PROCESSES[_start_method(), holds_gil]:
        return _in_processes(job, items, cores, cancelled)
    return _on_threads(job, items, 1 if holds_gil else cores, cancelled)
