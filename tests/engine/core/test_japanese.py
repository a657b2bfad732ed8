import re

from engine.experiment.experiment import Experiment
from engine.scenarios import SCENARIOS
from tests import catalogue

NAMES = {
    "AND",
    "OR",
    "NAND",
    "NOR",
    "XOR",
    "XNOR",
    "RBF",
    "CMAC",
    "ReLU",
    "tanh",
    "Adam",
    "AdaGrad",
    "RMSprop",
    "0",
    "k-means",
    "Sarsa(λ)",
    "+1",
    "−1",
}


def fields(text):
    return set(re.findall(r"\{\w+\}|%\(\w+\)s|%s", text))


def test_every_text_is_translated_with_the_same_blanks():
    known = catalogue.translations()
    assert known.keys() == catalogue.messages().keys(), "run `python -m tests.catalogue`"
    for text, japanese in known.items():
        text, japanese = (text[1], japanese[0]) if isinstance(text, tuple) else (text, japanese)
        assert japanese, text
        assert fields(japanese) == fields(text), text


def test_every_declared_text_is_marked():
    marked = catalogue.messages().keys() | NAMES | {""}
    for scenario in SCENARIOS.values():
        settings = Experiment.opening(scenario).settings
        texts = {
            scenario.heading.title,
            scenario.heading.question,
            *(part.title for part in (*scenario.layout.panels.values(), *scenario.setup.presets)),
        }
        for about in map(settings.about, dict(settings)):
            texts |= {
                about.label,
                about.help,
                about.empty,
                *([] if about.several else about.choices.values()),
            }
        assert texts <= marked


def test_the_command_speaks_japanese(command, monkeypatch):
    assert "6エポック（6周）で収束" in command("run", "and", "--lang", "ja")[1]
    monkeypatch.setenv("LANGUAGE", "ja_JP.UTF-8")
    assert "設定" in command("run", "and", "--set", "speed=1")[2]
