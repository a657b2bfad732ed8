"""What the perceptron's scenarios share."""

from engine.pace import Speed
from engine.perceptron import input_space, plots, practice, sheets, words
from engine.perceptron.settings import PerceptronSettings
from engine.perceptron.shown import stages
from engine.perceptron.tables import perceptrons
from engine.perceptron.worksheet import worksheet
from engine.scenario import PERCEPTRON, Clock, Panel, Scenario
from engine.text import mark

BASE = Scenario(
    id="",
    group=PERCEPTRON,
    title="",
    question="",
    settings=PerceptronSettings,
    learners=perceptrons,
    slots=[
        [Panel("regions", mark("Decision regions"), input_space.regions)],
        [
            Panel("data", mark("Data"), sheets.data),
            Panel("network", mark("Network"), plots.diagram),
            Panel("arithmetic", mark("Arithmetic"), sheets.arithmetic),
        ],
        [
            Panel("weights", mark("Weights"), plots.trajectories),
            Panel("weight-space", mark("Weight space"), plots.weight_space),
            Panel("error", mark("Mistakes"), plots.errors),
        ],
        [
            Panel("steps", mark("Steps"), sheets.step_table),
            Panel("epochs", mark("perceptron::Epochs"), sheets.epoch_table),
            Panel("practice", mark("Practice"), practice.practice),
        ],
    ],
    verdict=words.verdict,
    premise=words.premise,
    caption=practice.caption,
    main=("gate", "weights", "rate", "tie"),
    epochs=100,
    speed=Speed(4, by_step=True),
    clock=Clock(mark("perceptron::epoch"), mark("perceptron::epochs"), mark("perceptron::Epoch {n}")),
    stages=stages,
    keeps_place=lambda _settings: True,
    pins=True,
    worksheet=worksheet,
    findings=lambda scene: words.findings(scene) | practice.practice_findings(scene),
)
