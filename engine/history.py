"""A run's records in bounded memory."""

import threading

import numpy as np

from engine.arrays import Floats, Ints

CAPACITY = 2048


def _extremes(rows: Floats, span: int) -> Floats:
    """From each `span` epochs, the rows where the curve is lowest and highest; also the first and last."""
    bucket, curve = rows[:, 0].astype(np.int64) // span, rows[:, 1]
    order = np.lexsort((curve, bucket))
    firsts = np.flatnonzero(np.diff(bucket, prepend=-1))
    lasts = np.append(firsts[1:], len(rows)) - 1
    # Epochs 0 and 1 are both kept: one starts a plot and the other a report.
    ends = [0, min(1, len(rows) - 1), len(rows) - 1]
    return rows.take(np.unique(np.concatenate([order[firsts], order[lasts], ends])), axis=0)


def thinned(rows: Floats, most: int) -> Floats:
    """At most `most` rows. Spans are powers of two, so thinning twice equals thinning once."""
    if len(rows) <= most:
        return rows
    buckets = most // 2 - 3
    return _extremes(rows, 1 << int(rows[-1, 0] // buckets).bit_length())


class History:
    """Rows of (epoch, record…) from epoch 0. Past the capacity only each span's extremes are kept."""

    def __init__(self, first: Floats) -> None:
        self._buffer = np.empty((64, 1 + len(first)))
        self._buffer[0] = 0, *first
        self._length = 1
        self._lock = threading.Lock()  # figures are drawn up on one thread while another trains

    def extend(self, epochs: Ints, records: Floats) -> None:
        """Epochs that are here already, as in a replay, are passed over."""
        with self._lock:
            known = np.searchsorted(epochs, self._buffer[self._length - 1, 0], "right")
            fresh = records[known:]
            if self._length + len(fresh) > len(self._buffer):
                self._move(thinned(self._buffer[: self._length], CAPACITY), len(fresh))
            rows = self._buffer[self._length : self._length + len(fresh)]
            rows[:, 0], rows[:, 1:] = epochs[known:], fresh
            self._length += len(fresh)

    def _move(self, rows: Floats, room: int) -> None:
        # A new buffer, since frames still hold views of the old one.
        self._buffer = np.empty((2 * len(rows) + room, rows.shape[1]))
        self._buffer[: len(rows)], self._length = rows, len(rows)

    def until(self, epoch: int) -> Floats:
        with self._lock:
            rows = self._buffer[: self._length]
        return rows[: np.searchsorted(rows[:, 0], epoch, "right")]

    def drop_after(self, epoch: int) -> None:
        self._move(self.until(epoch), 64)
