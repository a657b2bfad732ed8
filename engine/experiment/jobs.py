"""Slow work that figures ask for. In the window it runs in the background, and a figure does without."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from engine.core.background import Result, in_background, settle

REMEMBERED, REST_TO_WORK, LONGEST_REST = 8, 5, 3.0


@dataclass
class _Series:
    subject: Hashable
    arguments: tuple[Hashable, ...] | None = None
    future: Future[Any] | None = None
    result: Any = None
    rested_at: float = 0.0


class Jobs:
    def __init__(self) -> None:
        self.waiting = False  # the last scene lacked a result
        self.on_done: Callable[[], None] | None = None  # once set, jobs run in the background
        self._known: dict[Hashable, Future[Any]] = {}
        self._series: dict[Hashable, _Series] = {}

    def begun(self, work: Callable[[], Result]) -> Future[Result]:
        if (announce := self.on_done) is None:
            return settle(Future(), work)
        future = in_background(work)
        future.add_done_callback(lambda _future: announce())
        return future

    def result(self, future: Future[Result]) -> Result | None:
        if future.done():
            return future.result()
        self.waiting = True
        return None

    def later(self, job: Callable[..., Result], /, *arguments: Hashable) -> Result | None:
        """Its result, or None while it is being computed."""
        key = (job, *arguments)
        if key not in self._known:
            self._known = dict(
                [*self._known.items(), (key, self.begun(partial(job, *arguments)))][-REMEMBERED:]
            )
        known: Future[Result] = self._known[key]
        return self.result(known)

    def latest(self, job: Callable[..., Result], subject: Hashable, /, *arguments: Hashable) -> Result | None:
        """For arguments that move on with the run: the newest result for that subject.

        One runs at a time and rests afterwards, so that it takes little from training.
        """
        series = self._series.get(job)
        if series is None or series.subject != subject:
            series = self._series[job] = _Series(subject)

        def work() -> Result:
            time.sleep(max(0, series.rested_at - time.perf_counter()) if self.on_done else 0)
            began, found = time.perf_counter(), job(subject, *arguments)
            series.rested_at = (now := time.perf_counter()) + min(REST_TO_WORK * (now - began), LONGEST_REST)
            return found

        if series.future and series.future.done():
            series.result = series.future.result()
        if series.future is None or (series.future.done() and series.arguments != arguments):
            series.arguments, series.future = arguments, self.begun(work)
        series.result = self.result(series.future) or series.result
        self.waiting |= series.arguments != arguments
        return cast(Result | None, series.result)
