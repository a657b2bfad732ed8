"""The playground's settings, and the defaults that follow them."""

from typing import Annotated, Any, Literal

from pydantic import Field

from engine.core.settings import AS_LIST, About, Whole
from engine.core.table import Table
from engine.core.text import N_
from engine.learners.givens import Givens
from engine.learners.network.dataset import FEATURES, class_values
from engine.learners.network.fit import goal_for
from engine.learners.network.learner import NetLearner, plain_net
from engine.learners.network.point_clouds import MANY_CLASSED, SURFACES, point_cloud
from engine.learners.network.settings import MAX_UNITS, NetSettings, Noise, Points


class Playground(NetSettings):
    dataset: Annotated[
        Literal["circle", "xor", "clusters", "spiral", "moons", "plane", "hills"],
        About(
            N_("Data"),
            N_("The built-in points to learn from; paint on the map or open a table for your own."),
            {
                "circle": N_("Circle"),
                "xor": "XOR",
                "clusters": N_("Clusters"),
                "spiral": N_("Spiral"),
                "moons": N_("Moons"),
                "plane": N_("Plane (regression)"),
                "hills": N_("Hills (regression)"),
            },
            replaces=("table", "task", "targets"),
        ),
    ] = "circle"
    classes: Annotated[
        Whole,
        Field(ge=2, le=6),
        About(
            N_("Number of classes"),
            N_("How many classes the built-in data has."),
            replaces=("table",),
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
            N_("Features"),
            N_("What the network is given of the first two inputs."),
            {key: name.format("x1", "x2") for key, (name, _make) in FEATURES.items()},
            several=True,
        ),
    ] = ("x1", "x2")


def playground_net(settings: Playground, table: Table | None, givens: Givens) -> list[NetLearner]:
    if table is None:
        table = point_cloud(settings.dataset, settings.points, settings.classes, settings.noise, givens)
    return [plain_net(settings, table, givens, settings.features)]


def playground_defaults(settings: Playground, table: Table | None) -> dict[str, Any]:
    """Two hidden units cannot keep many classes apart. Painting does not change the net."""
    classes = len(class_values(table, settings)) if table and not table.canvas else 0
    return {
        "hidden": [min(4 * classes, MAX_UNITS)] if classes > 3 else [4, 2],
        "batch": 10,
        "rate": 0.003 if settings.optimiser == "adam" else 0.03,
        "goal": goal_for(table, 0.0001 if settings.dataset in SURFACES else 0.0005, span=2),
    }
