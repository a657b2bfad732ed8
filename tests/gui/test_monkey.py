import os

import pytest

from tests.gui.monkey import Monkey

ACTIONS, A_WINDOW = int(os.environ.get("MONKEY_ACTIONS", 600)), 500
FIRST_SEED = int(os.environ.get("MONKEY_SEED", 0))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED - (-ACTIONS // A_WINDOW)))
def test_random_actions_then_closing_in_mid_run(seed, launch):
    """The fixtures fail on any exception, Qt warning or thread left behind."""
    window = launch().window
    monkey = Monkey(window, seed)
    for _ in range(min(A_WINDOW, ACTIONS - (seed - FIRST_SEED) * A_WINDOW)):
        monkey.act()
    window.desk.player.play()
    assert window.close()
