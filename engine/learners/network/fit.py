"""What counts as a good fit: it must beat the plain guess by a margin."""

from typing import Literal

import numpy as np

from engine.core.text import N_
from engine.learners.learner import Metrics
from engine.learners.network.dataset import Dataset

Side = Literal["", "test_"]  # how its metrics' names begin
MOST_WRONG, MOST_UNEXPLAINED = 0.05, 0.1
GUESSING = 0.7  # with this share of the plain guess's errors, it has learnt next to nothing


class Standard:
    def __init__(self, data: Dataset) -> None:
        self._data = data
        commonest = np.bincount(data.class_of_row).max() if data.classes else 0
        self._guess_wrong = 1 - int(commonest) / len(data.table)  # by always naming that class
        self.is_lopsided = self._guess_wrong / 2 < MOST_WRONG

    @property
    def label(self) -> str:
        if self.is_lopsided:
            return N_("at most half the errors of always naming the commonest class")
        if self._data.classes:
            return N_("at least 95% right")
        return N_("at least 90% of the variance explained")

    def _within(self, metrics: Metrics, side: Side, slack: float = 1) -> bool:
        if self._data.classes:
            return 1 - metrics[f"{side}accuracy"] <= slack * min(MOST_WRONG, self._guess_wrong / 2) + 1e-12
        loss_of_the_mean = self._data.variances[bool(side)] / 2
        return metrics[f"{side}loss"] <= slack * MOST_UNEXPLAINED * loss_of_the_mean

    def is_guessing(self, metrics: Metrics) -> bool:
        """On the training rows, since the test rows may lack a rare class."""
        return bool(self._data.classes) and 0 < GUESSING * self._guess_wrong <= 1 - metrics["accuracy"]

    def met(self, metrics: Metrics) -> bool:
        """By the test rows, if there are any."""
        side: Side = "test_" if "test_loss" in metrics else ""
        return self._within(metrics, side) and not self.is_guessing(metrics)

    def overfitted(self, metrics: Metrics) -> bool:
        if "test_loss" not in metrics or self.is_guessing(metrics) or self._within(metrics, "test_", slack=2):
            return False
        return metrics["test_loss"] > 2 * metrics["loss"]
