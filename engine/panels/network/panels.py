"""The panels that the supervised scenarios choose from."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from engine.core.text import N_, tr
from engine.experiment.provenance import data_of, data_text
from engine.experiment.scenario import Panel
from engine.figures.change import Change
from engine.figures.charts import curves, series, weight_trajectories
from engine.figures.data_sheet import data_sheet
from engine.figures.kinds import Diagram, Figure, Line, Plot, Points, Prose, Sheet
from engine.learners.network.learner import NetLearner
from engine.panels.network import answers, maps, unit_views
from engine.panels.network.diagnosis import idle_units
from engine.panels.network.diagram import map_diagram
from engine.panels.network.gradients import of_gradient
from engine.panels.network.hidden_space import hidden_space
from engine.panels.network.painting import paintable
from engine.panels.network.surface import pickable
from engine.panels.network.view_state import NetScene


def _both(scene: NetScene, column: int) -> list[Line]:
    training = Line(series(scene.frame, column), 0, name=tr("training"))
    if not len(scene.learner.data.test):
        return [replace(training, name="")]
    return [training, Line(series(scene.frame, column + 2), 1, name=tr("test"))]


def loss(scene: NetScene) -> Plot:
    lines, frame, best = _both(scene, 0), scene.frame, scene.frame.run.best
    if "validation_loss" not in frame.metrics:
        return curves(lines, tr("epoch"), tr("loss"), log=scene.view.log_toggle())
    column = scene.learner.metrics.index("validation_loss")
    so_far = frame.curve(column)
    lines += [Line(series(frame, column), 2, name=tr("validation"))]
    if best and frame.is_best:  # with what would have followed
        ahead = frame.run.history.until(best.known_at)[len(so_far) - 1 :, [0, 1 + column]]
        lines += [Line(ahead, 2, 1.5, dashed=True)]
    star = Points(so_far[[so_far[:, 1].argmin()]], "accent", "star", 13, name=tr("lowest"))
    return curves(lines, tr("epoch"), tr("loss"), log=scene.view.log_toggle(), behind=lambda _axis: [star])


def accuracy(scene: NetScene) -> Figure:
    if not scene.learner.data.classes:
        return Prose(tr("These targets are quantities, so there is no accuracy. See the loss."))
    lines = [replace(line, points=line.points * (1, 100)) for line in _both(scene, 1)]
    return curves(lines, tr("epoch"), tr("% right"), top=105)


def trajectories(scene: NetScene) -> Plot:
    learner = scene.learner
    return weight_trajectories(scene.frame, learner.watched_names, learner.net.dense_count, tr("epoch"))


def network(scene: NetScene) -> Diagram:
    data, idle = scene.learner.data, idle_units(scene.frame)
    flags = {place: tr("dead") if kind == "dead" else tr("saturated") for place, kind in idle.items()}
    outputs = data.class_names if data.one_hot else data.target_names if data.outputs > 1 else ()
    figure = map_diagram(
        maps.lens_of(scene), scene.learner.settings, scene.view, data.feature_names, outputs, flags
    )
    dead = list(idle.values()).count("dead")
    note = tr("Marked !: {dead} dead, {saturated} saturated.", dead=dead, saturated=len(idle) - dead)
    figure, view = replace(figure, note=note) if idle else figure, scene.view
    figure = of_gradient(figure, scene.frame, view) if view.shows_gradient else figure
    shown = view.choice(
        tr("Lines show"),
        {False: "w", True: "∂E/∂w"},
        view.shows_gradient,
        lambda view, on: replace(view, shows_gradient=on),
    )
    return pickable(replace(figure, controls=[*figure.controls, shown]), scene.learner.net, view)


def unit_maps(scene: NetScene) -> Figure:
    return unit_views.unit_maps(maps.lens_of(scene), scene.view)


def table(scene: NetScene) -> Sheet:
    rows = scene.learner.data.given
    sheet = data_sheet(rows, rows.values[-1], lambda edited: Change(table=edited))
    return replace(sheet, note=data_text(data_of(rows, scene.learner), 3)) if rows.origin else sheet


def truthfully(scene: NetScene, sliced: Callable[[NetScene], Plot]) -> Plot:
    if scene.learner.data.inputs <= 2:
        return sliced(scene)
    return scene.view.slice_or(partial(sliced, scene), partial(answers.projection, scene))


def regions(scene: NetScene) -> Plot:
    return paintable(truthfully(scene, maps.regions), scene)


def regions_with_lines(scene: NetScene) -> Plot:
    return paintable(truthfully(scene, maps.regions_with_lines), scene)


def _for_quantities(title: str) -> Callable[[NetLearner], str | None]:
    return lambda learner: None if learner.data.classes else title


ANSWERS = Panel("answers", N_("Answers"), answers.answers)
DATA = Panel("data", N_("Data"), table)
REGIONS = Panel("regions", N_("Decision regions"), regions, _for_quantities(N_("Output")))
NETWORK = Panel("network", N_("Network"), network)
HIDDEN_SPACE = Panel("hidden-space", N_("Hidden space"), hidden_space)
UNITS = Panel("units", N_("Units"), unit_maps)
LOSS = Panel("error", N_("Loss"), loss)
ACCURACY = Panel("accuracy", N_("Accuracy"), accuracy, _for_quantities(""))
WEIGHTS = Panel("weights", N_("Weights"), trajectories)
REGIONS_WITH_LINES = replace(REGIONS, draw=regions_with_lines)
