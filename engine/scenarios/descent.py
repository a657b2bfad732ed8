from engine.core.text import N_
from engine.experiment.scenario import DESCENT, Captions, Clock, Heading, Layout, Panel, Scenario, Timing
from engine.experiment.setup import Preset, Setup
from engine.experiment.speed import Speed
from engine.learners.network.one_unit import Descender, DescentSettings, descenders, descent_defaults
from engine.panels.network import captions, descent
from engine.panels.network.grids import WEIGHTS_EDITOR
from engine.panels.network.panels import DATA, WEIGHTS
from engine.panels.network.view_state import NetViewState

VALLEY = {"data": "far", "weights": [[[1.5, -1.5]]]}
RACE_RATES = 0.15, 0.07, 2, 0.2, 1  # each its best of the same 24, by the mean log loss
PLATEAU = {"data": "classes", "weights": [[[-5, -5]]], "rate": 2}

SCENARIO = Scenario[DescentSettings, Descender, NetViewState](
    "descent",
    Heading(DESCENT, N_("Down the slope"), N_("Why does following the gradient find good weights?")),
    Setup(
        DescentSettings,
        descenders,
        main=("data", "race", "optimiser", "rate", "rates", "batch", "loss", "scale"),
        defaults=descent_defaults,
        presets=[
            Preset("bowl", N_("A bowl"), {}),
            Preset("and", N_("The delta rule on AND"), {"data": "and", "batch": 1, "rate": 0.1}),
            Preset("batches", N_("A row against the batch"), {"race": "batches", "rate": 0.1}),
            Preset("valley", N_("A narrow valley"), VALLEY),
            Preset("scaled", N_("The valley, scaled"), VALLEY | {"scale": True}),
            Preset("zigzag", N_("A rate that zigzags"), VALLEY | {"rate": 0.165}),
            Preset("leaves", N_("A rate that leaves"), {"data": "far", "weights": [[[1, 0]]], "rate": 0.19}),
            Preset("race", N_("Five optimisers"), VALLEY | {"race": "optimisers", "rates": RACE_RATES}),
            Preset("plateau", N_("A sigmoid's plateau"), PLATEAU),
            Preset(
                "entropy",
                N_("Cross-entropy against the plateau"),
                PLATEAU | {"loss": "cross-entropy"},
                pinned={"loss": "squared", "rate": 2},
            ),
        ],
        keeps_place=lambda _settings: True,
    ),
    Timing(100, Speed(10), clock=Clock(step=N_("batch"), steps=N_("batches"))),
    Layout(
        [
            [Panel("surface", N_("Surface"), descent.surface)],
            [Panel("regions", N_("Output"), descent.fit), DATA],
            [
                Panel("formulas", N_("Arithmetic"), descent.step),
                Panel("error", N_("Loss"), descent.loss),
                WEIGHTS,
            ],
        ],
        NetViewState(log=True),
        main_split=0.58,
        side_split=0.44,
        editors=WEIGHTS_EDITOR,
    ),
    Captions(captions.premise, descent.caption, descent.verdict, diagnosis=descent.cause),
)
