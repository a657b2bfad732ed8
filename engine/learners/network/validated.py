"""A network that is also measured on validation rows."""

from functools import cached_property

import numpy as np

from engine.core.arrays import Floats
from engine.learners.learner import Stretch
from engine.learners.network import descent
from engine.learners.network.dataset import Dataset
from engine.learners.network.descent import METRICS, Rows
from engine.learners.network.learner import NetLearner
from engine.learners.network.net import Net
from engine.learners.network.settings import NetSettings

PATIENCE = 50


class ValidatedLearner(NetLearner):
    """By their loss a run stops at its best epoch."""

    patience = PATIENCE

    def __init__(self, settings: NetSettings, data: Dataset, net: Net, seed: int) -> None:
        super().__init__(settings, data, net, seed)
        self.metrics = (*self.metrics, "validation_loss")

    @cached_property
    def _validation(self) -> Rows:
        return self.rows(self.data.validation)

    def _with_validation(self, state: Floats, record: Floats) -> Floats:
        measured = self._train(state, (self.data.validation, self._validation), 0, 1, 0).records[0, 0]
        return np.insert(record, METRICS, measured if np.isfinite(measured) else descent.BLOWN_UP)

    def measure(self, state: Floats) -> Floats:
        return self._with_validation(state, super().measure(state))

    def advance(self, state: Floats, epoch: int, count: int, to_goal: bool) -> Stretch[Floats]:
        records, done, diverged = list[Floats](), 0, False
        for end in [*self.recorded(epoch, epoch + count - 2).tolist(), epoch + count - 1]:
            piece = super().advance(state, epoch + done, end + 1 - epoch - done, to_goal)
            state, done, diverged = piece.state, done + piece.epochs, piece.diverged
            records += [self._with_validation(state, record) for record in piece.records[-1:]]
            if diverged or (to_goal and self.converged(self.named(records[-1]))):
                break
        return Stretch(state, np.reshape(records, (-1, self.record_size)), diverged, done - len(records))
