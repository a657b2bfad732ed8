from engine.change import Change
from engine.experiment import Experiment
from engine.run import Position
from engine.scenarios import SCENARIOS
from engine.session import Session


def experiment_of(name, table=None, seed=0, **settings):
    scenario = SCENARIOS[name]
    if table is None and not settings and not seed:
        return Experiment.opening(scenario)
    return Experiment(scenario, scenario.resolve(settings, table), table, seed).checked()


def session_of(name, *position, **given):
    session = Session(experiment_of(name, **given), scrubbed=True)
    session.seek(Position(*position))
    return session


def apply(session, change: Change):
    experiment, position = session.experiment.changed(change, session.position)
    session.load(experiment)
    session.look.update(change.look)
    session.seek(position)


def figure(session, panel):
    return session.experiment.scenario.panels[panel].draw(session.scene())


def cells(sheet):
    return [[sheet.cell(row, column) for column in range(len(sheet.headings))] for row in range(sheet.length)]


def frame_of(name, *position, **given):
    return session_of(name, *position, **given).scene().frame
