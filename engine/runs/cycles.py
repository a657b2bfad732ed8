"""Noticing that a run has come back to where it was."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

REMEMBERED_EPOCHS, LATER_GAP = 20_000, 4096  # past the first, only one epoch in the second is remembered


class Cycle(NamedTuple):
    """Two epochs that end alike."""

    first: int
    again: int

    @property
    def period(self) -> int:
        return self.again - self.first


class CycleFinder:
    def __init__(self, start: Hashable, found: Cycle | None) -> None:
        self.found = found
        self._seen = {start: 0}

    def visit(self, first_epoch: int, landmarks: Sequence[Hashable]) -> None:
        for epoch, landmark in enumerate(landmarks, first_epoch):
            if self.found:
                return
            if self._seen.get(landmark, epoch) < epoch:
                self.found = Cycle(self._seen[landmark], epoch)
            elif epoch < REMEMBERED_EPOCHS or epoch % LATER_GAP == 0:
                self._seen[landmark] = epoch
