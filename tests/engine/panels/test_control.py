from engine.experiment.report import report
from engine.runs.run import Position
from tests.helpers import figure, session_of


def test_value_iteration_names_the_sweep_that_converged_however_long_it_goes_on():
    session = session_of("value-iteration")
    session.seek(Position(5000), to_goal=True)
    converged = session.position.epoch
    session.seek(Position(converged + 100))
    assert report(session)["verdict"].startswith(f"Converged in {converged} sweeps.")


def test_the_lit_tile_follows_the_step_and_a_race_names_whose_it_is():
    session = session_of("puddle-world", 3, 4, model="table", rival="cmac")
    tiles, frame = figure(session, "centres"), session.scene().frame
    assert tiles.marks[-1].points[0].tolist() == frame.learner.log(frame.origin, 3)[3, :2].tolist()
    assert tiles.note.startswith("Look-up table only.")
