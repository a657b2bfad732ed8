"""The guided lessons, which are data in assets/guides."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from engine.core.text import ASSETS
from engine.experiment.scenario import AnyScenario
from engine.figures.change import Change


@dataclass(frozen=True)
class Step:
    predict: str
    action: str
    saw: str
    expect: Mapping[str, Any]  # what the tests check after Play: a path in the report, and its value or range
    preset: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    seed: int | None = None
    view: Mapping[str, Any] = field(default_factory=dict)
    views: Sequence[str] = ()

    def change(self, scenario: AnyScenario) -> Change:
        base = scenario.setup.preset(self.preset).change if self.preset else Change(seed=0)
        seed = base.seed if self.seed is None else self.seed
        return replace(
            base,
            seed=seed,
            afresh={**(base.afresh or {}), **self.settings},
            view=lambda view: view.updated(self.view),
        )


def guide_for(scenario_id: str) -> list[Step]:
    return [
        Step(**step)
        for step in tomllib.loads((ASSETS / "guides" / f"{scenario_id}.toml").read_text("utf-8"))["step"]
    ]
