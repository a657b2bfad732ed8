from engine.core.text import N_
from engine.experiment.scenario import GAUSS_SIGMOID, Captions, Heading, Layout, Panel, Scenario, Timing
from engine.experiment.setup import Preset, Setup
from engine.experiment.speed import Speed
from engine.learners.gaussian.compare import CompareSettings, four_models
from engine.learners.gaussian.learner import GaussLearner
from engine.learners.gaussian.tuned import task_for
from engine.panels.gaussian import compare, rivals
from engine.panels.gaussian.panels import SECTION
from engine.panels.gaussian.view_state import GaussViewState
from engine.panels.network import captions, diagnosis
from engine.panels.network.gradients import GRADIENTS
from engine.panels.network.surface import SURFACE

SCENARIO = Scenario[CompareSettings, GaussLearner, GaussViewState](
    "compare",
    Heading(GAUSS_SIGMOID, N_("Four models"), N_("Local or global: which model learns a jump best?")),
    Setup(
        CompareSettings,
        four_models,
        main=("target", "withhold", "switch", "noise", "rate_factor"),
        defaults=task_for,
        presets=[
            Preset("generalise", N_("A withheld middle"), {"target": "checks", "withhold": "region"}),
            Preset("forget", N_("Forgetting the left half"), {"withhold": "halves"}),
        ],
    ),
    Timing(200, Speed(30)),
    Layout(
        [
            [
                Panel("maps", N_("Models"), rivals.gallery),
                Panel("target", N_("Target"), compare.target),
                SURFACE,
                GRADIENTS,
            ],
            [Panel("error", N_("Error"), rivals.error_curves)],
            [SECTION, Panel("standings", N_("Standings"), compare.standings)],
        ],
        GaussViewState(log=True, cut=0.7),
    ),
    Captions(
        captions.data_premise,
        compare.caption,
        compare.verdict,
        run_findings=compare.catch_up,
        diagnosis=diagnosis.cause,
    ),
)
