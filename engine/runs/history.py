"""A run's records, thinned so that memory stays all but flat."""

import threading
from typing import Any, NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints

WHOLE = 2048  # rows that are never thinned, and that may be added between thinnings
REPORTED = 1000  # the most rows that anyone shows of a long run


def _extremes(rows: Floats, buckets: Ints) -> Floats:
    """From each bucket, the rows where the curve is lowest and highest; also the first and last."""
    order = np.lexsort((rows[:, 1], buckets))
    firsts = np.flatnonzero(np.diff(buckets, prepend=-1))
    lasts = np.append(firsts[1:], len(rows)) - 1
    # Epochs 0 and 1 are both kept: one starts a plot and the other a report.
    ends = [0, min(1, len(rows) - 1), len(rows) - 1]
    kept = np.zeros(len(rows), bool)
    kept[order[firsts]] = kept[order[lasts]] = kept[ends] = True
    return rows.compress(kept, axis=0)


def _span(epochs: Any, most: int) -> Any:
    """Epochs in a bucket, for `most` rows up to there. Powers of two, so thinning twice equals once."""
    return 1 << np.frexp(epochs // (most // 2 - 3))[1].astype(np.int64)


def thinned(rows: Floats, most: int) -> Floats:
    """At most `most` rows, with the extremes kept."""
    if len(rows) <= most:
        return rows
    epochs = rows[:, 0].astype(np.int64)
    return _extremes(rows, epochs // _span(epochs[-1], most))


def _tapered(rows: Floats) -> Floats:
    """Each part as finely as a run that ended there would show it, so that going back loses no detail."""
    epochs = rows[:, 0].astype(np.int64)
    spans = np.where(np.arange(len(rows)) < WHOLE, 1, _span(epochs, REPORTED))
    return _extremes(rows, np.maximum.accumulate(epochs - epochs % spans))


def evenly(rows: Floats, most: int) -> Floats:
    """At most `most` rows, evenly spaced in time."""
    if len(rows) <= most:
        return rows
    epochs = rows[:, 0]
    return rows.take(np.unique(np.searchsorted(epochs, np.linspace(epochs[0], epochs[-1], most))), axis=0)


class History:
    """Rows of (epoch, record…) from epoch 0. It grows by about 500 rows each time that the run doubles."""

    def __init__(self, rows: Floats) -> None:
        self._move(rows, 64)
        self._lock = threading.Lock()  # figures are drawn up on one thread while another trains

    def extend(self, epochs: Ints, records: Floats) -> None:
        """Epochs that are here already, as in a replay, are passed over."""
        with self._lock:
            known = np.searchsorted(epochs, self._buffer[self._length - 1, 0], "right")
            fresh = records[known:]
            if self._length + len(fresh) > len(self._buffer):
                self._move(_tapered(self._buffer[: self._length]), len(fresh))
            rows = self._buffer[self._length : self._length + len(fresh)]
            rows[:, 0], rows[:, 1:] = epochs[known:], fresh
            self._length += len(fresh)

    def _move(self, rows: Floats, room: int) -> None:
        # A new buffer, since frames still hold views of the old one.
        self._buffer = np.empty((len(rows) + min(len(rows), WHOLE) + room, rows.shape[1]))
        self._buffer[: len(rows)] = rows
        self._length = len(rows)

    def until(self, epoch: int) -> Floats:
        with self._lock:
            rows = self._buffer[: self._length]
        return rows[: np.searchsorted(rows[:, 0], epoch, "right")]


def telling_epochs(rows: Floats, metrics: int, count: int) -> list[int]:
    """Spread evenly over the change, not over time: by the first metric, and less by the watched weights."""
    rows = evenly(rows, 4000)
    first, weights = rows[:, 1].copy(), rows[:, 1 + metrics :]
    first[np.isnan(first)] = first[min(1, len(first) - 1)]  # some measures begin with the first epoch
    trend = np.minimum if first[-1] < first[0] else np.maximum  # its noise is no news
    steps = [
        (6, np.abs(np.diff(trend.accumulate(first)))),
        (3, np.linalg.norm(np.diff(weights, axis=0), axis=1)),
        (1, np.diff(rows[:, 0])),
    ]
    change = sum(share * np.nan_to_num(step) / (np.nansum(step) or 1) for share, step in steps)
    travelled = np.append(0, np.cumsum(change))
    return sorted(
        {round(epoch) for epoch in np.interp(np.linspace(0, travelled[-1], count), travelled, rows[:, 0])}
    )


class Best(NamedTuple):
    epoch: int
    known_at: int


def lowest_within(epochs: Floats, losses: Floats, patience: int) -> Best | None:
    """The first lowest loss that stands for that many epochs."""
    lowest = np.minimum.accumulate(losses)
    is_lower = lowest < np.append(np.inf, lowest[:-1])
    bests = np.maximum.accumulate(np.where(is_lower, epochs, 0))
    (known,) = np.nonzero(epochs - bests >= patience)
    return Best(int(bests[known[0]]), int(epochs[known[0]])) if len(known) else None
