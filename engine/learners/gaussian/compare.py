"""The four models on one task, each with its tuned settings."""

from engine.core.table import Table
from engine.learners.gaussian.learner import GaussLearner
from engine.learners.gaussian.settings import GaussSettings, RateFactor, TaskSettings
from engine.learners.gaussian.tuned import TUNED, model_defaults


class CompareSettings(TaskSettings):
    rate_factor: RateFactor = 1.0


def four_models(settings: CompareSettings, table: Table | None, seed: int) -> list[GaussLearner]:
    task = {key: value for key, value in settings if key != "rate_factor"}
    own = (
        {**model_defaults(model), "model": model, "rate": TUNED[model]["rate"] * settings.rate_factor}
        for model in reversed(TUNED)
    )
    return [GaussLearner(GaussSettings.read(task | each), table, seed) for each in own]
