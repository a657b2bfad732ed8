"""What each command does."""

import json
import math
import sys
import threading
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine import scenarios
from engine.cli import output, preparing, printing
from engine.core.origin import Input, Origin
from engine.core.table import Table
from engine.core.text import InputError, quoted, tr
from engine.experiment import report
from engine.experiment.experiment import Experiment, built_in_only
from engine.experiment.provenance import data_of, origin_of
from engine.experiment.saved import Saved
from engine.experiment.session import Session
from engine.experiment.worksheet import NO_KEY, worksheet
from engine.figures.change import Change
from engine.files import experiment_file, lesson_file
from engine.files.class_marks import handed_in, mark_rows, marks_for
from engine.files.disk import check_suffix, check_writable
from engine.files.reading import Reading, read_table
from engine.files.writer import PICTURE_SUFFIXES, Text
from engine.kernels import store
from engine.kernels.partner import spare_core
from engine.runs.run import Position
from engine.sweeps import tally
from engine.sweeps.sweep import Sweep, split_values

if TYPE_CHECKING:
    from tqdm import tqdm


QUICK_FILE_SECONDS = 0.5
UNWATCHED_CHUNK_SECONDS = 0.1  # the usual, shorter chunks would take a twentieth longer
A_WORLDS_STATE = Origin((Input("x1", 0), Input("x2", 1)), ("t",), 3)


def _is_file(what: str) -> bool:
    return what.lower() not in scenarios.SCENARIOS and bool(Path(what).suffix or Path(what).exists())


def _table(options: Namespace, experiment: Experiment) -> Table | None:
    given = [
        name
        for name in ("columns", "target", "header", "sheet", "encoding")
        if vars(options)[name] is not None
    ]
    if options.data is None:
        if given:
            raise InputError(tr("--{option} is for a table, so it needs --data.", option=given[0]))
        return None
    experiment.scenario.setup.check_takes_data()
    settings = dict(options.set)
    targets = experiment.targets_expected
    if settings.get("targets"):
        targets = dict(experiment.settings.read({"targets": settings["targets"]}))["targets"]
    how = Reading(
        experiment.scenario.is_by_hand,
        options.columns.split(",") if options.columns else (),
        options.target or "",
        max(1, targets),  # with none, the last column is read alike and then taken as an input
        options.header,
        options.sheet or "",
        options.encoding or "",
    )
    return read_table(options.data, how)


def _to_predict(path: Path, experiment: Experiment) -> Table:
    """A table that does not fit is refused before training, not after."""
    learner = experiment.learner
    origin = origin_of(learner.table, learner.target_columns) if learner.table else A_WORLDS_STATE
    how = Reading(
        by_hand=experiment.scenario.is_by_hand or learner.table is None, fills_gaps=learner.fills_gaps
    )
    inputs = read_table(path, how, origin)
    learner.predict(learner.start(), inputs.with_rows([0, *inputs.gaps[:1].tolist()]))
    return inputs


def _asked_for(what: str, options: Namespace, varied: str = "") -> tuple[Saved, Position | None]:
    """The experiment, and where it should stand if that was said."""
    settings, seed, is_file = dict(options.set), options.seed, _is_file(what)
    saved = experiment_file.load(Path(what)) if is_file else Saved(Experiment.opening(scenarios.find(what)))
    experiment, setup = saved.experiment, saved.experiment.scenario.setup
    table = _table(options, experiment)
    if table and table.origin and len(table.origin.targets) > 1:
        settings.setdefault("targets", len(table.origin.targets))
    afresh = None if is_file else setup.example([*settings, varied], table)
    preset = setup.preset(options.preset) if options.preset else None
    if preset:
        settings, seed, afresh = {**preset.settings, **settings}, preset.seed if seed is None else seed, {}
    change = Change(
        settings, table, seed, afresh=afresh, keeps_edits=True, pinned=preset.pinned if preset else None
    )
    changed = experiment.changed(change, Position())[0]
    if table is not None and (ignored := changed.other_built_in_data & settings.keys()):
        raise built_in_only(min(ignored))
    # Another run has its own end.
    is_same = changed.same_start(experiment) and changed.edits == experiment.edits
    position = saved.position if is_file and is_same else None
    position = position if options.epochs is None else Position(options.epochs)
    return replace(saved, experiment=changed, position=position or Position()), position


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


def _trained(saved: Saved, position: Position | None, seconds: float = math.inf) -> Session:
    """Raises TimeoutError if that takes longer."""
    timing, session = saved.experiment.scenario.timing, Session(saved.experiment, saved.view)
    target, deadline = position or Position(timing.epochs), time.perf_counter() + seconds
    for run in session.runs:
        run.chunk_seconds = UNWATCHED_CHUNK_SECONDS
    with spare_core(), _progress(target.epoch, tr(timing.clock.epoch)) as bar:
        while not session.approach(target, to_goal=position is None):
            bar.update(max(0, target.epoch - session.epochs_to(target) - bar.n))
            if time.perf_counter() > deadline:
                raise TimeoutError
    return session


def _tagged(result: dict[str, Any], inputs: Table) -> list[list[Any]]:
    """The predictions, after each row's name or id."""
    tags = ([name, *map(Text, words)] for name, words in inputs.tags.items())
    return [[*own, *line] for *own, line in zip(*tags, report.prediction_rows(result, inputs), strict=True)]


def _run(options: Namespace) -> None:
    if options.save:
        experiment_file.check_replaceable(options.save)
    saved, position = _asked_for(options.what[0], options)
    inputs = options.predict and _to_predict(options.predict, saved.experiment)
    session = _trained(saved, position)
    result = report.report(session, inputs)
    if options.save:
        experiment_file.save(session, options.save, saved.tabs)
    predictions = _tagged(result, inputs) if inputs and (options.output or not options.json) else []
    marks = report.as_rows([report.summary({"file": options.what[0]} | result)])  # as in a class of one
    output.give(
        options,
        result,
        lambda: predictions or (marks if "practice" in result else report.history_rows(result)),
        lambda: printing.run_text(result, [] if options.output else predictions),
    )


def _run_several(options: Namespace) -> None:
    """One unreadable file among a class's sixty must not hide the rest."""
    if options.save or options.predict:
        raise InputError(tr("--save and --predict take one scenario or file."))
    found, stopped = dict[int, dict[str, Any]](), False
    try:
        for seconds in (QUICK_FILE_SECONDS, math.inf):  # the slow ones last, so that Ctrl-C costs only them
            for index, what in enumerate(options.what):
                try:
                    found[index] = found.get(index) or report.report(
                        _trained(*_asked_for(what, options), seconds)
                    )
                except InputError as error:
                    found[index] = {"error": str(error)}
                except TimeoutError:
                    continue
    except KeyboardInterrupt:
        stopped = True
    results = [
        {"file": what} | found.get(index, {"error": tr("Cancelled.")})
        for index, what in enumerate(options.what)
    ]
    entries = list(map(report.summary, results))
    output.give(
        options, results, lambda: report.as_rows(entries), lambda: printing.aligned(report.as_rows(entries))
    )
    if stopped:
        raise KeyboardInterrupt
    if problems := [one["error"] for one in results if "error" in one]:
        raise InputError(problems[0])


def _sweep(options: Namespace) -> None:
    if len(options.vary) > 1:
        raise InputError(tr("--vary takes one setting. Give the others with --set."))
    key, values = options.vary[0] if options.vary else ("", "")
    experiment = _asked_for(options.what[0], options, key)[0].experiment
    sweep = Sweep(experiment, options.seeds, key, split_values(values), options.epochs)
    with _progress(len(sweep), tr("runs")) as bar, closing(sweep.run()) as progress:
        for _done in progress:
            bar.update()
    result = tally.report(sweep)
    result |= {"data": data_of(experiment.table, experiment.learner)} if experiment.table else {}
    entries = [report.flattened(run) | run["final"] for run in result["runs"]]
    output.give(options, result, lambda: report.as_rows(entries), lambda: printing.sweep_text(result))


def _list(options: Namespace) -> None:
    scenario = options.scenario and scenarios.find(options.scenario)
    if options.json:
        found = printing.described(scenario) if scenario else printing.catalogue()
        output.say(json.dumps(found, ensure_ascii=False))
    elif scenario:
        output.say(printing.scenario_text(scenario))
    else:
        output.say(printing.aligned(report.as_rows(printing.catalogue())[1:]))


def _prepare(_options: Namespace) -> None:
    with _progress(len(scenarios.SCENARIOS), tr("Scenarios")) as bar:
        for scenario in scenarios.SCENARIOS.values():
            preparing.compile_for(scenario)
            bar.update()
    store.mark_ready()
    output.say(tr("Ready."))


def _worksheet(options: Namespace, load_gui: Callable[[], Any]) -> None:
    experiment = _asked_for(options.what[0], options)[0].experiment
    check_suffix(options.output, [".pdf"])
    pages = worksheet(experiment)
    load_gui().print_worksheet(pages, options.output)
    if experiment.terms.withholds:
        output.say(tr(NO_KEY))


def _mark(options: Namespace) -> None:
    handout, *paths = map(Path, options.what)
    scripts = marks_for(experiment_file.load(handout).experiment, handed_in(paths, handout))
    rows = partial(mark_rows, scripts)
    output.give(options, [script.as_json() for script in scripts], rows, lambda: printing.marks_text(scripts))


def _picture(options: Namespace, load_gui: Callable[[], Any]) -> None:
    saved, position = _asked_for(options.what[0], options)
    experiment = saved.experiment
    check_suffix(options.output, PICTURE_SUFFIXES)
    check_writable(options.output)
    if options.view and options.view not in experiment.scenario.layout.panels:
        known = ", ".join(experiment.scenario.layout.panels)
        raise InputError(
            tr("There is no view {name}. The views are: {known}.", name=quoted(options.view), known=known)
        )
    load_gui().take_picture(_trained(saved, position), saved.tabs, options.view, options.size, options.output)


def _window(options: Namespace, load_gui: Callable[[], Any]) -> None:
    what, *more = options.what or ["and"]
    if more and _is_file(what):
        raise InputError(tr("The window opens one file at a time."))
    if more:
        raise InputError(tr("There is no command {name}. See epochlab --help.", name=quoted(what)))
    path = Path(what) if _is_file(what) else None
    lesson = path if path and lesson_file.is_lesson(path) else None
    saved, position = _asked_for("and" if lesson else what, options)
    # With nothing asked for, the window opens on the user's kept work.
    customised = any(
        [path and not lesson, position, options.set, options.data, options.preset, options.seed is not None]
    )
    with preparing.meanwhile():
        load_gui().open_window(saved.experiment.scenario, saved if customised else None, path, options.lang)
    if threading.active_count() > 1:  # the compiler cannot be interrupted, and is not worth waiting for
        preparing.exit_at_once()


def run_command(options: Namespace, load_gui: Callable[[], Any]) -> None:
    if options.command in ("run", "sweep", "mark"):
        output.check(options)
    drawing = {"": _window, "picture": _picture, "worksheet": _worksheet}
    if options.command in drawing:
        drawing[options.command](options, load_gui)
    elif options.command == "run" and len(options.what) > 1:
        _run_several(options)
    else:
        {"list": _list, "run": _run, "sweep": _sweep, "mark": _mark, "prepare": _prepare}[options.command](
            options
        )
