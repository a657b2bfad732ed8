"""A table made ready for a network: split, scaled, and with its classes encoded."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.geometry import Box, Scaling, span
from engine.core.numerals import show_exact
from engine.core.settings import Misfit
from engine.core.table import MAX_CLASSES, Table
from engine.core.text import InputError, tr
from engine.learners.givens import Givens
from engine.learners.network.settings import TableSettings
from engine.learners.network.units import UNIT_RANGES

FEATURES: dict[str, tuple[str, Callable[[Floats, Floats], Floats]]] = {
    "x1": ("{0}", lambda a, _b: a),
    "x2": ("{1}", lambda _a, b: b),
    "x1^2": ("{0}²", lambda a, _b: a * a),
    "x2^2": ("{1}²", lambda _a, b: b * b),
    "x1*x2": ("{0}·{1}", lambda a, b: a * b),
    "sin-x1": ("sin {0}", lambda a, _b: np.sin(a)),
    "sin-x2": ("sin {1}", lambda _a, b: np.sin(b)),
}
OUTPUT_RANGES = UNIT_RANGES | {"linear": (-1, 1)}
SPLIT_FROM_ROWS, ROWS_ENCODED = 50, 1024


def class_values(table: Table, settings: TableSettings) -> Floats:
    """The distinct targets if they are classes, else none."""
    if table.labels:
        if settings.targets > 1 or settings.task == "values":
            raise InputError(
                tr("The last column holds class names, so it must be the only target, as classes.")
            )
        return np.arange(max(2, len(table.labels)), dtype=float)
    values = np.unique(table.values[:, -1])
    if settings.task == "classes":
        if settings.targets > 1 or not 2 <= len(values) <= MAX_CLASSES:
            raise Misfit(
                tr("Classes need one target column with 2 to {most} different values.", most=MAX_CLASSES),
                "task",
            )
        return values
    if (
        settings.task == "values"
        or settings.targets > 1
        or (values % 1).any()
        or (table.origin and table.origin.quantities)
    ):
        return values[:0]
    if len(values) == 1 and values[0] in (0, 1):
        return np.array([0.0, 1.0])
    counted = len(values) <= 10 and len(table) >= 5 * len(values) and np.ptp(values) < 10
    return values if len(values) == 2 or (counted and len(values) > 2 and settings.scale) else values[:0]


def _as_classes(table: Table, targets: int) -> Table | None:
    """One-hot target columns as one column of class names."""
    t = table.values[:, -targets:]
    if targets < 2 or not (np.isin(t, (0, 1)).all() and (t.sum(axis=1) == 1).all()):
        return None
    values = np.column_stack([table.values[:, :-targets], t.argmax(axis=1)])
    return replace(
        table,
        names=(*table.names[:-targets], "t"),
        values=values,
        labels=table.names[-targets:],
        fractions={},
    )


def _complete_rows(table: Table) -> Ints:
    rows = np.delete(np.arange(len(table)), table.gaps)
    if not len(rows):
        raise InputError(tr("Every row has a gap. Fill the gaps (missing=fill), or leave those columns out."))
    return rows


class Dataset:
    def __init__(
        self,
        table: Table,
        settings: TableSettings,
        givens: Givens,
        *,
        output: str = "auto",
        cross_entropy: bool = False,
        features: Sequence[str] = ("x1", "x2"),
        reach: float | None = None,
        validation_share: float = 0,
    ) -> None:
        """With a `reach`, inputs are scaled by their range and quantities onto ±reach."""
        self.given = table  # with its gaps
        # Under cross-entropy, each of several sigmoids answers a question of its own.
        exclusive = output == "softmax" or (cross_entropy and output != "sigmoid")
        if (exclusive or settings.task == "classes") and (labelled := _as_classes(table, settings.targets)):
            table, settings = labelled, settings.model_copy(update={"targets": 1})
        self.used = np.arange(len(table))  # the given rows that `table` holds
        if len(table.gaps) and settings.missing == "skip":
            self.used = _complete_rows(table)
            table = table.with_rows(self.used.tolist())
        self.table, self.inputs = table, len(table.names) - settings.targets
        if self.inputs < 1:
            message = tr(
                "The table has {count} columns, which leaves none for inputs.", count=len(table.names)
            )
            raise InputError(message)
        self.names, self.target_names = table.names[: self.inputs], table.names[self.inputs :]
        self.lacking = [name for name in FEATURES if "x2" in name and self.inputs == 1]
        self.features = [name for name in FEATURES if name in features and name not in self.lacking]
        if not self.features:
            raise Misfit(tr("The table has one input, so choose a feature of x1."), "features")
        self.class_values = class_values(table, settings)
        self.classes = len(self.class_values)
        self.output = self._output_activation(output, cross_entropy)
        self.one_hot = self.classes > 2 or (self.classes == 2 and self.output == "softmax")  # an output each
        self.is_binary = self.classes == 2 and not self.one_hot
        self.training, self.test = self._split(settings.test_share, givens)
        self.training, self.validation = self._held_out(self.training, validation_share, "validation", givens)
        self.t, self._scales, self._by_range = table.values[:, self.inputs :], settings.scale, bool(reach)
        low_end, high_end = OUTPUT_RANGES.get(self.output, (0, 1))
        self.ends = float(low_end), float(high_end)
        self.t_scaling = self._target_scaling(settings.scale, reach)
        if cross_entropy and self.is_binary and self.t_scaling.inward(self.class_values).tolist() != [0, 1]:
            raise InputError(tr("Cross-entropy needs the targets 0 and 1, or scaling switched on."))

    @cached_property
    def x(self) -> Floats:
        given = self.table.values[:, : self.inputs]
        return self.filled(given) if len(self.table.gaps) else given

    @cached_property
    def x_scaling(self) -> Scaling:
        if not self._scales or self.table.canvas:
            return Scaling.none(self.inputs)
        seen = self.x[self.training]
        low, high = seen.min(axis=0), seen.max(axis=0)
        if self._by_range:
            return Scaling.onto(low, high, (-1, 1))
        mean = seen.mean(axis=0)
        seen -= mean  # in place: `std` would make two more copies of a large table
        spread = np.sqrt(np.square(seen, out=seen).mean(axis=0))
        return Scaling(mean, np.where((high > low) & (spread > 0), spread, 1))

    def _output_activation(self, output: str, cross_entropy: bool) -> str:
        t = self.table.values[:, self.inputs :]
        if output == "softmax" and not self.classes and t.shape[1] == 1:
            raise Misfit(tr("Soft-max needs classes, or a target column for each output."), "output")
        if not cross_entropy:
            return output if output != "auto" else "tanh" if self.classes else "linear"
        if output not in ("auto", "sigmoid", "softmax"):
            raise InputError(tr("Cross-entropy needs the output activation sigmoid, softmax or auto."))
        if self.classes:
            return "softmax" if self.classes > 2 or output == "softmax" else "sigmoid"
        are_chances = t.min() >= 0 and t.max() <= 1 and (output == "sigmoid" or np.allclose(t.sum(axis=1), 1))
        if output == "auto" or not are_chances:
            raise Misfit(
                tr("Cross-entropy needs classes, but these targets are quantities. Use squared error."),
                "loss",
            )
        return output

    def _held_out(self, rows: Ints, share: float, purpose: str, givens: Givens) -> tuple[Ints, Ints]:
        """The rest, and a share drawn from the seed."""
        count = min(max(round(share * len(rows)), share > 0), len(rows) - 1)
        rng = np.random.default_rng([givens.seed, 1 if purpose == "test" else 7])

        def draw() -> Floats:
            return np.sort(rng.permutation(len(rows))[:count]).astype(float)

        held: Any = givens.drawn(f"{count} {purpose} rows of {len(rows)}", (count,), draw) if count else []
        is_held = np.isin(np.arange(len(rows)), held)
        return rows[~is_held], rows[is_held]

    def _split(self, share: float | None, givens: Givens) -> tuple[Ints, Ints]:
        rows, painted = np.arange(len(self.table)), self.table.test_rows
        if share is None and painted is not None and len(painted) < len(rows):
            is_held = np.isin(rows, list(painted))
            return rows[~is_held], rows[is_held]
        if share is None:
            share = 0 if len(rows) < SPLIT_FROM_ROWS else 0.5 if self.table.canvas else 0.2
        return self._held_out(rows, share, "test", givens)

    @cached_property
    def _means(self) -> Floats:
        seen = self.table.values[self.training, : self.inputs]
        return np.asarray(np.nansum(seen, axis=0) / np.maximum(1, (~np.isnan(seen)).sum(axis=0)))

    def filled(self, x: Floats) -> Floats:
        """Each gap as its column's mean over the training rows."""
        return np.where(gaps, self._means, x) if (gaps := np.isnan(x)).any() else x

    def _target_scaling(self, scale: bool, reach: float | None) -> Scaling:
        if not scale or self.one_hot or self.output == "softmax":
            return Scaling.none(self.outputs)
        ends = (-reach, reach) if reach and self.output == "linear" else self.ends
        if self.classes:
            return Scaling.onto(self.class_values[:1], self.class_values[1:], ends)
        if self.table.canvas and self.ends[0] < 0:
            return Scaling.none(self.outputs)
        return Scaling.onto(self.t[self.training].min(axis=0), self.t[self.training].max(axis=0), ends)

    @property
    def outputs(self) -> int:
        return self.classes if self.one_hot else self.t.shape[1]

    @property
    def feature_names(self) -> list[str]:
        return [*(FEATURES[name][0].format(*self.names) for name in self.features), *self.names[2:]]

    @property
    def class_names(self) -> list[str]:
        return (
            [*self.table.labels, "–"][: self.classes]
            if self.table.labels
            else [show_exact(v) for v in self.class_values]
        )

    @cached_property
    def class_of_row(self) -> Ints:
        return np.searchsorted(self.class_values, self.t[:, 0])

    @property
    def boundary(self) -> float:
        """In the network's units, the output at which one class gives way to the other."""
        return (
            float(self.t_scaling.inward(self.class_values).mean()) if self.is_binary else sum(self.ends) / 2
        )

    def encode(self, x: Floats) -> Floats:
        scaled = self.x_scaling.inward(x)
        if self.features == ["x1", "x2"]:
            return scaled
        made = (FEATURES[name][1](scaled[:, 0], scaled[:, min(1, self.inputs - 1)]) for name in self.features)
        return np.column_stack([*made, scaled[:, 2:]])

    def encoded_inputs(self, rows: Ints) -> Floats:
        """A block at a time, so that a large table is copied only once."""
        x = np.empty((len(rows), len(self.feature_names)))
        for top in range(0, len(rows), ROWS_ENCODED):
            x[top : top + ROWS_ENCODED] = self.encode(self.x[rows[top : top + ROWS_ENCODED]])
        return x

    def encoded_targets(self, rows: Ints) -> Floats:
        if self.one_hot:
            return np.where(
                self.class_of_row[rows, None] == np.arange(self.classes), self.ends[1], self.ends[0]
            )
        return self.t_scaling.inward(self.t[rows])

    @cached_property
    def variances(self) -> list[float]:
        """Of the training and the test targets, summed over the outputs, in the network's units."""
        parts = (rows if len(rows) > 1 else self.training for rows in (self.training, self.test))
        # Less their first row, so that equal targets give exactly 0.
        return [float((t - t[0]).var(axis=0).sum()) for t in map(self.encoded_targets, parts)]

    def classes_of(self, y: Floats) -> Ints:
        return np.asarray(y.argmax(axis=1) if self.one_hot else y[:, 0] > self.boundary, int)

    def probabilities(self, y: Floats) -> Floats:
        """Of each class. Outputs that are no probabilities are clipped to their range and shared out."""
        low, high = self.t_scaling.inward(self.class_values) if self.is_binary else self.ends
        shares = np.clip((y - low) / (high - low), 0, 1)
        shares = np.hstack([1 - shares, shares]) if self.is_binary else shares + 1e-300
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    @property
    def judged(self) -> Ints:
        return self.test if len(self.test) else self.training

    def confusion(self, y: Floats) -> Ints:
        """Counts by true class, then by answer, from the outputs for the judged rows."""
        cells = self.class_of_row[self.judged] * self.classes + self.classes_of(y)
        return np.bincount(cells, minlength=self.classes**2).reshape(self.classes, -1)

    def answers(self, y: Floats) -> list[list[float | str]]:
        """Outputs in the user's terms: quantities in their units, and classes by name."""
        if not self.one_hot and not self.table.labels:
            return list(self.t_scaling.outward(y).tolist())
        names = self.class_names if self.table.labels else self.class_values.tolist()
        return [[names[index]] for index in self.classes_of(y)]

    @cached_property
    def middle(self) -> Floats:
        return np.asarray(self.x.mean(axis=0))

    @cached_property
    def _spans(self) -> list[tuple[float, float]]:
        margin = 0.3 if len(self.x) < 10 else 0.02
        return [
            span(low, high, margin) for low, high in zip(self.x.min(axis=0), self.x.max(axis=0), strict=True)
        ]

    def box(self, across: int, up: int) -> Box:
        return self.table.canvas or (*self._spans[across], *self._spans[up])
