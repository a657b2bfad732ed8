"""The one search that tunes every rival: random trials, then mutations of the best, then a play-off."""

from itertools import islice

import numpy as np

FIRST_SEED = 1000  # published figures use seeds below this


def _drawn(random, options, near=None):
    """A list offers choices; a pair is a range, searched on a log scale."""
    if isinstance(options, list):
        return near if near is not None and random.random() < 0.75 else options[random.integers(len(options))]
    low, high = np.log(options)
    value = random.uniform(low, high) if near is None else np.log(near) + random.normal(0, (high - low) / 10)
    return float(f"{np.exp(np.clip(value, low, high)):.2g}")


def _flat(trial):
    return {key: value for key, value in trial.items() if key != "size"} | trial.get("size", {})


def _polished(random, space, parent):
    """About three of its settings change."""
    changing = (key for key in space if random.random() < 3 / len(space))
    return parent | {
        key: _drawn(random, space[key], None if isinstance(space[key], list) else parent[key])
        for key in changing
    }


def search(space, score, trials, finalists=8, play_off_seeds=4, admits=lambda _settings: True, start=None):
    """Of the settings that it `admits`, those with the lowest `score(settings, seed)`, and that score.

    With a `start`, the trials are all small changes to that, and then to the best so far.
    """
    random, tried = np.random.default_rng(0), []
    for number in range(trials):
        if start:
            trial = start
            while any(trial == earlier for _score, earlier in tried):
                trial = _polished(random, space, tried[random.integers(min(3, len(tried)))][1])
        else:
            parent = tried[random.integers(min(6, len(tried)))][1] if number >= 0.4 * trials else {}
            trial = {key: _drawn(random, options, parent.get(key)) for key, options in space.items()}
        found = score(_flat(trial), FIRST_SEED)
        if start and sum(earlier < found for earlier, _trial in tried) < 3 and not admits(_flat(trial)):
            found += 1  # so that it has no offspring
        tried.append((found, trial))
        tried.sort(key=lambda entry: entry[0])
    seeds = range(FIRST_SEED + 1, FIRST_SEED + 1 + play_off_seeds)
    final = [
        (float(np.mean([score(trial, seed) for seed in seeds])), trial)
        for trial in islice(filter(admits, (_flat(trial) for _score, trial in tried)), finalists)
    ]
    return min(final, key=lambda entry: entry[0])[::-1]
