"""The speeds at which a run can be played."""

import math
from typing import NamedTuple


class Speed(NamedTuple):
    per_second: float
    by_step: bool = False  # counts steps, not epochs


FLAT_OUT = Speed(math.inf)
SPEEDS = (
    *(Speed(rate, by_step=True) for rate in (1, 2, 4, 10)),
    *(Speed(rate) for rate in (3, 10, 30, 100, 300, 1000, 3000, 10_000)),
    FLAT_OUT,
)
