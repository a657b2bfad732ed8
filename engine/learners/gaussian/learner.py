"""Supervised training of the four models, with parts of the data withheld or by least squares."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from engine.core.arrays import Floats, Ints, read_only
from engine.core.table import Table
from engine.core.text import InputError, tr
from engine.learners.gaussian.placement import gaussian_count, placed
from engine.learners.gaussian.settings import GaussSettings
from engine.learners.gaussian.shapes import REACH, sampled, shape_of
from engine.learners.gaussian.tuned import TUNED
from engine.learners.givens import Givens
from engine.learners.learner import Metrics, Stretch
from engine.learners.network.dataset import Dataset
from engine.learners.network.learner import NetLearner
from engine.learners.network.losses import Rows
from engine.learners.network.models import build, random_weights, set_gaussians
from engine.learners.network.net import Layer
from engine.learners.network.point_clouds import XOR
from engine.learners.network.records import record_count
from engine.learners.network.settings import MODEL_NAMES, has_gaussians

MIDDLE = 0.22  # the withheld region's half-width, as a share of each range
ROWS_A_SOLVE = 4096


class GaussLearner(NetLearner):
    settings: GaussSettings

    def __init__(
        self, settings: GaussSettings, table: Table | None, givens: Givens, usual_count: int = 0
    ) -> None:
        shape = shape_of(settings.target, givens) if table is None else None
        # A built-in target is known between its points too.
        self.truth: Callable[[Floats], Floats] | None = shape.values if shape else None
        if table is None:
            table = sampled(settings.target, settings.points, settings.noise, givens) if shape else XOR
        as_values = (
            settings.task == "auto"
            and not table.labels
            and settings.loss != "cross-entropy"
            and settings.output != "softmax"
        )
        task = settings.model_copy(update={"task": "values"}) if as_values else settings
        cross_entropy = settings.loss == "cross-entropy"
        output = "linear" if settings.output == "auto" and not cross_entropy else settings.output
        data = Dataset(table, task, givens, output=output, cross_entropy=cross_entropy, reach=REACH)
        count = 0
        if has_gaussians(settings):
            tuning = {"gaussians": usual_count or TUNED[settings.model]["gaussians"]}
            usual = GaussSettings.read(givens.tuned(f"{settings.model} gaussians", tuning)).gaussians
            count = gaussian_count(settings, data, usual or 1)
        net = build(
            settings.model,
            data.inputs,
            Layer(data.outputs, data.output, learn_bias=settings.learn_bias),
            hidden=settings.hidden,
            activation=settings.activation,
            count=count,
            gaussian_rate_scale=settings.gaussian_pace,
            first_rate_scale=settings.first_pace,
        )
        super().__init__(settings, data, net, givens.seed)
        self.name, self.seeded, self.pull = settings.model, True, settings.pull
        if not all(map(len, self._taught_rows)):
            raise InputError(tr("With that part withheld, no training row is left."))

    @property
    def label(self) -> str:
        return tr(MODEL_NAMES[self.settings.model])

    def initial_weights(self) -> Floats:
        weights = random_weights(
            self.net, self.seed, self.settings.spread, output_spread=min(1, self.settings.spread)
        )
        if self.net.layers[0].radial:
            start = placed(self.settings, self.data, self.training.x, self.net.layers[0].units, self.seed)
            set_gaussians(self.net, weights, *start)
        return weights

    @cached_property
    def _taught_rows(self) -> list[Ints]:
        """The rows to train on, before and after the switch."""
        rows, up = self.data.training, min(1, self.data.inputs - 1)
        if self.settings.withhold == "nothing":
            return [rows]
        box = np.reshape(self.data.box(0, up), (2, 2))
        offsets = ((self.data.x[rows][:, [0, up]] - box.mean(axis=1)) / np.ptp(box, axis=1)).T
        if self.settings.withhold == "region":
            return [rows[np.abs(offsets).max(axis=0) > MIDDLE]]
        return [rows[offsets[0] < 0], rows[offsets[0] >= 0]]

    @cached_property
    def _rows_by_part(self) -> list[tuple[Ints, Rows]]:
        others = (np.setdiff1d(self.data.training, rows) for rows in self._taught_rows)
        return [
            (rows, self.rows(np.append(rows, rest)))
            for rows, rest in zip(self._taught_rows, others, strict=True)
        ]

    def rows_in(self, epoch: int) -> tuple[Ints, Rows]:
        return self._rows_by_part[-1 if epoch > self.settings.switch else 0]

    def advance(self, state: Floats, epoch: int, count: int, to_goal: bool) -> Stretch[Floats]:
        if epoch <= self.settings.switch:
            count = min(count, self.settings.switch + 1 - epoch)
        return super().advance(state, epoch, count, to_goal)

    def final(self, state: Floats) -> dict[str, Any]:
        if not self.net.layers[0].radial:
            return super().final(state)
        scaling = self.data.x_scaling
        centres, widths = scaling.outward(self.net.centres(state)), self.net.sigmas(state) * scaling.size
        return super().final(state) | {"centres": centres.tolist(), "widths": widths.tolist()}


class LeastSquares(GaussLearner):
    """An epoch solves for the output layer outright."""

    def __init__(
        self, settings: GaussSettings, table: Table | None, givens: Givens, usual_count: int = 0
    ) -> None:
        super().__init__(settings, table, givens, usual_count)
        self.has_steps = False
        if self.data.output != "linear":
            raise InputError(tr("Least squares needs a linear output and squared error."))

    def advance(self, state: Floats, epoch: int, count: int, to_goal: bool) -> Stretch[Floats]:
        (numbers, rows), net, solved = self.rows_in(epoch), self.net, state.copy()
        block, first = net.block(solved, -1), int(not self.settings.learn_bias)
        # QR folds the rows in a few thousand at a time, so memory does not grow with the table.
        folded = np.empty((0, block.shape[1] - first + net.outputs))
        for top in range(0, len(numbers), ROWS_A_SOLVE):
            x, t = (part[top : min(top + ROWS_A_SOLVE, len(numbers))] for part in rows)
            below = np.insert(net.values(state, x, -2) if len(net.layers) > 1 else x, 0, 1, axis=1)
            system = np.hstack([below[:, first:], t - first * block[:, 0]])
            folded = np.asarray(np.linalg.qr(np.vstack([folded, system]), mode="r"))
        triangle, targets = np.hsplit(folded, [-net.outputs])
        block[:, first:] = np.linalg.lstsq(triangle, targets, rcond=1e-10)[0].T
        same_rows = self.settings.switch + 1 - epoch if epoch <= self.settings.switch else count
        done = 1 if to_goal else min(count, same_rows)
        records = np.tile(self.measure(solved), (record_count(epoch, done), 1))
        return Stretch(read_only(solved), records, skipped=done - len(records))

    def converged(self, metrics: Metrics) -> bool:
        return True

    def steps(self, state: Floats, epoch: int) -> int:
        return 1


def gauss_learner(
    settings: GaussSettings, table: Table | None, givens: Givens, usual_count: int = 0
) -> GaussLearner:
    kind = LeastSquares if settings.fit == "least-squares" else GaussLearner
    return kind(settings, table, givens, usual_count)
