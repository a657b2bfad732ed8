from dataclasses import replace

from engine.perceptron.family import BASE
from engine.text import mark

SCENARIO = replace(
    BASE,
    id="xor",
    title="XOR",
    question=mark("XOR: what happens when no line can?"),
    question_of_other_data=mark("Can one line separate these points?"),
    defaults={"gate": "xor"},
    look={"space_x": 0, "space_y": 2},  # the one view in which the loop's four states are apart
)
