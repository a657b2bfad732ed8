"""The states that a run can be replayed from. They thin out as it grows, so that memory stays flat."""

import copy
import threading
from bisect import bisect_right, insort
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from engine.core.arrays import Floats

RECENT, MOST = 8, 2048


class Checkpoint(NamedTuple):
    state: Any
    record: Floats


def _remember(recent: dict[int, Checkpoint], epoch: int, point: Checkpoint) -> None:
    recent.pop(epoch, None)
    recent[epoch] = point
    if len(recent) > RECENT:
        del recent[next(iter(recent))]


class Checkpoints:
    def __init__(self, fixed: Mapping[int, Checkpoint], most_bytes: int) -> None:
        """The `fixed` are the start and a file's. They stay, and outrank a replay that rounds otherwise."""
        self.fixed, start = dict(fixed), fixed[0]
        self.epochs = [0]
        self._kept = {0: start}
        # Apart, so that a long replay does not push out the epoch that is on screen.
        self._trained: dict[int, Checkpoint] = {}
        self._read: dict[int, Checkpoint] = {}
        self._gap = 1  # one is kept from each span of this many epochs
        self._room = min(MOST, max(16, most_bytes // getattr(start.state, "nbytes", 1)))
        self._lock = threading.Lock()  # figures are drawn up on one thread while another trains

    def before(self, end: int) -> Self:
        """A copy without those from that epoch on."""
        earlier = copy.copy(self)
        earlier.fixed, earlier._kept, earlier._trained, earlier._read = (
            {epoch: point for epoch, point in points.items() if epoch < end}
            for points in (self.fixed, self._kept, self._trained, self._read)
        )
        earlier.epochs = sorted(earlier._kept)
        return earlier

    def _last_kept(self, epoch: int) -> int:
        return self.epochs[bisect_right(self.epochs, epoch) - 1]

    def nearest(self, epoch: int) -> tuple[int, Checkpoint]:
        """The last at or before an epoch."""
        with self._lock:
            recent = self._trained | self._read | self.fixed
            last = max([self._last_kept(epoch), *(known for known in recent if known <= epoch)])
            return last, recent.get(last) or self._kept[last]

    def in_use(self, epoch: int, point: Checkpoint) -> None:
        with self._lock:
            _remember(self._read, epoch, point)

    def keep(self, epoch: int, point: Checkpoint) -> None:
        with self._lock:
            _remember(self._trained, epoch, point)
            if self._last_kept(epoch) // self._gap != epoch // self._gap:
                while len(self.epochs) >= self._room:
                    self._thin()
                self._kept[epoch] = point
                insort(self.epochs, epoch)

    def _thin(self) -> None:
        self._gap *= 2
        self.epochs = sorted({epoch // self._gap: epoch for epoch in reversed(self.epochs)}.values())
        self._kept = {epoch: self._kept[epoch] for epoch in self.epochs}
