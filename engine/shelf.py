"""A run's checkpoints on disk, close enough together that any jump is quick."""

import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from engine.arrays import Floats, read_only

MOST_BYTES = 500_000_000

_THIN = """DELETE FROM points WHERE epoch IN (
    SELECT epoch FROM (SELECT epoch, row_number() OVER (ORDER BY epoch DESC) AS place FROM points)
    WHERE place % 2 = 0)"""


class Shelf:
    """Holds only the entries of a state that differ from the start: the rest is padding, or frozen."""

    def __init__(self, start: Floats, seconds_apart: float) -> None:
        self._start, self._seconds_apart = start, seconds_apart
        # Pages must be smaller than a row, or thinning would free none; but many are slow to write.
        self._page_bytes = 1024 if start.nbytes < 50_000 else 16_384
        self._last = 0  # the latest epoch here
        self._failed = False

    @cached_property
    def _database(self) -> sqlite3.Connection:
        # With no name, SQLite opens a temporary file only once its cache is full, and deletes it itself.
        database = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        weakref.finalize(self, database.close)
        database.executescript(f"""
            PRAGMA page_size = {self._page_bytes}; PRAGMA cache_size = -256; PRAGMA journal_mode = OFF;
            CREATE TABLE points (epoch INTEGER PRIMARY KEY, moved BLOB, entries BLOB, record BLOB)""")
        return database

    @contextmanager
    def _or_do_without(self) -> Iterator[None]:
        """A full disk gets its space back. Jumps are then slower, and nothing is lost."""
        try:
            yield
        except sqlite3.Error:
            self._last, self._failed = 0, True
            self._database.close()

    @property
    def size(self) -> int:
        """In bytes."""
        used = "SELECT page_count - freelist_count FROM pragma_page_count, pragma_freelist_count"
        return self._page_bytes * int(self._database.execute(used).fetchone()[0])

    def offer(self, epoch: int, state: Floats, record: Floats, stride: int, seconds_an_epoch: float) -> None:
        """Keep it if the next offer, `stride` epochs on, would leave too long a gap."""
        due = epoch > self._last and (epoch + stride - self._last) * seconds_an_epoch > self._seconds_apart
        if self._failed or not due:
            return
        moved = state.view(np.int64) != self._start.view(np.int64)  # by bits, since −0 equals 0
        row = epoch, np.packbits(moved).tobytes(), state[moved].tobytes(), record.tobytes()
        self._last = epoch
        with self._or_do_without():
            self._database.execute("INSERT INTO points VALUES (?, ?, ?, ?)", row)
            if self.size > MOST_BYTES:
                self._database.execute(_THIN)
                self._seconds_apart *= 2

    def latest(self, after: int, until: int) -> tuple[int, Floats, Floats] | None:
        """The epoch, state and record of the last one in a span."""
        if after >= min(until, self._last):
            return None
        with self._or_do_without():
            query = "SELECT * FROM points WHERE epoch > ? AND epoch <= ? ORDER BY epoch DESC LIMIT 1"
            for epoch, moved, entries, record in self._database.execute(query, (after, until)).fetchall():
                state = self._start.copy()
                mask = np.unpackbits(np.frombuffer(moved, np.uint8), count=len(state)).view(bool)
                state[mask] = np.frombuffer(entries)
                return epoch, read_only(state), np.frombuffer(record)
        return None

    def drop_from(self, epoch: int) -> None:
        if epoch <= self._last:
            with self._or_do_without():
                self._database.execute("DELETE FROM points WHERE epoch >= ?", (epoch,))
                self._last = self._database.execute("SELECT max(epoch) FROM points").fetchone()[0] or 0
