"""What carrying a hidden layer over gains."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from engine.core.numerals import show
from engine.core.text import tr
from engine.experiment.scenario import Scene
from engine.figures.kinds import Gallery, Heat, Line, Plot, Sheet, Tile, Verdict
from engine.learners.gaussian.transfer import FirstTask, SecondTask
from engine.learners.network.settings import MODEL_NAMES
from engine.panels.gaussian import rivals
from engine.panels.gaussian.panels import target_marks
from engine.panels.gaussian.view_state import GaussViewState
from engine.panels.network import maps
from engine.runs.run import Frame

TransferScene = Scene[SecondTask, GaussViewState]
FIRST_SIDE = 48


def _model(frame: Frame[SecondTask]) -> str:
    return tr(MODEL_NAMES[frame.learner.settings.model])


def gain_of(scene: TransferScene, index: int) -> dict[str, Any]:
    """How many times carrying over cuts the error. Runs come in pairs: carried over, then afresh."""
    if index % 2:
        return {}
    carried, afresh = (rivals.current_error(frame) for frame in scene.frames[index : index + 2])
    return {"gain": afresh / max(carried, 1e-100)}


def _gains(scene: TransferScene) -> list[tuple[str, float]]:
    return [
        (_model(scene.frames[index]), gain_of(scene, index)["gain"])
        for index in range(0, len(scene.frames), 2)
    ]


@lru_cache(4)
def _first_map(first: FirstTask) -> Heat:
    learner = first.learner
    return maps.output_map(learner, maps.plane_of(learner, first.state), most=FIRST_SIDE)


def _first_tiles(scene: TransferScene) -> list[Tile]:
    return [Tile(_model(frame), [_first_map(frame.learner.first)]) for frame in scene.frames[::2]]


def first_maps(scene: TransferScene) -> Gallery:
    lens = maps.lens_of(scene)
    tiles = [*_first_tiles(scene), Tile(tr("Second target"), target_marks(scene.frame, lens))]
    return Gallery(tiles, *lens.axes, maps.output_scale(scene.learner.data))


def second_maps(scene: TransferScene) -> Gallery:
    """A column for each model. Its outputs stand under what it learnt first."""
    figure = rivals.gallery(scene)
    rows = {tr("First task"): _first_tiles(scene)} if scene.view.show == "output" else {}
    rows |= {tr("carried"): list(figure.tiles[::2]), tr("afresh"): list(figure.tiles[1::2])}
    titles = [_model(frame) for frame in scene.frames[::2]]
    tiles = [
        replace(tile, title="" if row else title)
        for row, line in enumerate(rows.values())
        for tile, title in zip(line, titles, strict=True)
    ]
    scale = figure.scale and replace(figure.scale, label="")  # the drop-down names it
    return replace(figure, scale=scale, tiles=tiles, row_titles=list(rows))


def error_curves(scene: TransferScene) -> Plot:
    def style(index: int, line: Line) -> Line:
        return replace(
            line,
            colour=index // 2,
            dashed=bool(index % 2),
            name=line.name if index % 2 else _model(scene.frames[index]),
            in_legend=not index % 2,
        )

    return replace(rivals.error_curves(scene, style), note=tr("Solid: carried over. Dashed: afresh."))


def standings(scene: TransferScene) -> Sheet:
    pairs = zip(_gains(scene), scene.frames[1::2], scene.frames[::2], strict=True)
    begun = scene.frame.position.epoch > 0
    lines = [
        [model, rivals.standing(afresh), rivals.standing(carried), show(gain, 2) if begun else "–"]
        for (model, gain), afresh, carried in pairs
    ]
    return Sheet.of([tr("Test MSE"), tr("afresh"), tr("carried"), tr("gain")], lines)


def caption(scene: TransferScene) -> str:
    meaning = tr("gain = the error afresh ÷ the error carried over")
    gains = ",  ".join(f"{model} {show(gain, 2)}" for model, gain in _gains(scene))
    return f"{meaning}\n{gains}" if scene.frame.position.epoch else meaning


def verdict(scene: TransferScene) -> Verdict:
    if not scene.frame.position.epoch:
        return Verdict(tr("The first task has been learnt. Press Play to teach the second."))
    model, gain = max(_gains(scene), key=lambda pair: pair[1])
    if gain < 1.5:
        return Verdict(tr("On this seed, carrying over helps no model much."))
    return Verdict(
        tr(
            "On this seed, carrying over helps {model} most: {gain} times less error.",
            model=model,
            gain=show(gain, 2),
        ),
        "accent",
    )


def premise(scene: TransferScene) -> str:
    few = len(scene.learner.data.training)
    return tr("Each model first learnt 1,000 points. Now it sees only {few} of a new task.", few=few)
