from engine.core.text import N_
from engine.experiment.scenario import REINFORCEMENT, Captions, Heading, Layout, Panel, Scenario, Timing
from engine.experiment.setup import Preset, Setup
from engine.experiment.speed import Speed
from engine.learners.grid.learner import GridLearner, grid_learners
from engine.learners.grid.settings import GridSettings
from engine.panels.by_hand import PRACTICE
from engine.panels.grid import arithmetic, board, editing, progress
from engine.panels.grid.calculation import calculation, steps
from engine.panels.grid.shown import GridViewState, phases

BY_HAND = Speed(10, by_step=True)
RUSSELL_NORVIG = {
    "map": ". . . +1; . # . -1; S . . .",
    "step_reward": -0.04,
    "discount": 1,
    "slip": 0.1,
    "exit_pays": "on-leaving",
}
SUTTON_BARTO = {"map": "-1 . . .; . . . .; . . . .; . . . -1", "discount": 1, "method": "policy-evaluation"}
CLIFF = {
    "map": [*["." * 12] * 3, f"S {'C-100 ' * 10}-1"],
    "discount": 1,
    "method": "sarsa",
    "rival": "q-learning",
}
MAZE = {
    "map": "S.#.....; ..#.##.#; .##.#...; ....#.#.; ###.#.#.; ......#.; .######.; ......# +10",
    "discount": 0.95,
    "method": "q-learning",
}

SCENARIO = Scenario[GridSettings, GridLearner, GridViewState](
    "gridworld",
    Heading(REINFORCEMENT, N_("Gridworld"), N_("How does a reward at the exit reach back to the start?")),
    Setup(
        GridSettings,
        grid_learners,
        main=("map", "method", "step_reward", "discount", "slip", "rate", "exploration", "moves"),
        presets=[
            Preset(
                "corridor",
                N_("A corridor"),
                {"map": "S . . +10", "method": "q-learning", "moves": "RRR, RLRRR"},
                speed=BY_HAND,
            ),
            Preset("russell-norvig", N_("Russell and Norvig's 4 × 3"), RUSSELL_NORVIG, speed=BY_HAND),
            Preset("sutton-barto", N_("Sutton and Barto's 4 × 4"), SUTTON_BARTO, speed=BY_HAND),
            Preset("cliff", N_("Sarsa races Q-learning on the cliff"), CLIFF, speed=Speed(100)),
            Preset("maze", N_("A maze"), MAZE, speed=Speed(30)),
            Preset("exercise", N_("An exercise from the seed"), {"map": ()}, speed=BY_HAND),
        ],
        keeps_place=lambda _settings: True,
        takes_data=False,
    ),
    Timing(500, BY_HAND, phases=phases),
    Layout(
        [
            [Panel("world", N_("World"), board.board)],
            [
                Panel("formulas", N_("Arithmetic"), arithmetic.arithmetic),
                Panel("steps", N_("Steps"), steps),
                PRACTICE,
            ],
            [
                Panel("error", N_("agent::Progress"), progress.curve),
                Panel("reference", N_("True values"), board.solution),
            ],
        ],
        GridViewState(),
        main_split=0.58,
        side_split=0.6,
        editors={"map": Panel("map", N_("Map"), editing.map_sheet)},
    ),
    Captions(progress.premise, arithmetic.caption, progress.verdict),
    calculation,
)
