from engine.core.text import N_
from engine.experiment.scenario import (
    GAUSS_SIGMOID,
    Captions,
    Heading,
    Layout,
    Panel,
    Scenario,
    Timing,
)
from engine.experiment.setup import Preset, Setup
from engine.experiment.speed import Speed
from engine.learners.gaussian.transfer import SecondTask, TransferSettings, transfer_learners
from engine.panels.gaussian import transfer
from engine.panels.gaussian.view_state import GaussViewState
from engine.panels.network import diagnosis
from engine.panels.network.gradients import GRADIENTS
from engine.panels.network.surface import SURFACE

SCENARIO = Scenario[TransferSettings, SecondTask, GaussViewState](
    "transfer",
    Heading(
        GAUSS_SIGMOID, N_("Carrying over"), N_("Does a hidden layer learnt on one task help with the next?")
    ),
    Setup(
        TransferSettings,
        transfer_learners,
        main=("target", "second", "carry", "few"),
        presets=[Preset("unrelated", N_("An unrelated second task"), {"second": "unrelated"})],
        takes_data=False,
    ),
    Timing(200, Speed(30)),
    Layout(
        [
            [
                Panel("maps", N_("Second task"), transfer.second_maps),
                Panel("first", N_("First task"), transfer.first_maps),
                SURFACE,
                GRADIENTS,
            ],
            [Panel("error", N_("Error"), transfer.error_curves)],
            [Panel("standings", N_("Standings"), transfer.standings)],
        ],
        GaussViewState(log=True),
        main_split=0.715,
        side_split=0.6,
    ),
    Captions(
        transfer.premise,
        transfer.caption,
        transfer.verdict,
        run_findings=transfer.gain_of,
        diagnosis=diagnosis.cause,
    ),
)
