"""A multi-layer perceptron on a table."""

from collections.abc import Callable

from engine.core.table import Table
from engine.learners.givens import Givens
from engine.learners.network.dataset import Dataset
from engine.learners.network.learner import NetLearner
from engine.learners.network.models import build
from engine.learners.network.net import Layer, Net
from engine.learners.network.settings import NetSettings


def data_and_net(
    settings: NetSettings,
    table: Table,
    givens: Givens,
    features: tuple[str, ...] = ("x1", "x2"),
    validation_share: float = 0,
) -> tuple[Dataset, Net]:
    cross_entropy = settings.loss == "cross-entropy"
    data = Dataset(
        table,
        settings,
        givens,
        output=settings.output,
        cross_entropy=cross_entropy,
        features=features,
        validation_share=validation_share,
    )
    output = Layer(data.outputs, data.output, learn_bias=settings.learn_bias)
    net = build(
        "mlp", len(data.feature_names), output, hidden=settings.hidden, activation=settings.activation
    )
    return data, net


def plain_net(
    settings: NetSettings,
    table: Table,
    givens: Givens,
    features: tuple[str, ...] = ("x1", "x2"),
    validation_share: float = 0,
) -> NetLearner:
    data, net = data_and_net(settings, table, givens, features, validation_share)
    return NetLearner(settings, data, net, givens.seed)


def on_table(default: Table) -> Callable[[NetSettings, Table | None, Givens], list[NetLearner]]:
    return lambda settings, table, givens: [plain_net(settings, default if table is None else table, givens)]
