"""The playground's defaults on a user's table, beside scikit-learn's linear model and MLP."""

import warnings

import numpy as np
from sklearn import datasets, linear_model, neural_network
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from engine.core.table import Table
from engine.experiment.experiment import Experiment
from engine.experiment.session import Session
from engine.figures.change import Change
from engine.runs.run import Position
from engine.scenarios import SCENARIOS
from tests.benchmarks.timing import header, row

SEEDS = range(100, 120)  # the defaults were chosen on 0 to 9
TABLES = {
    "iris": lambda: datasets.load_iris(return_X_y=True),
    "wine": lambda: datasets.load_wine(return_X_y=True),
    "breast cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
    "digits": lambda: datasets.load_digits(return_X_y=True),
    "diabetes": lambda: datasets.load_diabetes(return_X_y=True),
    "noisy classes, made up": lambda: datasets.make_classification(
        768, 8, n_informative=4, weights=[0.65], flip_y=0.25, n_clusters_per_class=1, random_state=0
    ),
    "Friedman 1, made up": lambda: datasets.make_friedman1(500, noise=1, random_state=0),
}


def ours(x, t, seed):
    """The test rows' accuracy or share of the variance explained, and the split."""
    playground = SCENARIOS["playground"]
    change = Change(table=Table.of(np.column_stack([x, t])), seed=seed)
    session = Session(Experiment.opening(playground).changed(change, Position())[0])
    session.seek(Position(playground.timing.epochs), to_goal=True)
    frame = session.scene().frame
    data = frame.learner.data
    return frame.metrics["test_accuracy"] if data.classes else 1 - frame.metrics["test_mse"] / t[
        data.test
    ].var(), data


def theirs(x, t, data, seed):
    """They train on the validation rows too."""
    seen, classes = np.sort(np.r_[data.training, data.validation]), data.classes
    t = t if classes else (t - t[seen].mean()) / t[seen].std()
    models = (
        linear_model.LogisticRegression(max_iter=1000) if classes else linear_model.RidgeCV(),
        (neural_network.MLPClassifier if classes else neural_network.MLPRegressor)(random_state=seed),
    )
    with warnings.catch_warnings(action="ignore"):
        fitted = [make_pipeline(StandardScaler(), model).fit(x[seen], t[seen]) for model in models]
    return [model.score(x[data.test], t[data.test]) for model in fitted]


def main():
    header("Table", "EpochLab", "Linear", "MLP", "Against the better")
    for name, load in TABLES.items():
        (x, t), scores = load(), []
        for seed in SEEDS:
            score, data = ours(x, t, seed)
            scores.append([score, *theirs(x, t, data, seed)])
        mine, *rivals = means = 100 * np.mean(scores, axis=0)
        row(name, *(f"{mean:.1f}" for mean in means), f"{mine - max(rivals):+.1f}")
