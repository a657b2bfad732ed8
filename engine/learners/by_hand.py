"""What every exercise on paper has: its length, and the digits of its answers."""

from typing import Annotated

from pydantic import Field

from engine.core.settings import WHOLE_OR_AUTO, About, Settings
from engine.core.text import N_

MOST_DECIMALS = 12


class HandSettings(Settings):
    decimals: Annotated[
        int | None,
        Field(ge=0, le=MOST_DECIMALS),
        WHOLE_OR_AUTO,
        About(
            N_("Decimal places"),
            N_("An answer is right to this many places; auto is exact where that is short, and otherwise 4."),
        ),
    ] = None
    epochs_asked: Annotated[
        int | None,
        Field(ge=1, le=2000),
        WHOLE_OR_AUTO,
        About(N_("Epochs to work"), N_("How many epochs, sweeps or episodes the exercise asks for.")),
    ] = None

    @property
    def places(self) -> int:
        """Where an exact answer would be too long."""
        return 4 if self.decimals is None else self.decimals
