"""What ten times the work costs, and what a second core gains."""

from functools import partial

from engine.sweeps.sweep import Sweep
from tests.benchmarks.timing import best_seconds, command, header, row
from tests.helpers import experiment_of

SWEEPS = {
    "perceptron": (500, {"gate": "exercise"}),
    "xor-backprop": (500, {}),
    "playground": (100, {}),
    "gauss-sigmoid": (20, {}),
    "hill-car": (4, {}),
    "value-iteration": (100, {}),
}


def sweep_seconds(experiment, seeds, cores):
    return best_seconds(lambda: list(Sweep(experiment, seeds).run(cores)), 2)


def main():
    header("Ten times the", "Times the time")
    for what, words, small in [
        ("rows", "run playground --epochs 200 --set points={}", 5000),
        ("Gaussians", "run gauss-sigmoid --epochs 40 --set gaussians={}", 160),
        ("epochs", "run playground --epochs {}", 10_000),
    ]:
        less, more = (
            best_seconds(partial(command, *words.format(size).split()), 2) for size in (small, 10 * small)
        )
        row(what, f"{more / less:.1f}")
    print()
    header("Sweep", "Seconds on two cores", "× one core")
    for name, (seeds, settings) in SWEEPS.items():
        experiment = experiment_of(name, **settings)
        list(Sweep(experiment, 1).run())
        one, two = (sweep_seconds(experiment, seeds, cores) for cores in (1, 2))
        row(f"{name}, {seeds} seeds", f"{two:.2f}", f"{one / two:.2f}")
