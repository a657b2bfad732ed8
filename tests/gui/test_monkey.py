import os

import pytest

from engine.experiment.report import table_rows
from engine.files import experiment_file, lesson_file
from tests.gui.monkey import Monkey

ACTIONS, A_WINDOW = int(os.environ.get("MONKEY_ACTIONS", 600)), 500
FIRST_SEED = int(os.environ.get("MONKEY_SEED", 0))


def made_by_hand(experiment):
    table, edits = (
        experiment.table and table_rows(experiment.table),
        [(e.epoch, dict(e.weights)) for e in experiment.edits],
    )
    own = (
        experiment.seed,
        dict(experiment.answers),
        experiment.student,
        experiment.terms,
        len(experiment.pins),
    )
    return experiment.scenario.id, experiment.settings.as_json(), table, edits, *own


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED - (-ACTIONS // A_WINDOW)))
def test_random_actions_then_closing_in_mid_run(seed, launch):
    """The fixtures fail on any exception, Qt warning or thread left behind."""
    window = launch().window
    monkey = Monkey(window, seed)
    for _ in range(min(A_WINDOW, ACTIONS - (seed - FIRST_SEED) * A_WINDOW)):
        monkey.act()
    own = window.desk.lecture.own
    window.desk.player.play()
    if seed % 2:
        assert window.close()
    else:  # a crash, once the disk has caught up
        window.memory.written().result()
    files = list(window.memory.folder.glob("*.epochlab"))
    lessons = [lesson_file.load(path) for path in files if lesson_file.is_lesson(path)]
    kept = [
        made_by_hand(experiment_file.load(path).experiment)
        for path in files
        if not lesson_file.is_lesson(path)
    ]
    for document in (document for player in window.desk.players.values() for document in player.documents):
        if document.edited and not document.state.experiment.is_opening:
            assert made_by_hand(document.state.experiment) in kept
    if own:
        assert [step.text for step in own] in [[step.text for step in lesson] for lesson in lessons]
