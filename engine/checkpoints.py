"""The states that a run can be replayed from. They thin out as it grows, so that memory stays flat."""

import copy
import tempfile
import weakref
from bisect import bisect_right, insort
from functools import cached_property
from typing import IO, Any, NamedTuple, Self

import numpy as np

from engine.arrays import Floats, read_only

RECENT = 8
MOST_IN_MEMORY, MEMORY_BYTES = 2048, 4_000_000
# Where so few would be more than this much training apart, more are kept in a temporary file.
REPLAY_SECONDS, MOST_ON_DISK, DISK_BYTES = 0.045, 32_768, 400_000_000


class Checkpoint(NamedTuple):
    state: Any
    record: Floats


class _Shelf:
    """A temporary file of equal slots."""

    def __init__(self, size: int) -> None:
        self.size, self.free, self._slots = size, list[int](), 0

    @cached_property
    def file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def put(self, state: Floats) -> int:
        slot = self.free.pop() if self.free else self._slots
        self._slots = max(self._slots, slot + 1)
        self.file.seek(slot * self.size)
        if self.file.write(state.tobytes()) < self.size:
            raise OSError("the disk is full")
        return slot


class _Shelved:
    """A checkpoint on the shelf. Its slot is free again once no run refers to it."""

    __slots__ = ("_shelf", "_slot", "record")

    def __init__(self, shelf: _Shelf, slot: int, record: Floats) -> None:
        self._shelf, self._slot, self.record = shelf, slot, record

    @property
    def state(self) -> Floats:
        self._shelf.file.seek(self._slot * self._shelf.size)
        return read_only(np.frombuffer(self._shelf.file.read(self._shelf.size)))

    def __del__(self) -> None:
        self._shelf.free.append(self._slot)


class Checkpoints:
    def __init__(self, start: Checkpoint, *, use_disk: bool) -> None:
        self.epochs = [0]
        self._kept: dict[int, Checkpoint | _Shelved] = {0: start}
        self._recent = {0: start}
        self._gap = 1  # one is kept from each span of this many epochs
        self._shelf = _Shelf(size := getattr(start.state, "nbytes", 0))
        self._room = min(MOST_IN_MEMORY, max(16, MEMORY_BYTES // max(size, 1)))
        self._most = max(self._room, min(MOST_ON_DISK, DISK_BYTES // size) if use_disk and size else 0)

    def before(self, end: int) -> Self:
        """A copy without those from that epoch on."""
        earlier = copy.copy(self)
        earlier.epochs = [epoch for epoch in self.epochs if epoch < end]
        earlier._kept = {epoch: self._kept[epoch] for epoch in earlier.epochs}
        earlier._recent = {epoch: point for epoch, point in self._recent.items() if epoch < end}
        return earlier

    def _last_kept(self, epoch: int) -> int:
        return self.epochs[bisect_right(self.epochs, epoch) - 1]

    def nearest(self, epoch: int) -> tuple[int, Checkpoint]:
        """The last at or before an epoch."""
        kept = self._last_kept(epoch)
        recent = max((known for known in self._recent if known <= epoch), default=-1)
        if recent >= kept:
            return recent, self._recent[recent]
        return kept, Checkpoint(self._kept[kept].state, self._kept[kept].record)

    def keep(self, epoch: int, point: Checkpoint, seconds_an_epoch: float) -> None:
        self._recent[epoch] = point
        if len(self._recent) > RECENT:
            del self._recent[next(iter(self._recent))]
        if self._last_kept(epoch) // self._gap == epoch // self._gap:
            return
        while len(self.epochs) >= (
            self._room if 2 * self._gap * seconds_an_epoch < REPLAY_SECONDS else self._most
        ):
            self._thin()
        try:
            fits = len(self.epochs) < self._room
            self._kept[epoch] = (
                point if fits else _Shelved(self._shelf, self._shelf.put(point.state), point.record)
            )
        except OSError:  # jumps get slower, and nothing is lost
            self._most = self._room
            return
        insort(self.epochs, epoch)

    def _thin(self) -> None:
        self._gap *= 2
        self.epochs = sorted({epoch // self._gap: epoch for epoch in reversed(self.epochs)}.values())
        self._kept = {epoch: self._kept[epoch] for epoch in self.epochs}
