"""scikit-learn's models on a learner's own rows, with the settings that tune_supervised.py found."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVC


class Rival(NamedTuple):
    make: Callable
    space: dict
    tuned: dict


RIVALS = {
    "SVC": Rival(SVC, {"C": (10, 1e5), "gamma": (0.5, 50)}, {"C": 5500, "gamma": 2.3}),
    "extra trees": Rival(
        partial(ExtraTreesRegressor, random_state=0),
        {"min_samples_leaf": [1, 2], "max_features": [1, 2]},
        {"min_samples_leaf": 1, "max_features": 2},
    ),
    "k nearest": Rival(
        KNeighborsRegressor,
        {"n_neighbors": list(range(1, 11)), "weights": ["uniform", "distance"]},
        {"n_neighbors": 4, "weights": "distance"},
    ),
}


def rival_error(name, learner, settings=None):
    """The test MSE. SVC is told that the levels are classes."""
    (x, t), (test_x, test_t) = learner.training, learner.test
    model = RIVALS[name].make(**settings or RIVALS[name].tuned)
    levels, classes = np.unique(t[:, 0], return_inverse=True)
    y = (
        levels[model.fit(x, classes).predict(test_x)]
        if name == "SVC"
        else model.fit(x, t[:, 0]).predict(test_x)
    )
    return float(np.mean((y - test_t[:, 0]) ** 2))
