"""The panels that the supervised scenarios choose from."""

from dataclasses import replace

from engine.core.text import N_, tr
from engine.experiment.scenario import Panel
from engine.figures.change import Change
from engine.figures.charts import curves, series, weight_trajectories
from engine.figures.data_sheet import data_sheet
from engine.figures.kinds import Diagram, Figure, Line, Plot, Prose, Sheet
from engine.panels.network import maps, unit_views
from engine.panels.network.diagnosis import idle_units
from engine.panels.network.diagram import map_diagram
from engine.panels.network.hidden_space import hidden_space
from engine.panels.network.painting import paintable
from engine.panels.network.view_state import NetScene


def _both(scene: NetScene, column: int) -> list[Line]:
    training = Line(series(scene.frame, column), 0, name=tr("training"))
    if not len(scene.learner.data.test):
        return [replace(training, name="")]
    return [training, Line(series(scene.frame, column + 2), 1, name=tr("test"))]


def loss(scene: NetScene) -> Plot:
    return curves(_both(scene, 0), tr("epoch"), tr("loss"), log=scene.view.log_toggle())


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
    outputs = data.class_names if data.classes > 2 else data.target_names if data.outputs > 1 else ()
    figure = map_diagram(
        maps.lens_of(scene), scene.learner.settings, scene.view, data.feature_names, outputs, flags
    )
    dead = list(idle.values()).count("dead")
    note = tr("Marked !: {dead} dead, {saturated} saturated.", dead=dead, saturated=len(idle) - dead)
    return replace(figure, note=note) if idle else figure


def unit_maps(scene: NetScene) -> Figure:
    return unit_views.unit_maps(maps.lens_of(scene), scene.view)


def table(scene: NetScene) -> Sheet:
    rows = scene.learner.data.table
    return data_sheet(rows, rows.values[-1], lambda edited: Change(table=edited))


def regions(scene: NetScene) -> Plot:
    return paintable(maps.regions(scene), scene)


def regions_with_lines(scene: NetScene) -> Plot:
    return paintable(maps.regions_with_lines(scene), scene)


DATA = Panel("data", N_("Data"), table)
REGIONS = Panel("regions", N_("Decision regions"), regions)
NETWORK = Panel("network", N_("Network"), network)
HIDDEN_SPACE = Panel("hidden-space", N_("Hidden space"), hidden_space)
UNITS = Panel("units", N_("Units"), unit_maps)
LOSS = Panel("error", N_("Loss"), loss)
ACCURACY = Panel("accuracy", N_("Accuracy"), accuracy)
WEIGHTS = Panel("weights", N_("Weights"), trajectories)
REGIONS_WITH_LINES = Panel("regions", N_("Decision regions"), regions_with_lines)
