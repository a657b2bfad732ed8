"""What became of a user's table: its target, and the columns and rows that were left out."""

from typing import Any

from engine.core.origin import KIND_NAMES, Input, Origin
from engine.core.table import Table
from engine.core.text import first_few, quoted, tr, trn
from engine.learners.learner import Learner


def origin_of(table: Table, targets: int) -> Origin:
    origin, first = table.origin, len(table.names) - targets
    inputs = (Input(name, place) for place, name in enumerate(table.names[:first]))
    if origin and sum(len(each.columns) for each in origin.inputs) + targets == len(table.names):
        return origin
    left_out, skipped = (origin.left_out, origin.skipped) if origin else ((), ())
    return Origin(tuple(inputs), table.names[first:], len(table.names), left_out, skipped)


def data_of(table: Table, learner: Learner[Any]) -> dict[str, Any]:
    origin, fills = origin_of(table, learner.target_columns), learner.fills_gaps
    gaps = [table.line_of(row) for row in table.gaps.tolist()]
    left_out = [
        {"column": name, "why": tr("not chosen") if kind in ("number", "category") else tr(KIND_NAMES[kind])}
        for name, kind in origin.left_out
    ]
    return {
        "target": list(origin.targets),
        "inputs": [each.name if each.named else str(each.place + 1) for each in origin.inputs],
        "left_out": left_out,
        "rows_used": len(table) - (0 if fills else len(gaps)),
        "rows_skipped": sorted([*origin.skipped, *([] if fills else gaps)]),
        "rows_filled": gaps if fills else [],
    }


def data_text(data: dict[str, Any], most: int) -> str:
    """With at most that many names or rows in each list."""
    parts = [tr("Target: {names}.", names=first_few(list(map(quoted, data["target"])), most))]
    parts = parts if data["target"] else []
    if left_out := [f"{quoted(each['column'])} ({each['why']})" for each in data["left_out"]]:
        parts.append(tr("Left out: {names}.", names=first_few(left_out, most)))
    if rows := list(map(str, data["rows_skipped"])):
        count = trn("{n} row with a gap was skipped", "{n} rows with gaps were skipped", len(rows))
        parts.append(f"{count}: {first_few(rows, most)}.")
    if rows := data["rows_filled"]:
        parts.append(trn("{n} row's gaps were filled.", "{n} rows' gaps were filled.", len(rows)))
    return " ".join(parts).replace("….", "…")
