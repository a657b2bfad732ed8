"""Where the Gaussians start, in the network's units."""

import math
import warnings

import numpy as np

from engine.core.arrays import Floats
from engine.core.settings import Misfit
from engine.core.text import InputError, tr
from engine.learners.gaussian.settings import MAX_GAUSSIANS, GaussSettings
from engine.learners.network.dataset import Dataset
from engine.learners.network.models import lattice

ROWS_CLUSTERED = 5000


def _on_grid(settings: GaussSettings, data: Dataset) -> bool:
    return settings.placement == "grid" or (settings.placement == "auto" and data.inputs <= 2)


def gaussian_count(settings: GaussSettings, data: Dataset, usual: int) -> int:
    """Also checks that typed centres and widths fit the data."""
    for key, rows in (("centres", settings.centres), ("widths", settings.widths)):
        if any(len(row) != data.inputs for row in rows):
            raise Misfit(
                tr(
                    "Each entry of {key} needs {count} numbers, one for each input.",
                    key=key,
                    count=data.inputs,
                ),
                key,
            )
    count = settings.gaussians or (usual if data.inputs > 1 else 2 * math.isqrt(usual))
    if settings.centres:
        count = len(settings.centres)
    elif _on_grid(settings, data):
        count = max(min(2, count), round(count ** (1 / data.inputs))) ** data.inputs
    else:
        count = min(count, len(data.training), ROWS_CLUSTERED)
    if count > MAX_GAUSSIANS:
        raise InputError(
            tr("A grid over {inputs} inputs needs too many Gaussians. Use k-means.", inputs=data.inputs)
        )
    if len(settings.widths) not in (0, 1, count):
        raise Misfit(
            tr("widths needs one entry, or one for each of the {count} Gaussians.", count=count), "widths"
        )
    return count


def _spacing(centres: Floats, x: Floats) -> float:
    """Of scattered centres: wide enough that they reach each other and the rows."""
    from scipy.spatial import KDTree

    tree = KDTree(centres)
    apart = tree.query(centres, 2)[0][:, 1].mean() if len(centres) > 1 else 0
    return float(max(apart, 1.5 * np.sqrt(np.mean(tree.query(x)[0] ** 2)))) or 1.0


def placed(settings: GaussSettings, data: Dataset, x: Floats, count: int, seed: int) -> tuple[Floats, Floats]:
    """Centres and widths, given the training inputs."""
    spacing: Floats | float
    if _on_grid(settings, data) and not settings.centres:
        low, high = x.min(axis=0), x.max(axis=0)
        if data.table.canvas:
            low, high = np.array(data.table.canvas).reshape(2, 2)[: data.inputs].T
        centres, spacing = lattice(low, high, round(count ** (1 / data.inputs)))
    else:
        x = np.random.default_rng([seed, 3]).permutation(x)[:ROWS_CLUSTERED]
        centres = (
            data.x_scaling.inward(np.array(settings.centres))
            if settings.centres
            else np.resize(x, (count, data.inputs))
        )
        if not settings.centres and settings.placement != "samples":
            from scipy.cluster.vq import kmeans2

            with warnings.catch_warnings(action="ignore"):  # an empty cluster just keeps its sample
                centres = kmeans2(x, centres, minit="matrix")[0]
        spacing = 1.0 if settings.widths else _spacing(centres, x)
    if settings.widths:
        return centres, np.array(settings.widths) / data.x_scaling.size
    return centres, np.asarray(settings.width * spacing)
