"""A network's passes as an exercise: its cells, and the usual slips."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from engine.core.arrays import Floats
from engine.core.numerals import show_exact, show_to
from engine.core.text import first_few, tr
from engine.experiment.calculation import MAX_LINES, Calculation, Paper
from engine.figures.typeset import subscripted
from engine.learners.by_hand import MOST_DECIMALS
from engine.learners.network.activation import activated
from engine.learners.network.hand_built import HandLearner
from engine.learners.network.models import unit_name
from engine.learners.network.pencil import Kind, Working
from engine.learners.network.settings import ADAPTIVE
from engine.panels.network import rules
from engine.panels.network.arithmetic import weight_name

ROWS_ASKED = 16  # of a net that only passes forward
LEAST_LINES = 4  # that a row takes if it learns: z, y, E and δ


def _usual_slips(
    learner: HandLearner, working: Working, kind: Kind, layer: int, right: Floats
) -> Iterator[tuple[Any, str]]:
    """Each for the whole stage."""
    net, s, old = learner.net, learner.settings, learner.net.block(working.before, layer)
    if kind == "sum":
        yield right - old[:, 0], tr("the bias was left out of the sum")
    elif kind == "value":
        yield working.sums[layer], tr("this is the sum; the activation is still to be applied")
        if net.layers[layer].activation == "step":
            yield 1.0 * (working.sums[layer] >= 0), tr("this is right if a tie fires")
        else:
            yield (
                activated(net.layers[layer].activation, -working.sums[layer]),
                tr("the sum has the wrong sign in the activation"),
            )
    elif kind == "error" and s.loss != "cross-entropy":
        yield (
            (2 * right, tr("the half was left out"))
            if s.loss == "squared"
            else (right / 2, tr("this error has no half"))
        )
    elif kind == "delta":
        yield -right, tr("δ is ∂E/∂z here, so it begins with y − t")
        if layer == len(net.layers) - 1:
            yield (
                s.squares(net.outputs) * (working.values[layer] - working.t),
                tr("the activation's slope was left out"),
            )
        else:
            above = net.block(working.before, layer + 1)[:, 1:]
            yield working.deltas[layer + 1] @ above, tr("the activation's slope was left out")
    elif kind == "gradient":
        rows = len(working.rows)
        yield (
            (right * rows, tr("the batch is averaged"))
            if s.reduce == "mean"
            else (right / rows, tr("the batch is summed"))
        )
    elif kind == "weight":
        yield old, tr("the weight was not updated")
        yield 2 * old - right, tr("the change has the wrong sign")
        yield old + (right - old) / working.rate, tr("the learning rate was left out")
        yield right - old, tr("this is the change; write the new weight")


def _written(
    learner: HandLearner,
    paper: Paper,
    begin: Callable[[Working, Kind, int, tuple[int, int]], None],
    working: Working,
    kind: Kind,
    layer: int,
    numbers: Floats,
) -> Floats:
    right, own = np.nan_to_num(numbers).clip(-1e100, 1e100), numbers.copy()

    def slips(place: tuple[int, int]) -> Iterator[tuple[Any, str]]:
        return (
            (float(values[place]), name)
            for values, name in _usual_slips(learner, working, kind, layer, right)
        )

    for row, column in np.ndindex(numbers.shape):
        if column or learner.settings.learn_bias or kind not in ("gradient", "weight"):
            begin(working, kind, layer, (row, column))
            own[row, column] = paper.write(float(right[row, column]), partial(slips, (row, column)))
    return own


def _quantity(learner: HandLearner, kind: Kind, layer: int, place: tuple[int, int]) -> str:
    if kind in ("gradient", "weight"):
        return subscripted("∂E/∂" * (kind == "gradient") + weight_name(learner, layer, *place))
    unit = unit_name(learner.net, layer, place[1])
    return subscripted({"sum": f"z({unit})", "value": unit, "error": "E", "delta": f"δ({unit})"}[kind])


def _learning(learner: HandLearner, paper: Paper, epochs: int) -> None:
    """A line for each number."""

    def begin(epoch: int, working: Working, kind: Kind, layer: int, place: tuple[int, int]) -> None:
        rows = working.rows if kind in ("gradient", "weight") else working.rows[[place[0]]]
        row, quantity = (
            first_few([str(each + 1) for each in rows[:5]], 4),
            _quantity(learner, kind, layer, place),
        )
        paper.begin(
            epoch,
            [epoch, row, quantity],
            f"{tr('epoch {epoch}, row {row}', epoch=epoch, row=row)}{tr(', ')}{quantity}",
        )

    state = learner.start()
    for epoch in range(1, epochs + 1):
        for batch in learner.batches(state, epoch):
            state = learner.worked(
                state, epoch, batch, partial(_written, learner, paper, partial(begin, epoch))
            ).after


def forward_headings(learner: HandLearner) -> tuple[list[str], list[str]]:
    layers = enumerate(learner.net.layers)
    kinds: tuple[Kind, Kind] = "sum", "value"
    asked = [
        _quantity(learner, kind, at, (0, unit))
        for at, layer in layers
        for kind in kinds
        for unit in range(layer.units)
    ]
    return list(learner.table.names), asked


def row_cells(learner: HandLearner, row: int) -> list[str]:
    return [learner.table.text(row, column).replace("-", "−") for column in range(len(learner.table.names))]


def _passing(learner: HandLearner, paper: Paper, _epochs: int) -> None:
    """A line for each row."""
    for row, number in enumerate(learner.data.training[:ROWS_ASKED].tolist()):
        paper.begin(1, row_cells(learner, number), tr("row {n}", n=number + 1))
        learner.worked(
            learner.start(), 1, np.array([row]), partial(_written, learner, paper, lambda *_cell: None)
        )


def _row_text(learner: HandLearner, place: int) -> str:
    """A training row; and its x and t, if scaling or class names make them other numbers."""
    row = int(learner.data.training[place])
    cells = map(" = ".join, zip(learner.table.names, row_cells(learner, row), strict=True))
    text, (x, t) = f"{tr('Row {row}', row=row + 1)}:  {',  '.join(cells)}", learner.training
    if not learner.table.labels and np.array_equal([*x[place], *t[place]], learner.table.values[row]):
        return text
    fed = (", ".join(show_to(value, MOST_DECIMALS) for value in part[place].tolist()) for part in (x, t))
    return "{}  →  x = ({}),  t = ({})".format(text, *fed)


def _conventions(learner: HandLearner) -> list[str]:
    """What the formulas leave unsaid."""
    s, rows = learner.settings, len(learner.data.training)
    constants = {"η": s.rate} | ({"μ": s.momentum} if s.optimiser == "momentum" else {})
    uses = (s.optimiser == "adam", s.optimiser in ("adam", "rmsprop"), s.optimiser in ADAPTIVE)
    constants |= dict(compress(zip(("β₁", "β₂", "ε"), s.constants, strict=True), uses))
    cosine = f"η × (0.01 + 0.99 × (1 + cos(π × min(k − 1, {s.anneal})/{s.anneal}))/2)"
    is_uneven = s.reduce == "mean" and rows > s.batch and rows % s.batch
    notes = {
        ",  ".join(f"{name} = {show_exact(value)}" for name, value in constants.items()): True,
        tr("in epoch k the rate is {formula}", formula=cosine): s.anneal,
        tr("v starts at 0"): s.optimiser not in ("descent", "adam"),
        tr("m and v start at 0, and n counts the updates from 1"): s.optimiser == "adam",
        tr("an epoch's last batch is divided by {n}", n=rows % s.batch): is_uneven,
        tr("biases take no penalty"): s.learn_bias and (s.l1 or s.l2),
        tr("the biases are frozen"): not s.learn_bias,
    }
    return [note for note, applies in notes.items() if applies]


def _statement(learner: HandLearner) -> list[str]:
    net, s, last = learner.net, learner.settings, len(learner.net.layers) - 1
    said = [
        rules.forward(s.activation, "x", "h") if last else [],
        rules.forward(learner.data.output, "h" if last else "x", "y"),
    ]
    notes, places = list[str](), list[int]()
    if s.rate:
        said += [
            rules.error(learner) + rules.delta(learner, last, "y"),
            rules.delta(learner, 0, "h") if last else [],
            rules.update(s, min(s.batch, len(learner.data.training)), "x"),
        ]
        notes = [";  ".join(_conventions(learner))]
        places = sorted(np.concatenate(learner.batches(learner.start(), 1))[: MAX_LINES // LEAST_LINES])
    elif learner.data.x_scaling.changes_anything:  # otherwise the table's own columns say it all
        places = list(range(min(ROWS_ASKED, len(learner.data.training))))
    formulas = [";   ".join(equation.plain for equation in part) for part in said if part]
    start = tr("Initial weights: {weights}", weights="-".join(map(str, net.widths)))
    return [*formulas, *notes, *(_row_text(learner, place) for place in places), start]


def calculation(learner: HandLearner) -> Calculation:
    s, net, learns = learner.settings, learner.net, bool(learner.settings.rate)
    head = ["", tr("bias"), *(f"w{index}" for index in range(1, 1 + max(net.widths[:-1])))]
    weights = [
        [
            unit_name(net, layer, unit),
            *(show_to(w, MOST_DECIMALS) for w in row),
            *[""] * (len(head) - 1 - len(row)),
        ]
        for layer, block in enumerate(net.blocks(learner.start()) if net.dense_count <= MAX_LINES else ())
        for unit, row in enumerate(block.tolist())
    ]
    given, asked = (
        ([tr("epoch"), tr("row"), ""], [tr("cell::value")]) if learns else forward_headings(learner)
    )
    is_whole = (
        {layer.activation for layer in net.layers} <= {"step", "linear", "relu"} and s.weights and not learns
    )
    return Calculation(
        tr("Back-propagation by hand") if learns else tr("A forward pass by hand"),
        _statement(learner),
        tr("Fill in each number in turn.") if learns else tr("Fill in each unit's sum z and its output."),
        given,
        asked,
        partial(_learning if learns else _passing, learner),
        s.epochs_asked or 1,
        s.decimals if is_whole and not s.round_stages else s.places,
        {"exercise": True, "weights": ()},
        tr("exercise {seed}", seed=learner.seed) if s.exercise else "",
        [list(map(subscripted, line)) for line in (head, *weights)],
    )
