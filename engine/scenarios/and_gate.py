from dataclasses import replace

from engine.perceptron.family import BASE
from engine.text import mark

SCENARIO = replace(
    BASE,
    id="and",
    title="AND",
    question=mark("AND: can one line separate these four points?"),
    question_of_other_data=mark("Can one line separate these points?"),
    defaults={"gate": "and"},
)
