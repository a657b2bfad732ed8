"""The verdict on one Gaussian network."""

from engine.figures import Verdict
from engine.gaussian.panels import GaussScene
from engine.network import words
from engine.network.settings import has_hidden_layers
from engine.text import tr


def verdict(scene: GaussScene) -> Verdict:
    frame, learner = scene.frame, scene.learner
    if learner.settings.fit == "descent" or not frame.position.epoch:
        return words.verdict(scene)
    if learner.solved(frame.state, frame.metrics):
        return Verdict(
            tr("Solved in one least-squares step. Drag a Gaussian and it is solved again."), "good"
        )
    if learner.standard.overfitted(frame.metrics):
        return Verdict(tr("It has overfitted: the test rows do much worse. Try fewer Gaussians."), "bad")
    if has_hidden_layers(learner.settings):
        return Verdict(
            tr("Least squares leaves the hidden layers untrained, and fits poorly. Try descent."), "bad"
        )
    return Verdict(
        tr("Even the best weights fit poorly with these Gaussians. Move, widen or add one."), "bad"
    )
