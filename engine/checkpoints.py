"""The states that a run can be replayed from. They thin out as it grows, so that memory stays flat."""

import copy
import threading
from bisect import bisect_right, insort
from typing import Any, NamedTuple, Self

import numpy as np

from engine.arrays import Floats
from engine.shelf import Shelf

RECENT = 8
MOST_IN_MEMORY, MEMORY_BYTES = 2048, 2_000_000


class Checkpoint(NamedTuple):
    state: Any
    record: Floats


class Checkpoints:
    def __init__(self, start: Checkpoint, replay_seconds: float | None) -> None:
        """With `replay_seconds`, more are kept on disk, no more than that much training apart."""
        self.epochs = [0]
        self._kept, self._recent = {0: start}, {0: start}
        self._gap = 1  # one is kept from each span of this many epochs
        self._room = min(MOST_IN_MEMORY, max(16, MEMORY_BYTES // getattr(start.state, "nbytes", 1)))
        self._lock = threading.Lock()  # figures are drawn up on one thread while another trains
        self.shelf: Shelf | None = None
        if replay_seconds is not None and isinstance(start.state, np.ndarray):
            self.shelf = Shelf(start.state, replay_seconds)

    def before(self, end: int) -> Self:
        """A copy without those from that epoch on. It takes over the shelf."""
        earlier = copy.copy(self)
        earlier.epochs = [epoch for epoch in self.epochs if epoch < end]
        earlier._kept = {epoch: self._kept[epoch] for epoch in earlier.epochs}
        earlier._recent = {epoch: point for epoch, point in self._recent.items() if epoch < end}
        self.shelf = None
        if earlier.shelf:
            earlier.shelf.drop_from(end)
        return earlier

    def _last_kept(self, epoch: int) -> int:
        return self.epochs[bisect_right(self.epochs, epoch) - 1]

    def nearest(self, epoch: int) -> tuple[int, Checkpoint]:
        """The last at or before an epoch."""
        with self._lock:
            last = max([self._last_kept(epoch), *(known for known in self._recent if known <= epoch)])
            if self.shelf and (shelved := self.shelf.latest(after=last, until=epoch)):
                return shelved[0], Checkpoint(*shelved[1:])
            return last, self._recent.get(last) or self._kept[last]

    def keep(self, epoch: int, point: Checkpoint, stride: int, seconds_an_epoch: float) -> None:
        """It ends a stretch of `stride` epochs."""
        with self._lock:
            self._recent[epoch] = point
            if len(self._recent) > RECENT:
                del self._recent[next(iter(self._recent))]
            if self.shelf:
                self.shelf.offer(epoch, *point, stride, seconds_an_epoch)
            if self._last_kept(epoch) // self._gap != epoch // self._gap:
                while len(self.epochs) >= self._room:
                    self._thin()
                self._kept[epoch] = point
                insort(self.epochs, epoch)

    def _thin(self) -> None:
        self._gap *= 2
        self.epochs = sorted({epoch // self._gap: epoch for epoch in reversed(self.epochs)}.values())
        self._kept = {epoch: self._kept[epoch] for epoch in self.epochs}
