"""Which of a network's epochs are measured.

Measuring costs a third of training, so later on only one epoch in several is; a curve that long is
thinned anyway.
"""

import numpy as np

from engine.core.arrays import Ints

RECORD_ALL_UNTIL, RECORD_EVERY = 1000, 8


def _recorded(first: int, last: int, all_until: int) -> tuple[range, range]:
    sparse_from = max(first, all_until + 1)
    sparse = range(sparse_from + -sparse_from % RECORD_EVERY, last + 1, RECORD_EVERY)
    return range(first, min(last, all_until) + 1), sparse


def recorded_epochs(first: int, last: int) -> Ints:
    parts = _recorded(first, last, RECORD_ALL_UNTIL)
    return np.concatenate([np.arange(part.start, part.stop, part.step) for part in parts])


def record_count(first: int, epochs: int, all_until: int = RECORD_ALL_UNTIL) -> int:
    """In a stretch from epoch `first`: those that go into the history, and always the last."""
    return sum(map(len, _recorded(first, first + epochs - 2, all_until))) + (epochs > 0)
