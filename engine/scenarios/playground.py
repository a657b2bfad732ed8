from typing import Annotated, Any, Literal

from pydantic import Field

from engine.network import words
from engine.network.dataset import FEATURES, class_values
from engine.network.learner import NetLearner, plain_net
from engine.network.panels import ACCURACY, DATA, HIDDEN_SPACE, LOSS, NETWORK, REGIONS, UNITS, WEIGHTS
from engine.network.point_clouds import MANY_CLASSED, SURFACES, point_cloud
from engine.network.settings import MAX_UNITS, NetSettings, Noise, Points
from engine.pace import Speed
from engine.scenario import HIDDEN_LAYER, Clock, Preset, Scenario
from engine.settings import AS_LIST, About, Whole
from engine.table import Table
from engine.text import mark


class Playground(NetSettings):
    dataset: Annotated[
        Literal["circle", "xor", "clusters", "spiral", "moons", "plane", "hills"],
        About(
            mark("Data"),
            mark("The built-in points to learn from; paint on the map or open a table for your own."),
            {
                "circle": mark("Circle"),
                "xor": "XOR",
                "clusters": mark("Clusters"),
                "spiral": mark("Spiral"),
                "moons": mark("Moons"),
                "plane": mark("Plane (regression)"),
                "hills": mark("Hills (regression)"),
            },
            resets=("table", "weights", "task", "targets"),
        ),
    ] = "circle"
    classes: Annotated[
        Whole,
        Field(ge=2, le=6),
        About(
            mark("Number of classes"),
            mark("How many classes the built-in data has."),
            resets=("table", "weights"),
            applies=lambda settings: settings.dataset in MANY_CLASSED,
        ),
    ] = 2
    points: Points = 500
    noise: Noise = 0.0
    features: Annotated[
        tuple[Literal["x1", "x2", "x1^2", "x2^2", "x1*x2", "sin-x1", "sin-x2"], ...],
        Field(min_length=1),
        AS_LIST,
        About(
            mark("Features"),
            mark("What the network is given of the first two inputs."),
            {key: name.format("x1", "x2") for key, (name, _make) in FEATURES.items()},
            resets=("weights",),
            several=True,
        ),
    ] = ("x1", "x2")


def _learners(settings: Playground, table: Table | None, seed: int) -> list[NetLearner]:
    if table is None:
        table = point_cloud(settings.dataset, settings.points, settings.classes, settings.noise, seed)
    return [plain_net(settings, table, seed, settings.features)]


def _tuning(settings: Playground) -> dict[str, Any]:
    adam = {"rate": 0.003} if settings.optimiser == "adam" else {}
    return adam | ({"loss": "squared", "goal": 0.0001} if settings.dataset in SURFACES else {})


def _suiting(settings: Playground, table: Table | None) -> dict[str, Any]:
    """Two hidden units cannot keep many classes apart. Painting does not change the net."""
    classes = len(class_values(table, settings)) if table and not table.canvas else 0
    return {"hidden": [min(4 * classes, MAX_UNITS)]} if classes > 3 else {}


SPIRALS = {
    "dataset": "spiral",
    "points": 1000,
    "hidden": [16, 16],
    "optimiser": "adam",
    "loss": "cross-entropy",
}

SCENARIO = Scenario(
    id="playground",
    group=HIDDEN_LAYER,
    title=mark("Playground"),
    question=mark("Which network does this data need?"),
    settings=Playground,
    defaults={"hidden": [4, 2], "batch": 10, "goal": 0.0005},
    tuning=_tuning,
    suiting=_suiting,
    learners=_learners,
    slots=[[REGIONS], [NETWORK, UNITS, HIDDEN_SPACE], [LOSS, ACCURACY, WEIGHTS, DATA]],
    verdict=words.verdict,
    premise=words.premise,
    caption=words.caption,
    main=("dataset", "features", "hidden", "activation", "rate", "noise"),
    side_split=0.58,
    epochs=5000,
    speed=Speed(30),
    clock=Clock(step=mark("batch"), steps=mark("batches"), nth_step=mark("batch {n}")),
    presets=[
        Preset("spirals", mark("Two spirals"), SPIRALS),
        Preset("three", mark("Three spirals"), SPIRALS | {"classes": 3}),
        Preset(
            "features", mark("No hidden layer, good features"), {"hidden": [], "features": ["x1^2", "x2^2"]}
        ),
        Preset(
            "overfit",
            mark("Overfitting"),
            SPIRALS | {"dataset": "moons", "points": 100, "noise": 0.5, "hidden": [32, 32]},
        ),
        Preset(
            "diverge", mark("A rate that diverges"), {"dataset": "plane", "activation": "linear", "rate": 3}
        ),
    ],
)
