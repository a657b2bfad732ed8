"""The terms on which an exercise is handed out, and who hands it in."""

import zlib
from dataclasses import dataclass

from engine.core.numerals import plain

MAX_SEED, LONGEST_NAME = 2**31 - 1, 200


@dataclass(frozen=True)
class Terms:
    withholds: bool = False  # the answers
    checks: bool = True  # each cell as it is typed
    class_seed: int | None = None  # with one, each student number draws its own exercise

    def seed_for(self, student: "Student") -> int:
        assert self.class_seed is not None
        return (self.class_seed + zlib.crc32(student.key.encode("utf-8", "replace"))) % MAX_SEED


@dataclass(frozen=True)
class Student:
    name: str = ""
    number: str = ""

    @property
    def key(self) -> str:
        """The number, however wide its characters and whatever their case."""
        return "".join(plain(self.number).upper().split())

    @property
    def identity(self) -> str:
        return self.key or self.name
