"""What each command does."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine import scenarios
from engine.cli import printing
from engine.core.table import Table
from engine.core.text import InputError, quoted, tr
from engine.experiment import report
from engine.experiment.experiment import Experiment, built_in_only
from engine.experiment.scenario import AnyScenario
from engine.experiment.session import Session
from engine.figures.change import Change
from engine.files import experiment_file
from engine.files.reader import read_table
from engine.files.writer import PICTURE_SUFFIXES, check_suffix, csv_bytes
from engine.runs.run import Position
from engine.sweeps import tally
from engine.sweeps.sweep import Sweep, split_values

if TYPE_CHECKING:
    from tqdm import tqdm


def _is_file(what: str) -> bool:
    return what.lower() not in scenarios.SCENARIOS and bool(Path(what).suffix or Path(what).exists())


def _table(options: Namespace) -> Table | None:
    if options.columns and not options.data:
        raise InputError(tr("--columns picks from a table, so it needs --data."))
    columns = options.columns.split(",") if options.columns else ()
    return read_table(options.data, columns) if options.data else None


def _asked_for(what: str, options: Namespace, varied: str = "") -> tuple[Experiment, Position | None]:
    """The experiment, and where it should stand if that was said."""
    position, settings, table = None, dict(options.set), _table(options)
    if _is_file(what):
        experiment, position = experiment_file.load(Path(what))
    else:
        experiment = Experiment.opening(scenarios.find(what))
    if options.preset:
        preset = experiment.scenario.setup.preset(options.preset)
        seed = preset.seed if options.seed is None else options.seed
        change = Change({**preset.settings, **settings}, table, seed, fresh=True)
    else:
        # An opening preset belongs to its own table and net; the user's start from the plain defaults.
        own_net = table is not None or {*settings, varied} & {"weights", "hidden", "targets"}
        fresh = position is None and bool(own_net or not experiment.scenario.setup.opens_with)
        change = Change(settings, table, options.seed, fresh=fresh, keeps_edits=True)
    changed = experiment.changed(change, Position())[0]
    if table is not None and (ignored := changed.other_built_in_data & settings.keys()):
        raise built_in_only(min(ignored))
    if options.epochs is not None:
        return changed, Position(options.epochs)
    return changed, position if changed.same_start(experiment) else None  # another run has its own end


def _progress(total: int, unit: str) -> "tqdm[Any]":
    from tqdm import tqdm  # here, since the window needs none

    tqdm.monitor_interval = 0  # its thread would keep a sweep from forking
    return tqdm(
        total=total,
        unit=f" {unit}",
        delay=1,
        leave=False,
        file=sys.stderr,
        mininterval=0.2 if sys.stderr.isatty() else 2,
    )


def _trained(experiment: Experiment, position: Position | None) -> Session:
    session, target = Session(experiment), position or Position(experiment.scenario.timing.epochs)
    with _progress(target.epoch, tr(experiment.scenario.timing.clock.epoch)) as bar:
        while not session.approach(target, to_goal=position is None):
            bar.update(session.position.epoch - bar.n)
    return session


def _print(
    options: Namespace, result: Any, rows: Callable[[], list[list[Any]]], text: Callable[[], str]
) -> None:
    if options.json:
        print(json.dumps(report.finite(result), ensure_ascii=False, allow_nan=False))
    elif options.csv:
        sys.stdout.write(csv_bytes(rows()).decode())
    else:
        print(text())


def _run(options: Namespace) -> None:
    if options.save:
        experiment_file.check_replaceable(options.save)
    inputs = options.predict and read_table(options.predict, inputs_only=True)
    experiment, position = _asked_for(options.what[0], options)
    if inputs:  # a table that does not fit is refused before training, not after
        learner = experiment.learner
        learner.predict(learner.start(), inputs.with_rows([0]))
    session = _trained(experiment, position)
    result = report.report(session, inputs)
    if options.save:
        experiment_file.save(session, options.save)
    predictions = report.prediction_rows(result, inputs) if inputs and not options.json else []
    _print(
        options,
        result,
        lambda: predictions or report.history_rows(result),
        lambda: printing.run_text(result, predictions),
    )


def _run_several(options: Namespace) -> None:
    """One unreadable file among a class's sixty must not hide the rest."""
    if options.save or options.predict:
        raise InputError(tr("--save and --predict take one scenario or file."))
    results: list[dict[str, Any]] = []
    for what in options.what:
        try:
            results.append({"file": what} | report.report(_trained(*_asked_for(what, options))))
        except InputError as error:
            results.append({"file": what, "error": str(error)})
    entries = [
        report.flattened(one)
        | report.flattened(one.get("final", {}))
        | {f"practice_{key}": value for key, value in one.get("practice", {}).items()}
        for one in results
    ]
    _print(
        options, results, lambda: report.as_rows(entries), lambda: printing.aligned(report.as_rows(entries))
    )
    if problems := [one["error"] for one in results if "error" in one]:
        raise InputError(problems[0])


def _sweep(options: Namespace) -> None:
    if len(options.vary) > 1:
        raise InputError(tr("--vary takes one setting. Give the others with --set."))
    key, values = options.vary[0] if options.vary else ("", "")
    experiment = _asked_for(options.what[0], options, key)[0]
    sweep = Sweep(experiment, options.seeds, key, split_values(values), options.epochs, dict(options.set))
    with _progress(len(sweep), tr("runs")) as bar, closing(sweep.run()) as progress:
        for _done in progress:
            bar.update()
    result = tally.report(sweep)
    entries = [report.flattened(run) | run["final"] for run in result["runs"]]
    _print(options, result, lambda: report.as_rows(entries), lambda: printing.sweep_text(result))


def _list(options: Namespace) -> None:
    scenario = options.scenario and scenarios.find(options.scenario)
    if options.json:
        found = printing.described(scenario) if scenario else printing.catalogue()
        print(json.dumps(found, ensure_ascii=False))
    elif scenario:
        print(printing.scenario_text(scenario))
    else:
        print(printing.aligned(report.as_rows(printing.catalogue())[1:]))


def _compile_for(scenario: AnyScenario) -> None:
    experiment = Experiment.opening(scenario)
    presets = (experiment.changed(preset.change, Position())[0] for preset in scenario.setup.presets)
    for variant in (experiment, *presets):
        scene = _trained(variant, Position(1)).scene()
        for panel in scenario.layout.panels.values():
            panel.draw(scene)


def _prepare(_options: Namespace) -> None:
    with _progress(len(scenarios.SCENARIOS), tr("Scenarios")) as bar:
        for scenario in scenarios.SCENARIOS.values():
            _compile_for(scenario)
            bar.update()
    print(tr("Ready."))


def _worksheet(options: Namespace, load_gui: Callable[[], Any]) -> None:
    experiment, _position = _asked_for(options.what[0], options)
    check_suffix(options.output, [".pdf"])
    if experiment.scenario.captions.worksheet is None:
        raise InputError(tr("Only the perceptron's scenarios have a worksheet."))
    load_gui().print_worksheet(
        experiment.scenario.captions.worksheet(Session(experiment).scene()), options.output
    )


def _picture(options: Namespace, load_gui: Callable[[], Any]) -> None:
    experiment, position = _asked_for(options.what[0], options)
    check_suffix(options.output, PICTURE_SUFFIXES)
    if options.view and options.view not in experiment.scenario.layout.panels:
        known = ", ".join(experiment.scenario.layout.panels)
        raise InputError(
            tr("There is no view {name}. The views are: {known}.", name=quoted(options.view), known=known)
        )
    load_gui().take_picture(_trained(experiment, position), options.view, options.size, options.output)


def _window(options: Namespace, load_gui: Callable[[], Any]) -> None:
    what, *more = options.what or ["and"]
    if more:
        raise InputError(tr("There is no command {name}. See epochlab --help.", name=quoted(what)))
    experiment, position = _asked_for(what, options)
    path = Path(what) if _is_file(what) else None
    # With nothing asked for, the window opens on the user's kept work.
    customised = any([path, position, options.set, options.data, options.preset, options.seed is not None])
    opening = (experiment, position or Position()) if customised else None
    load_gui().open_window(experiment.scenario, opening, path, options.lang)


def run_command(options: Namespace, load_gui: Callable[[], Any]) -> None:
    drawing = {"": _window, "picture": _picture, "worksheet": _worksheet}
    if options.command in drawing:
        drawing[options.command](options, load_gui)
    elif options.command == "run" and len(options.what) > 1:
        _run_several(options)
    else:
        {"list": _list, "run": _run, "sweep": _sweep, "prepare": _prepare}[options.command](options)
