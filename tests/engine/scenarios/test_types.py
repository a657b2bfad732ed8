from mypy import api

from tests.helpers import ROOT

WRONG = """
from dataclasses import replace
from engine.experiment.scenario import Panel
from engine.panels.network.panels import LOSS
from engine.panels.perceptron import plots
from engine.panels.perceptron.shown import PerceptronScene
from engine.scenarios.playground import SCENARIO

replace(SCENARIO.layout, slots=[[LOSS]])
replace(SCENARIO.layout, slots=[[Panel("errors", "Errors", plots.errors)]])  # wrong

def draw(scene: PerceptronScene) -> None:
    scene.frame.state.values
    scene.frame.state.no_such_thing  # wrong
    scene.view.drive  # wrong
    scene.view.toggle("Hide", scene.view.hide, lambda view, on: replace(view, hide=on))
    scene.view.toggle("Hide", scene.view.hide, lambda view, on: replace(view, hidden=on))  # wrong
"""


def test_a_panel_of_another_family_or_a_misspelt_field_is_a_type_error(monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)
    (tmp_path / "wrong.py").write_text(WRONG)
    found = {
        line.split(".py:")[1].split(":")[0]
        for line in api.run([str(tmp_path / "wrong.py")])[0].splitlines()
        if "error:" in line
    }
    assert found == {str(number) for number, line in enumerate(WRONG.splitlines(), 1) if "# wrong" in line}
