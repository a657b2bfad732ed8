from dataclasses import replace
from typing import Any

from engine.figures import Gallery, Line, Plot, Sheet, Tile, Verdict
from engine.gaussian import rivals
from engine.gaussian.panels import target_marks
from engine.gaussian.transfer import SecondTask, TransferSettings, transfer_learners
from engine.network import maps
from engine.network.settings import MODEL_NAMES
from engine.numerals import show
from engine.pace import Speed
from engine.run import Frame
from engine.scenario import GAUSS_SIGMOID, Panel, Preset, Scenario, Scene
from engine.text import mark, tr

TransferScene = Scene[SecondTask]


def _model(frame: Frame[SecondTask]) -> str:
    return tr(MODEL_NAMES[frame.learner.settings.model])


def _gain(scene: TransferScene, index: int) -> dict[str, Any]:
    """How many times carrying over cuts the error. Runs come in pairs: carried over, then afresh."""
    if index % 2:
        return {}
    carried, afresh = (rivals.current_error(frame) for frame in scene.frames[index : index + 2])
    return {"gain": afresh / max(carried, 1e-100)}


def _gains(scene: TransferScene) -> list[tuple[str, float]]:
    return [
        (_model(scene.frames[index]), _gain(scene, index)["gain"]) for index in range(0, len(scene.frames), 2)
    ]


def _first_task(scene: TransferScene) -> Gallery:
    lens = maps.lens_of(scene.frame, scene.look)
    tiles = []
    for frame in scene.frames[::2]:
        first = frame.learner.first
        tiles.append(
            Tile(
                _model(frame),
                [maps.output_map(first.learner, maps.lens_of(frame, scene.look, first.state), most=64)],
            )
        )
    tiles.append(Tile(tr("Second target"), target_marks(scene.frame, lens)))
    return Gallery(tiles, *lens.axes, maps.output_scale(scene.learner.data))


def _curves(scene: TransferScene) -> Plot:
    def style(index: int, line: Line) -> Line:
        return replace(
            line,
            colour=index // 2,
            dashed=bool(index % 2),
            name="" if index % 2 else _model(scene.frames[index]),
        )

    return replace(rivals.error_curves(scene, style), note=tr("Solid: carried over. Dashed: afresh."))


def _standings(scene: TransferScene) -> Sheet:
    pairs = zip(_gains(scene), scene.frames[1::2], scene.frames[::2], strict=True)
    begun = scene.frame.position.epoch > 0
    lines = [
        [model, rivals.standing(afresh), rivals.standing(carried), show(gain, 2) if begun else "–"]
        for (model, gain), afresh, carried in pairs
    ]
    return Sheet.of([tr("Test MSE"), tr("afresh"), tr("carried"), tr("gain")], lines)


def _caption(scene: TransferScene) -> str:
    meaning = tr("gain = the error afresh ÷ the error carried over")
    gains = ",  ".join(f"{model} {show(gain, 2)}" for model, gain in _gains(scene))
    return f"{meaning}\n{gains}" if scene.frame.position.epoch else meaning


def _verdict(scene: TransferScene) -> Verdict:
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


SCENARIO = Scenario(
    id="transfer",
    group=GAUSS_SIGMOID,
    title=mark("Carrying over"),
    question=mark("Does a hidden layer learnt on one task help with the next?"),
    settings=TransferSettings,
    learners=transfer_learners,
    slots=[
        [Panel("maps", mark("Second task"), rivals.gallery), Panel("first", mark("First task"), _first_task)],
        [Panel("error", mark("Error"), _curves)],
        [Panel("standings", mark("Standings"), _standings)],
    ],
    verdict=_verdict,
    premise=lambda scene: tr(
        "Each model first learnt 1,000 points. Now it sees only {few} of a new task.",
        few=len(scene.learner.data.training),
    ),
    caption=_caption,
    main=("target", "second", "carry", "few"),
    epochs=200,
    speed=Speed(30),
    look={"log": True},
    takes_data=False,
    run_findings=_gain,
    presets=[Preset("unrelated", mark("An unrelated second task"), {"second": "unrelated"})],
)
