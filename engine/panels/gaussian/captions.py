"""The verdict on one Gaussian network."""

from engine.core.text import tr
from engine.figures.kinds import Verdict
from engine.learners.network.settings import has_hidden_layers
from engine.panels.gaussian.view_state import GaussScene
from engine.panels.network import captions


def verdict(scene: GaussScene) -> Verdict:
    frame, learner = scene.frame, scene.learner
    if learner.settings.fit == "descent" or not frame.position.epoch:
        return captions.verdict(scene)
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
