"""Formats 1 and 2 as format 3. Format 2 only added `other_answers`, so the two are alike here."""

import json
from collections.abc import Mapping
from typing import Any

from engine.core.settings import Settings
from engine.core.table import Table
from engine.core.text import ASSETS
from engine.experiment.scenario import AnyScenario


def as_they_were(settings: dict[str, Any], scenario: AnyScenario) -> dict[str, Any]:
    """A file from before a setting existed keeps its numbers."""
    if "anneal" not in scenario.setup.setting_keys:
        return settings
    settings = {key: 0 for key in ("anneal", "pull") if key in scenario.setup.setting_keys} | settings
    if "epsilon_hat" in settings:
        return settings
    was_softmax = (settings.get("loss"), settings.get("output")) == ("cross-entropy", "sigmoid")
    output = {"output": "auto"} if was_softmax and settings.get("targets", 1) != 1 else {}
    return settings | {"epsilon_hat": settings.get("optimiser") == "adam"} | output


def _chosen(scenario: AnyScenario, settings: Settings, table: Table | None) -> list[str]:
    """They did not record choices. A value that is no default was one, and the agent may have been."""
    usual = scenario.setup.usual(settings, table)
    return [key for key, value in settings if value != usual[key] or key == "agent"]


def upgraded(contents: Mapping[str, Any], scenario: AnyScenario, table: Table | None) -> dict[str, Any]:
    """The keys that are new or different. With no `runs`, the file is replayed for its history."""
    settings = dict(contents["settings"])
    if "features" in settings and table and len(table.names) == 1 + scenario.setup.resolve(settings).targets:
        settings["features"] = ["x1", "x2"]  # with one input, the others had no effect
    if "validation_share" in scenario.setup.setting_keys:
        settings["validation_share"] = 0  # every training row was trained on
    edited = [key for edit in contents.get("edits", ()) for key in edit.get("settings", ())]
    tuning = json.loads((ASSETS / "tuned" / "before-format-3.json").read_text("utf-8"))
    hid_answers = contents["position"].get("hidden") and "gate" in settings
    return {
        "settings": settings,
        "chosen": [*_chosen(scenario, scenario.setup.resolve(settings), table), *edited],
        "tuned": tuning.get(scenario.id, {}),
        "view": {"hide": True} if hid_answers else {},
    }
