"""The panels that the supervised scenarios choose from."""

from dataclasses import replace

from engine.change import Change
from engine.charts import curves, log_toggle, series, weight_trajectories
from engine.data_sheet import data_sheet
from engine.figures import Diagram, Figure, Line, Plot, Prose, Sheet
from engine.network import maps, unit_views, words
from engine.network.diagram import map_diagram
from engine.network.hidden_space import hidden_space
from engine.network.maps import NetScene
from engine.network.painting import paintable
from engine.scenario import Panel
from engine.text import mark, tr


def _both(scene: NetScene, column: int) -> list[Line]:
    training = Line(series(scene.frame, column), 0, name=tr("training"))
    if not len(scene.learner.data.test):
        return [replace(training, name="")]
    return [training, Line(series(scene.frame, column + 2), 1, name=tr("test"))]


def loss(scene: NetScene) -> Plot:
    return curves(_both(scene, 0), tr("epoch"), tr("loss"), log=log_toggle(scene.look))


def accuracy(scene: NetScene) -> Figure:
    if not scene.learner.data.classes:
        return Prose(tr("These targets are quantities, so there is no accuracy. See the loss."))
    lines = [replace(line, points=line.points * (1, 100)) for line in _both(scene, 1)]
    return curves(lines, tr("epoch"), tr("% right"), top=105)


def trajectories(scene: NetScene) -> Plot:
    learner = scene.learner
    return weight_trajectories(scene.frame, learner.watched_names, learner.net.dense_count, tr("epoch"))


def network(scene: NetScene) -> Diagram:
    data, idle = scene.learner.data, words.idle_units(scene.frame)
    flags = {place: tr("dead") if kind == "dead" else tr("saturated") for place, kind in idle.items()}
    outputs = data.class_names if data.classes > 2 else data.target_names if data.outputs > 1 else ()
    figure = map_diagram(
        maps.lens_of(scene.frame, scene.look), scene.look, data.feature_names, outputs, flags
    )
    dead = list(idle.values()).count("dead")
    note = tr("Marked !: {dead} dead, {saturated} saturated.", dead=dead, saturated=len(idle) - dead)
    return replace(figure, note=note) if idle else figure


def unit_maps(scene: NetScene) -> Figure:
    return unit_views.unit_maps(maps.lens_of(scene.frame, scene.look), scene.look)


def table(scene: NetScene) -> Sheet:
    rows = scene.learner.data.table
    return data_sheet(rows, rows.values[-1], lambda edited: Change(table=edited))


DATA = Panel("data", mark("Data"), table)
REGIONS = Panel("regions", mark("Decision regions"), lambda scene: paintable(maps.regions(scene), scene))
NETWORK = Panel("network", mark("Network"), network)
HIDDEN_SPACE = Panel("hidden-space", mark("Hidden space"), hidden_space)
UNITS = Panel("units", mark("Units"), unit_maps)
LOSS = Panel("error", mark("Loss"), loss)
ACCURACY = Panel("accuracy", mark("Accuracy"), accuracy)
WEIGHTS = Panel("weights", mark("Weights"), trajectories)
