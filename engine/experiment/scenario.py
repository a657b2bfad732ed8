"""A scenario is data: a question, settings, learners, and panels that turn a scene into figures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from engine.core.text import N_
from engine.experiment.calculation import Calculation
from engine.experiment.jobs import Jobs
from engine.experiment.setup import S, Setup
from engine.experiment.speed import Speed
from engine.figures.kinds import Figure, Verdict
from engine.figures.view_state import ViewState
from engine.learners.learner import Learner
from engine.runs.run import AnyLearner, Frame, Position

CURVE_IDS = "error", "accuracy"  # the views that draw pinned runs in every scenario
PRACTICE_ID = "practice"  # the one view that a hand-out never withholds
PERCEPTRON, DESCENT, HIDDEN_LAYER = N_("Perceptron"), N_("Gradient descent"), N_("Hidden layer")
GAUSS_SIGMOID, REINFORCEMENT = N_("Gauss-Sigmoid"), N_("Reinforcement learning")

AnyView = TypeVar("AnyView", bound=ViewState, covariant=True)
# A panel for any network also suits a Gaussian one.
_Drawn = TypeVar("_Drawn", bound=Learner[Any], contravariant=True)
_Viewed = TypeVar("_Viewed", bound=ViewState, contravariant=True)
L = TypeVar("L", bound=Learner[Any])
V = TypeVar("V", bound=ViewState)


@dataclass(frozen=True)
class Scene(Generic[AnyLearner, AnyView]):
    """All that a panel may draw from."""

    frames: Sequence[Frame[AnyLearner]]
    pinned: Sequence[Frame[AnyLearner]]
    view: AnyView
    answers: Mapping[str, str]
    furthest: Position
    at_limit: bool
    seed: int
    checks: bool  # practice answers, as they are typed
    jobs: Jobs
    calculation: Callable[[], Calculation]  # of a scenario that has one

    @property
    def frame(self) -> Frame[AnyLearner]:
        return self.frames[0]

    @property
    def learner(self) -> AnyLearner:
        return self.frames[0].learner


@dataclass(frozen=True)
class Panel(Generic[_Drawn, _Viewed]):
    id: str
    title: str
    draw: Callable[[Scene[_Drawn, _Viewed]], Figure]
    retitle: Callable[[_Drawn], str | None] = lambda _learner: None  # an empty title hides its tab

    def title_for(self, learner: _Drawn) -> str:
        return self.title if (title := self.retitle(learner)) is None else title


@dataclass(frozen=True)
class Clock:
    """What a scenario calls its epochs and their steps."""

    epoch: str = N_("epoch")
    epochs: str = N_("epochs")
    nth_epoch: str = N_("Epoch {n}")
    step: str = N_("step")
    steps: str = N_("steps")


@dataclass(frozen=True)
class Heading:
    group: str
    title: str
    question: str
    question_of_other_data: str = ""  # where the question names its own table


@dataclass(frozen=True)
class Timing(Generic[L, V]):
    epochs: int  # where Play and the command stop unless asked for more
    speed: Speed
    clock: Clock = field(default_factory=Clock)
    phases: Callable[[L, V], int] = lambda _learner, _view: 1  # reveals in one step


@dataclass(frozen=True)
class Layout(Generic[L, V]):
    slots: Sequence[
        Sequence[Panel[L, V]]
    ]  # the main place and the two beside it; a slot's panels are its tabs
    view: V  # as it opens
    main_split: float = 0.615  # the main place's share of the width
    side_split: float = 0.5  # the second slot's share of its column
    editors: Mapping[str, Panel[L, V]] = field(default_factory=dict)  # for the settings that are matrices

    @property
    def panels(self) -> dict[str, Panel[L, V]]:
        return {panel.id: panel for slot in (*self.slots, self.editors.values()) for panel in slot}


@dataclass(frozen=True)
class Captions(Generic[L, V]):
    """What is said of a scene, on screen and in a report."""

    premise: Callable[[Scene[L, V]], str]  # the rule or the set-up in force, under the question
    caption: Callable[[Scene[L, V]], str]  # what has just happened, in one or two lines
    verdict: Callable[[Scene[L, V]], Verdict]
    findings: Callable[[Scene[L, V]], Mapping[str, Any]] = lambda _scene: {}  # more for a report
    run_findings: Callable[[Scene[L, V], int], Mapping[str, Any]] = lambda _scene, _run: {}
    diagnosis: Callable[[Scene[L, V], int], str] | None = None  # of one run


@dataclass(frozen=True)
class Scenario(Generic[S, L, V]):
    """Its settings, learner and view state are types, so a panel of another family is a type error."""

    id: str
    heading: Heading
    setup: Setup[S, L]
    timing: Timing[L, V]
    layout: Layout[L, V]
    captions: Captions[L, V]
    calculation: Callable[[L], Calculation] | None = None  # for practice, worksheets and marks

    @property
    def is_by_hand(self) -> bool:
        """Whether its arithmetic is shown step by step, and a table's every cell is taken as typed."""
        return self.timing.speed.by_step


AnyScenario = Scenario[Any, Any, Any]
AnyScene = Scene[Any, Any]
