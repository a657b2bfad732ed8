"""What counts as a good fit: it must beat the plain guess by a margin, on the ordinary rows too."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats, Ints
from engine.core.table import Table
from engine.core.text import N_
from engine.learners.learner import Metrics
from engine.learners.network.dataset import Dataset

Side = Literal["", "test_"]  # how its metrics' names begin
MOST_WRONG, MOST_UNEXPLAINED = 0.05, 0.1
EXACT_LOSS = 1e-4  # serves where the targets do not vary
GUESSING = 0.7  # with this share of the plain guess's errors, it has learnt next to nothing


FAR = 5  # times the range of the other rows
ROWS_CHECKED = 2000
Outputs = Callable[[Ints], Floats]  # for some rows, in the network's units


def _some(rows: Ints, most: int) -> Ints:
    return rows[:: 1 + len(rows) // most]


def far_values(values: Floats) -> NDArray[np.bool_]:
    """The few that lie far outside the range of the others, as a slip of units does."""
    far, count = np.zeros(len(values), bool), len(values)
    if count < 6:
        return far
    outwards = np.argsort(np.abs(values - np.median(values)))
    ordered = values[outwards]
    low, high = (
        np.minimum.accumulate(ordered)[:-1],
        np.maximum.accumulate(ordered)[:-1],
    )  # of those before each
    leaps = (high > low) & (np.maximum(ordered[1:] - high, low - ordered[1:]) > FAR * (high - low))
    first = count - 1 - max(1, count // 7)
    if leaps[first:].any():
        far[outwards[first + 1 + leaps[first:].argmax() :]] = True
    # A long tail has no such leap, and squeezes the rest all the same.
    few = max(1, count // 50)
    low, high = np.partition(values, [few, -1 - few])[[few, -1 - few]]
    far |= (high > low) & (np.abs(values - (low + high) / 2) > (FAR + 0.5) * (high - low))
    return far


class Standard:
    def __init__(self, data: Dataset, squares: float) -> None:
        """The loss is `squares` times ½Σ(t − y)²."""
        self._data, self._squares = data, squares
        commonest = np.bincount(data.class_of_row).max() if data.classes else 0
        self.guess_wrong = 1 - int(commonest) / len(data.table)  # by always naming that class
        self.is_lopsided = 0 < self.guess_wrong / 2 < MOST_WRONG

    @property
    def label(self) -> str:
        if self.is_lopsided:
            return N_("half or more of each class right, with half the errors of naming the commonest")
        if self._data.classes:
            return N_("at least 95% right, and half or more of each class")
        if not self.can_judge:
            return N_("a loss below 0.0001")
        return N_("at least 90% of the variance explained")

    def _judged(self, wanted: NDArray[np.bool_], least: int = 1) -> Ints:
        """Of those rows the test rows, or the training rows if there are too few."""
        tested = self._data.test[wanted[self._data.test]]
        return tested if len(tested) >= least else self._data.training[wanted[self._data.training]]

    @cached_property
    def _rows_by_class(self) -> list[Ints]:
        data = self._data
        return [
            _some(self._judged(data.class_of_row == index), ROWS_CHECKED // data.classes)
            for index in range(data.classes)
        ]

    def missed_class(self, outputs: Outputs) -> int | None:
        """One that is mostly taken for others."""
        for index, rows in enumerate(self._rows_by_class):
            if len(rows) and np.mean(self._data.classes_of(outputs(rows)) == index) < 0.5:
                return index
        return None

    @cached_property
    def far_targets(self) -> NDArray[np.bool_]:
        return np.asarray(
            np.any([far_values(column) for column in self._data.t.T], axis=0) & (not self._data.classes)
        )

    def misses_ordinary_rows(self, outputs: Outputs) -> bool:
        """A far value makes nearly all of the variance, so that explaining it says nothing of the rest."""
        if not self.far_targets.any():
            return False
        if self.far_targets[self._data.validation].any():
            return True  # it alone has picked the best epoch
        return not self.explains(self._judged(~self.far_targets, least=2), outputs)

    def explains(self, rows: Ints, outputs: Outputs) -> bool:
        """Enough of those rows' variance."""
        t = self._data.encoded_targets(rows := _some(rows, ROWS_CHECKED))
        return bool(((t - outputs(rows)) ** 2).mean(axis=0).sum() <= MOST_UNEXPLAINED * t.var(axis=0).sum())

    @cached_property
    def far_cell(self) -> tuple[int, int] | None:
        """The row and column of a far value, a target's first."""
        data = self._data
        for column in reversed(range(data.inputs if data.classes else len(data.table.names))):
            values = data.x[:, column] if column < data.inputs else data.table.values[:, column]
            if (far := far_values(values)).any():
                return int(np.argmax(far * np.abs(values - np.median(values)))), column
        return None

    def _within(self, metrics: Metrics, side: Side, slack: float = 1) -> bool:
        if self._data.classes:
            return 1 - metrics[f"{side}accuracy"] <= slack * min(MOST_WRONG, self.guess_wrong / 2) + 1e-12
        loss_of_the_mean = self._squares * self._data.variances[bool(side)] / 2
        return metrics[f"{side}loss"] <= slack * MOST_UNEXPLAINED * loss_of_the_mean

    def is_guessing(self, metrics: Metrics) -> bool:
        """On the training rows, since the test rows may lack a rare class."""
        if self._data.classes:
            return 0 < GUESSING * self.guess_wrong <= 1 - metrics["accuracy"]
        return 0 < GUESSING * self._squares * self._data.variances[0] / 2 <= metrics["loss"]

    @property
    def can_judge(self) -> bool:
        """A single row of quantities leaves no variance to explain."""
        return bool(self._data.classes or self._data.variances[0])

    def met_overall(self, metrics: Metrics) -> bool:
        """By the test rows, if there are any."""
        side: Side = "test_" if "test_loss" in metrics else ""
        return self._within(metrics, side) and not self.is_guessing(metrics)

    def met(self, metrics: Metrics, outputs: Outputs) -> bool:
        return (
            self.met_overall(metrics)
            and self.missed_class(outputs) is None
            and not self.misses_ordinary_rows(outputs)
        )

    def overfitted(self, metrics: Metrics) -> bool:
        if "test_loss" not in metrics or self.is_guessing(metrics) or self._within(metrics, "test_", slack=2):
            return False
        return metrics["test_loss"] > 2 * metrics["loss"]


def goal_for(table: Table | None, usual: float, span: float) -> float:
    """A loss to stop at. With a rare class or a far value, the plain guess would reach the usual one.

    `span` is the range that the targets are scaled onto.
    """
    if table is None or table.canvas or not (extent := np.ptp(table.values[:, -1])):
        return usual
    loss_of_the_mean = float(np.var(span * table.values[:, -1] / extent)) / 2
    return min(usual, float(f"{loss_of_the_mean / 50:.1g}"))
