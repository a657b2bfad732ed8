"""Results as text for a terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from engine.core.numerals import as_number
from engine.core.text import N_, text_width, tr
from engine.experiment import report
from engine.experiment.experiment import Experiment
from engine.experiment.provenance import data_text
from engine.experiment.scenario import AnyScenario
from engine.files.class_marks import Script, commonest_slips, score_rows, slip_rows
from engine.scenarios import SCENARIOS

HISTORY_LINES, NAMES_LISTED = 30, 20
HEADINGS = {
    "epoch": N_("epoch"),
    "epochs": N_("epochs"),
    "bias": N_("bias"),
    "updates": N_("updates"),
    "wrong": N_("still wrong"),
    "loss": N_("loss"),
    "test_loss": N_("test loss"),
    "validation_loss": N_("validation loss"),
    "accuracy": N_("accuracy"),
    "test_accuracy": N_("test accuracy"),
    "runs": N_("runs"),
    "successes": N_("successes"),
    "converged": N_("converged"),
    "diverged": N_("diverged"),
}


def _short(cell: Any) -> str:
    """The delta rule's exact weights soon grow too long to read."""
    if cell is None:
        return "–"
    number = as_number(cell) if type(cell) is str and len(cell) > 24 else None
    return (
        f"{float(number or cell):.7g}"
        if number or isinstance(cell, float)
        else " ".join(str(cell).splitlines())
    )


def aligned(rows: Sequence[Sequence[Any]]) -> str:
    cells = [list(map(_short, row)) for row in rows]
    widths = [max(map(text_width, column)) for column in zip(*cells, strict=True)]
    lines = (
        "  ".join(cell + " " * (width - text_width(cell)) for cell, width in zip(row, widths, strict=True))
        for row in cells
    )
    return "\n".join(line.rstrip() for line in lines)


def _headed(rows: list[list[Any]]) -> str:
    return aligned([[tr(HEADINGS[key]) if key in HEADINGS else key for key in rows[0]], *rows[1:]])


def run_text(result: Mapping[str, Any], predictions: list[list[Any]]) -> str:
    if "runs" in result:
        parts = [_headed(report.as_rows(report.final_entries(result)))]
    else:
        head, *lines = report.history_rows(result)
        stride = -(-len(lines) // HISTORY_LINES)
        shown = lines if len(lines) <= 100 else [lines[0], *lines[:0:-stride][::-1]]
        parts = [_headed([head, *shown])]
        final, weights = result["final"], result["final"].get("weights")
        if "values" in final:
            parts += [aligned(final[key]) for key in ("values", "policy")]
        if len(final.get("outputs", ())) in range(1, HISTORY_LINES):
            parts.append(
                aligned(
                    [[tr("Row {row}", row=row) + ":  y =", *y] for row, y in enumerate(final["outputs"], 1)]
                )
            )
        if weights and isinstance(weights[0], list) and len(report.weight_rows(result)) <= 60:
            units = (
                [f"{layer + 1}.{unit + 1}", "  ".join(f"{w:.9g}" for w in row)]
                for layer, block in enumerate(weights)
                for unit, row in enumerate(block)
            )
            parts.append(aligned([[tr("layer.unit"), tr("bias") + ", w1, …"], *units]))
    parts += [aligned(predictions)] if predictions else []
    practice = [result["practice"]["comment"]] if "practice" in result else []
    parts += [data_text(result["data"], NAMES_LISTED)] if "data" in result else []
    return "\n\n".join([*parts, f"{result['stop']}: {result['verdict']}".removesuffix(": "), *practice])


def sweep_text(result: Mapping[str, Any]) -> str:
    rows = report.as_rows([report.flattened(group) | group["median"] for group in result["groups"]])
    legend = tr("Success: {success}. The columns after the counts are medians.", success=result["success"])
    data = [data_text(result["data"], NAMES_LISTED)] if "data" in result else []
    return "\n\n".join([_headed(rows), *data, legend])


def marks_text(scripts: Sequence[Script]) -> str:
    slips = aligned(slip_rows(scripts)) if commonest_slips(scripts) else ""
    return "\n\n".join(filter(None, [aligned(score_rows(scripts)), slips]))


def catalogue() -> list[dict[str, str]]:
    return [
        {"id": one.id, "group": tr(one.heading.group), "question": tr(one.heading.question)}
        for one in SCENARIOS.values()
    ]


def described(scenario: AnyScenario) -> dict[str, Any]:
    settings = Experiment.opening(scenario).settings
    return {
        "id": scenario.id,
        "question": tr(scenario.heading.question),
        "epochs": scenario.timing.epochs,
        "settings": [
            {
                "key": key,
                "default": settings.as_text(key),
                "range": settings.range_text(key),
                "help": tr(settings.about(key).help),
            }
            for key in scenario.setup.setting_keys
        ],
        "presets": {preset.id: tr(preset.title) for preset in scenario.setup.presets},
        "views": list(scenario.layout.panels),
    }


def scenario_text(scenario: AnyScenario) -> str:
    about = described(scenario)
    lines = [f"{scenario.id}: {about['question']}", ""]
    for setting in about["settings"]:
        lines += [
            f"{setting['key']} = {setting['default'] or '[]'}  ({setting['range']})",
            f"    {setting['help']}",
        ]
    presets = ", ".join(f"{name} ({title})" for name, title in about["presets"].items()) or "–"
    return "\n".join(
        [
            *lines,
            "",
            f"--epochs  {scenario.timing.epochs}",
            f"--preset  {presets}",
            f"--view    {', '.join(about['views'])}",
        ]
    )
