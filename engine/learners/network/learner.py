"""Supervised training of any list of layers."""

import copy
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from engine.core.arrays import Floats, Ints, read_only
from engine.core.background import per_thread
from engine.core.table import MAX_ROWS, Table
from engine.core.text import N_, InputError, quoted, tr
from engine.kernels.partner import Signals, new_signals, with_partner
from engine.kernels.rng import new_stream
from engine.learners.learner import ArrayLearner, Metrics, Stretch
from engine.learners.network.dataset import SPLIT_FROM_ROWS, Dataset
from engine.learners.network.descent import Plan, is_long, pays_for_partner, train
from engine.learners.network.fit import EXACT_LOSS, Outputs, Standard
from engine.learners.network.halves import Job, Scratch, halved_from, scratch_for
from engine.learners.network.losses import BLOWN_UP, Recipe, Rows, losses_on_plane
from engine.learners.network.models import dense_weights, random_weights, set_dense, watched_weights
from engine.learners.network.net import Net, aligned_copy, aligned_zeros
from engine.learners.network.optimisers import LEAST_EPSILON, MEMORIES, Method, Optimiser
from engine.learners.network.records import RECORD_ALL_UNTIL, record_count, recorded_epochs
from engine.learners.network.settings import NetSettings

ALL_ROWS, ROWS_PROBED, PATIENCE = MAX_ROWS, 1000, 50


class _Trained(NamedTuple):
    state: Floats
    records: Floats
    done: int  # epochs, or −n if the n-th blew up
    order: Ints  # of the rows in the last epoch

    def stretch(self, *, diverged: bool = False) -> Stretch[Floats]:
        return Stretch(self.state, self.records, diverged, self.done - len(self.records))


class NetWeights(ArrayLearner):
    """A learner whose state begins with a network's flat weight vector."""

    net: Net
    watched: list[int]

    @property
    def record_size(self) -> int:
        return len(self.metrics) + len(self.watched)

    def weights(self, state: Floats) -> list[Any]:
        return [block.tolist() for block in self.net.blocks(state)]

    def has_weight(self, path: Sequence[int]) -> bool:
        (layer, *place), blocks = path, self.net.blocks(self.net.zeros())
        return layer < len(blocks) and bool(np.less(place, blocks[layer].shape).all())

    def with_weights(self, state: Floats, weights: list[Any]) -> Floats:
        edited = state.copy()
        self.net.set_blocks(edited, weights)
        return read_only(edited)


class NetLearner(NetWeights):
    curve_label = N_("Loss")
    pull = 0.0

    def __init__(self, settings: NetSettings, data: Dataset, net: Net, seed: int) -> None:
        self.settings, self.data, self.net, self.seed = settings, data, net, seed
        self.table, self.target_columns = data.given, settings.targets
        self.fills_gaps = settings.missing == "fill"
        self.has_steps = settings.batch < len(data.training)
        self.seeded = not settings.weights or settings.shuffle or len(data.test) > 0
        # With several scaled targets, one mean squared error would mix their units.
        score = "accuracy" if data.classes else "mse" if data.outputs == 1 else ""
        tested = ("test_loss", score and f"test_{score}") if len(data.test) else ("", "")
        self.metrics = ("loss", score, *tested)
        if len(data.validation):  # by their loss a run stops at its best epoch
            self.metrics, self.patience = (*self.metrics, "validation_loss"), PATIENCE
        if len(data.test):
            self.curve, self.curve_label = 2, N_("Test loss")
        self.standard = Standard(data, settings.squares(data.outputs))
        self.needs_goal = len(data.table) < SPLIT_FROM_ROWS and settings.goal > 0  # as well as a good fit
        if not self.needs_goal:
            self.success_label = self.standard.label
        self.watched, self.watched_names = watched_weights(net)
        self._method = Method[settings.optimiser.upper()]
        if settings.weights:
            set_dense(net, net.zeros(), settings.weights)

    def rows(self, chosen: Ints) -> Rows:
        return Rows(self.data.encoded_inputs(chosen), np.ascontiguousarray(self.data.encoded_targets(chosen)))

    @cached_property
    def training(self) -> Rows:
        return self.rows(self.data.training)

    @cached_property
    def test(self) -> Rows:
        return self.rows(self.data.test)

    @cached_property
    def _validation(self) -> Rows:
        return self.rows(self.data.validation)

    def rows_in(self, epoch: int) -> tuple[Ints, Rows]:
        """The numbers of the rows that an epoch trains on, and all training rows with those first."""
        return self.data.training, self.training

    @cached_property
    def _recipe(self) -> Recipe:
        s, data, net = self.settings, self.data, self.net
        rate_scales, penalised = net.zeros(), net.zeros()
        for layer, scales, penalty in zip(
            net.layers, net.blocks(rate_scales), net.blocks(penalised), strict=True
        ):
            scales[:], penalty[:, 1:] = layer.rate_scale, 0 if layer.radial else layer.rate_scale
        beta1, beta2, epsilon = s.constants
        # `varied` checks nothing, and for a whole number numba would compile the training anew.
        rate, momentum, l1, l2 = map(float, (s.rate, s.momentum, s.l1, s.l2))
        constants = rate, s.anneal, momentum, beta1, beta2, max(epsilon, LEAST_EPSILON), s.epsilon_hat
        return Recipe(
            self.seed,
            s.batch,
            s.shuffle,
            Optimiser(self._method.value, *constants, l1, l2, rate_scales, penalised),
            pull=self.pull,
            cross_entropy=s.loss == "cross-entropy",
            squares=s.squares(data.outputs),
            summed=s.reduce == "sum",
            classifies=bool(data.classes),
            boundary=data.boundary,
            unit=float(data.t_scaling.size[0]),
        )

    @per_thread
    def _scratch(self) -> Scratch:
        return scratch_for(self.net)

    def _train(
        self,
        state: Floats,
        taught: tuple[Ints, Rows],
        epoch: int,
        count: int,
        stop: int,
        goal: float = -1.0,
        all_until: int = RECORD_ALL_UNTIL,
        measured: bool = True,
    ) -> _Trained:
        (numbers, rows), scratch, state = taught, self._scratch, aligned_copy(state)
        tables, held = (rows, self.test, self._validation), aligned_zeros(len(state))
        order, watched = np.arange(len(numbers)), np.array(self.watched)
        plan = Plan(epoch, count, min(stop, len(order)), goal, all_until)
        records = np.empty((record_count(epoch, count, all_until), self.record_size * measured))

        def kernel(signals: Signals, is_partner: bool) -> int:
            job = Job(self._recipe, tables, order, state, held, halved_from(self.net), signals, *scratch)
            return train(job, is_partner, plan, new_stream(), watched, records)

        done, is_worth_it = 0, pays_for_partner(plan, self.settings.batch, self.net)
        try:
            done = with_partner(kernel, is_worth_it=is_worth_it, is_long=is_long(plan, self.net))
        finally:
            if done < count:  # a blow-up, even in an epoch that is taken back, leaves NaN in the padding
                del self._scratch
        if abs(done) < count:
            records = records[: record_count(epoch, abs(done), all_until)]
        return _Trained(read_only(state), records, done, order)

    def _unmeasured(
        self, state: Floats, taught: tuple[Ints, Rows], epoch: int, count: int, stop: int
    ) -> _Trained:
        return self._train(state, taught, epoch, count, stop, all_until=0, measured=False)

    def initial_weights(self) -> Floats:
        return random_weights(self.net, self.seed, self.settings.spread)

    @cached_property
    def saved_places(self) -> Ints:
        return self.net.state_places(1 + MEMORIES[self._method], 1)

    def start(self) -> Floats:
        state = aligned_zeros((1 + MEMORIES[self._method]) * self.net.size + 1)
        state[: self.net.size] = self.initial_weights()
        if self.settings.weights:
            set_dense(self.net, state, self.settings.weights)
        return read_only(state)

    def advance(self, state: Floats, epoch: int, count: int, to_goal: bool) -> Stretch[Floats]:
        taught, goal = self.rows_in(epoch), self.settings.goal if to_goal and self.settings.goal else -1.0
        trained = self._train(state, taught, epoch, count, ALL_ROWS, goal)
        if trained.done >= 0:
            return trained.stretch()
        # Not every epoch was measured: find the first that blew up, and stop before it.
        measured = self._train(state, taught, epoch, -trained.done, ALL_ROWS, all_until=epoch + count)
        return self._train(state, taught, epoch, -measured.done - 1, ALL_ROWS).stretch(diverged=True)

    def recorded(self, first: int, last: int) -> Ints:
        return recorded_epochs(first, last)

    def measure(self, state: Floats) -> Floats:
        records = self._train(state, self.rows_in(0), 0, 1, 0).records
        return np.nan_to_num(records, nan=BLOWN_UP, posinf=BLOWN_UP).ravel()

    def converged(self, metrics: Metrics) -> bool:
        return self.settings.goal > 0 and metrics["loss"] <= self.settings.goal

    def solved(self, state: Floats, metrics: Metrics) -> bool:
        if not self.standard.can_judge:
            return metrics["loss"] <= (self.settings.goal or EXACT_LOSS)
        return (self.converged(metrics) or not self.needs_goal) and self.standard.met(
            metrics, self.outputs_by_row(state)
        )

    def outputs_by_row(self, state: Floats) -> Outputs:
        return lambda rows: self.net.values(state, self.data.encoded_inputs(rows))

    def varied(self, seed: int, **settings: Any) -> Self:
        """On the same data, with other initial weights or settings that may change in mid-run."""
        other = copy.copy(self)
        other.seed, other.settings = seed, self.settings.model_copy(update=settings)
        vars(other).pop("_recipe", None)
        return other

    def _by_the_loss_alone(self, method: Method, **settings: Any) -> Self:
        """With no penalty and no pull."""
        other = self.varied(self.seed, l1=0.0, l2=0.0, **settings)
        other._method, other.pull = method, 0.0
        return other

    def unusable(self, key: str) -> Collection[Any]:
        return self.data.lacking if key == "features" else ()

    def is_beside_the_point(self, key: str) -> bool:
        if key == "features":
            return self.data.inputs > 2 and self.data.features == ["x1", "x2"]
        return key == "missing" and not len(self.data.given.gaps)

    @property
    def step_name(self) -> str:
        in_order = not self.settings.shuffle and len(self.rows_in(0)[0]) == len(self.data.table)
        return N_("batch {n}") if self.settings.batch > 1 else N_("row {n}") if in_order else N_("step {n}")

    def steps(self, state: Floats, epoch: int) -> int:
        return -(-len(self.rows_in(epoch)[0]) // self.settings.batch)

    def partway(self, state: Floats, epoch: int, steps: int) -> Floats:
        return self._unmeasured(state, self.rows_in(epoch), epoch, 1, steps * self.settings.batch).state

    def batches(self, state: Floats, epoch: int) -> list[Ints]:
        """That epoch's, in order, as places among the training rows."""
        order, size = self._unmeasured(state, self.rows_in(epoch), epoch, 1, 0).order, self.settings.batch
        return np.split(order, range(size, len(order), size))

    @cached_property
    def probed(self) -> Rows:
        """The training rows that gradients and surfaces are worked out on: all, or an even sample."""
        stride = -(-len(self.training.x) // ROWS_PROBED)
        return Rows(*(np.ascontiguousarray(part[::stride]) for part in self.training))

    def gradient(self, state: Floats) -> Floats:
        """Of the mean loss, by the passes that train: a momentum of 0 remembers just the last gradient."""
        rows, size = self.probed, self.net.size
        probe = self._by_the_loss_alone(
            Method.MOMENTUM, rate=0.0, momentum=0.0, batch=ALL_ROWS, reduce="mean", shuffle=False
        )
        start = np.append(state[:size], np.zeros(size + 1))
        found = probe._unmeasured(start, (np.arange(len(rows.x)), rows), 1, 1, ALL_ROWS).state[size:-1].copy()
        for layer, block in zip(self.net.layers, self.net.blocks(found), strict=True):
            block /= layer.rate_scale or 1
            if layer.radial:  # its centres' steps are σ² times their gradient
                block[:, : self.net.inputs] /= self.net.sigmas(state) ** 2
        return found

    def gradient_sizes(self, state: Floats) -> Floats:
        """For each layer, the root mean square over its weights."""
        blocks = self.net.blocks(self.gradient(state))
        return np.array([np.sqrt(np.mean(block**2)) for block in blocks])

    def losses(self, origin: Floats, directions: Floats, points: Floats) -> Floats:
        """Over the plane through some weights."""
        plane, found = aligned_zeros(4, self.net.size), np.empty(len(points))
        plane[:3] = origin[: self.net.size], *directions
        spots = np.array(points, float, order="C")
        work, in_order = self.net.workspace(), np.arange(0)
        losses_on_plane(work, self._recipe, self.probed, in_order, plane, spots, found, new_signals())
        return np.nan_to_num(found, nan=BLOWN_UP, posinf=BLOWN_UP)

    def taught(self, state: Floats, x: Floats, t: Floats) -> Floats:
        """The state after one update towards one point, given in the network's units."""
        plain = self._by_the_loss_alone(Method.DESCENT)  # so that nothing but this point moves the net
        return plain._unmeasured(state, (np.arange(1), Rows(np.array([x]), np.array([t]))), 1, 1, 1).state

    def refitted(self, weights: Floats, targets: Floats, epoch: int, count: int) -> Floats:
        """The weights after some epochs towards any targets on the same rows, quickly and with no records."""
        taught = self.data.training, Rows(self.training.x, targets)
        return self._unmeasured(weights, taught, epoch, count, ALL_ROWS).state

    def outputs(self, state: Floats, x: Floats) -> Floats:
        """In the user's units; with three or more classes, a score for each."""
        return self.data.t_scaling.outward(self.net.values(state, self.data.encode(x)))

    def fitted(self, state: Floats, x: Floats) -> Floats:
        """To set beside the targets: as `outputs`, but with three or more classes the likeliest."""
        y = self.outputs(state, x)
        return self.data.class_values[y.argmax(axis=1), None] if self.data.one_hot else y

    def final(self, state: Floats) -> dict[str, Any]:
        final: dict[str, Any] = {
            "weights": dense_weights(self.net, state),
            "parameters": self.net.parameter_count,
        }
        for name, scaling in (
            ("input_scaling", self.data.x_scaling),
            ("target_scaling", self.data.t_scaling),
        ):
            if scaling.changes_anything:
                final[name] = {"shift": scaling.shift.tolist(), "size": scaling.size.tolist()}
        if self.data.classes:
            confusion = self.data.confusion(self.outputs_by_row(state)(self.data.judged))
            final |= {"classes": self.data.class_names, "confusion": confusion.tolist()}
        return final

    def _outputs_for(self, state: Floats, inputs: Table) -> Floats:
        if len(inputs.gaps) and not self.fills_gaps:
            problem = tr(
                "Row {row} to predict has a gap in {column}. Mend it, or set missing=fill.",
                row=inputs.line_of(inputs.gaps[0]),
                column=quoted(
                    inputs.names[np.isnan(inputs.values[inputs.gaps[0]]).argmax()].partition(": ")[0]
                ),
            )
            raise InputError(problem)
        return self.net.values(state, self.data.encode(self.data.filled(inputs.values)))

    def answers_for(self, state: Floats, inputs: Table) -> dict[str, Any]:
        y = self._outputs_for(state, inputs)
        chances = {"probabilities": self.data.probabilities(y).tolist()} if self.data.classes else {}
        return {"predictions": self.data.answers(y)} | chances

    def predict(self, state: Floats, inputs: Table) -> list[list[Any]]:
        return self.data.answers(self._outputs_for(state, inputs))
