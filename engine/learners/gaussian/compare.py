"""The four models on one task, each with its tuned settings."""

from engine.core.table import Table
from engine.learners.gaussian.learner import GaussLearner
from engine.learners.gaussian.settings import GaussSettings, RateFactor, TaskSettings
from engine.learners.gaussian.tuned import TUNED, model_defaults
from engine.learners.givens import Givens


class CompareSettings(TaskSettings):
    rate_factor: RateFactor = 1.0


def four_models(settings: CompareSettings, table: Table | None, givens: Givens) -> list[GaussLearner]:
    task = {key: value for key, value in settings if key != "rate_factor"}
    learners = []
    for model in reversed(TUNED):
        tuning = givens.tuned(model, model_defaults(model))
        own = GaussSettings.read({**tuning, **task, "model": model})
        learners.append(
            GaussLearner(own.model_copy(update={"rate": own.rate * settings.rate_factor}), table, givens)
        )
    return learners
