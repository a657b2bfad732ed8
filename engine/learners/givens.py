"""What a run takes from outside its settings: the seed, what is drawn from it, and the code's tuning."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.core.arrays import Floats
from engine.core.text import InputError, quoted, tr


@dataclass(frozen=True, eq=False)
class Kept:
    """A file's copy, so that neither a new numpy nor a new tuning changes its run. Names say what from."""

    drawn: Mapping[str, Floats] = field(default_factory=dict)
    tuned: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


NOTHING_KEPT = Kept()


class Givens:
    def __init__(self, seed: int, kept: Kept = NOTHING_KEPT) -> None:
        self.seed, self._kept = seed, kept
        self._drawn: dict[str, Floats] = {}
        self._asked: dict[str, Callable[[], Floats]] = {}
        self._tuned: dict[str, Mapping[str, Any]] = {}

    def used(self, *, whole: bool) -> Kept:
        """With `whole`, even what has not been needed yet."""
        for array in list(self._asked.values()) if whole else ():
            array()
        return Kept(dict(self._drawn), dict(self._tuned))

    def later(self, what: str, shape: tuple[int, ...], draw: Callable[[], Floats]) -> Callable[[], Floats]:
        """Gives the kept array, or draws it when it is first asked for."""
        name = f"{what}, seed {self.seed}"
        if name in self._kept.drawn:
            self._drawn[name] = self._kept.drawn[name]
            if self._drawn[name].shape != shape:
                raise InputError(tr("It is damaged at {place}.", place=quoted(name)))

        def array() -> Floats:
            if name not in self._drawn:
                self._drawn[name] = draw()
            return self._drawn[name]

        return self._asked.setdefault(name, array)

    def drawn(self, what: str, shape: tuple[int, ...], draw: Callable[[], Floats]) -> Floats:
        return self.later(what, shape, draw)()

    def tuned(self, name: str, tuning: Mapping[str, Any]) -> Mapping[str, Any]:
        return self._tuned.setdefault(name, self._kept.tuned.get(name, tuning))
