"""What the perceptron's scenarios share."""

from collections.abc import Sequence

from engine.core.text import N_
from engine.experiment.scenario import Captions, Clock, Heading, Layout, Panel, Scenario, Timing
from engine.experiment.setup import Preset, Setup
from engine.experiment.speed import Speed
from engine.figures.view_state import Pair
from engine.learners.perceptron.learner import Perceptron
from engine.learners.perceptron.settings import PerceptronSettings
from engine.learners.perceptron.tables import perceptrons, unit_defaults
from engine.panels.by_hand import PRACTICE
from engine.panels.perceptron import captions, input_space, plots, sheets
from engine.panels.perceptron.calculation import calculation
from engine.panels.perceptron.shown import PerceptronViewState, phases

PerceptronScenario = Scenario[PerceptronSettings, Perceptron, PerceptronViewState]


def perceptron_scenario(
    name: str,
    heading: Heading,
    gate: str,
    *,
    epochs: int = 100,
    presets: Sequence[Preset] = (),
    space: Pair | None = None,
) -> PerceptronScenario:
    return PerceptronScenario(
        name,
        heading,
        Setup(
            PerceptronSettings,
            perceptrons,
            main=("gate", "rule", "weights", "rate", "tie"),
            defaults=lambda settings, table: {"gate": gate} | unit_defaults(settings, table),
            presets=presets,
            keeps_place=lambda _settings: True,
        ),
        Timing(
            epochs,
            Speed(4, by_step=True),
            clock=Clock(
                N_("perceptron::epoch"),
                N_("perceptron::epochs"),
                N_("perceptron::Epoch {n}"),
                N_("row"),
                N_("rows"),
            ),
            phases=phases,
        ),
        Layout(
            [
                [
                    Panel("regions", N_("Decision regions"), input_space.regions),
                    Panel("weight-space", N_("Weight space"), plots.weight_space),
                    PRACTICE,
                ],
                [
                    Panel("steps", N_("Steps"), sheets.step_table),
                    Panel("data", N_("Data"), sheets.data),
                    Panel("arithmetic", N_("Sum"), sheets.arithmetic),
                    Panel("epochs", N_("perceptron::Epochs"), sheets.epoch_table),
                ],
                [
                    Panel("weights", N_("Weights"), plots.trajectories),
                    Panel("network", N_("Network"), plots.diagram),
                    Panel("error", N_("Mistakes"), plots.errors),
                ],
            ],
            PerceptronViewState(space=space),
            main_split=0.58,
            side_split=0.55,
        ),
        Captions(
            captions.premise,
            captions.caption,
            captions.verdict,
            findings=captions.findings,
        ),
        calculation,
    )
