"""One update of the table, written out."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape

from engine.core.arrays import Floats, Ints
from engine.core.numerals import bracketed, show, show_to
from engine.core.text import tr
from engine.figures.kinds import Prose
from engine.figures.typeset import Equation, chained, stages, typeset, unbroken
from engine.learners.grid.learner import GridLearner
from engine.learners.grid.rules import ACTIONS, GREEDY, SIDEWAYS, action_value, later_value, td_target
from engine.learners.grid.settings import GridSettings, learns_by_episodes
from engine.panels.grid.shown import ARROWS, GridScene, Update, update_of
from engine.runs.run import Frame

SHORT_TERM = 20  # characters, which fit on any line


def _joined(terms: Iterable[str]) -> str:
    return ", ".join(terms)


def rules(settings: GridSettings) -> list[Equation]:
    if learns_by_episodes(settings):
        later = "Q(s′, a′)" if settings.method == "sarsa" else "max Q(s′, ·)"
        said = {tr("td::target"): f"r + γ × {later}", "Q(s, a)": f"Q + α × ({tr('td::target')} − Q)"}
    else:
        worth = "Σ p × (r + γ × V(s′))" if settings.slip else "r + γ × V(s′)"
        said = {
            "Q(s, a)": worth,
            "V(s)": "max Q(s, a)" if settings.method == "value-iteration" else "Σ Q(s, a) / 4",
        }
    return [Equation(typeset(left), chained(typeset(right).split(" + ", 1))) for left, right in said.items()]


def _backup(
    learner: GridLearner,
    update: Update,
    old: Floats,
    number: Callable[[float], str],
    result: Callable[[float], str],
) -> list[Equation]:
    model, cell, lines = learner.grid.model, update.cell, []

    def worth(direction: int) -> str:
        later = bracketed(number(old[model.leads[cell, direction]]))
        return f"{number(model.rewards[cell, direction])} + {number(model.discount)} × {later}"

    for action in range(ACTIONS):
        terms = (
            f"{number(chance)} × ({worth(way)})"
            for way in (action, *SIDEWAYS[action])
            if (chance := learner.grid.chances[action, way])
        )
        right = chained(list(terms)) if model.slip else unbroken(worth(action))
        lines.append(
            Equation(typeset(f"Q({ARROWS[action]})"), right, result(action_value(model, old, cell, action)))
        )
    found = [line.result for line in lines]
    right = (
        f"max({_joined(found)})"
        if learner.settings.method == "value-iteration"
        else f"({chained(list(map(bracketed, found)))}) / 4"
    )
    return [*lines, Equation(typeset("V") + learner.grid.name(cell), right, result(update.after[cell]))]


def _td(
    learner: GridLearner,
    update: Update,
    move: Ints,
    number: Callable[[float], str],
    result: Callable[[float], str],
) -> list[Equation]:
    model, q, (cell, action, went, following) = learner.grid.model, learner.q(update.before), move.tolist()
    there = model.leads[cell, went]
    later = bracketed(number(later_value(q, there, following)))
    if following == GREEDY and not model.is_exit[there]:
        later = f"max({_joined(map(number, q[there]))})"
        later = unbroken(later) if len(later) <= SHORT_TERM else later
    target, old = result(td_target(model, q, cell, went, following)), number(q[cell, action])
    moved = chained([old, f"{number(learner.settings.rate)} × ({target} − {bracketed(old)})"])
    return [
        Equation(
            escape(tr("td::target")),
            f"{number(model.rewards[cell, went])} + {number(model.discount)} × {later}",
            target,
        ),
        Equation(
            typeset(f"Q({learner.grid.name(cell)}, {ARROWS[action]})"),
            moved,
            result(learner.q(update.after)[cell, action]),
        ),
    ]


@lru_cache(2)  # the caption asks too
def _written(frame: Frame[GridLearner]) -> tuple[str, list[Equation]] | None:
    learner, grid, update = frame.learner, frame.learner.grid, update_of(frame)
    if update is None:
        return None

    def number(value: float) -> str:
        return show_to(float(value), learner.settings.places) if abs(value) >= 1e-3 else show(value, 2)

    result = (lambda _value: "?") if frame.position.unrevealed else number
    if update.moves is None:
        old = update.before if learner.settings.in_place else frame.origin
        return tr("Cell {cell}", cell=grid.name(update.cell)), _backup(learner, update, old, number, result)
    cell, action, went, following = update.moves[-1].tolist()
    there = grid.model.leads[cell, went]
    title = tr(
        "From {cell} {move} to {there}", cell=grid.name(cell), move=ARROWS[action], there=grid.name(there)
    )
    title += tr(", slipping {way}", way=ARROWS[went]) if went != action else ""
    title += tr(", over the cliff") if grid.is_cliff[grid.entered[cell, went]] else ""
    title += (
        tr(", then {move}", move=ARROWS[following])
        if following != GREEDY and not grid.model.is_exit[there]
        else ""
    )
    return title, _td(learner, update, update.moves[-1], number, result)


def arithmetic(scene: GridScene) -> Prose:
    parts = []
    for frame in reversed(scene.frames):
        title, lines = _written(frame) or (tr("Press → for the first update."), [])
        title = f"{frame.learner.label}: {title}" if len(scene.frames) > 1 else title
        parts.append((title, rules(frame.learner.settings), lines))
    return Prose(stages(parts), controls=[scene.view.hide_toggle()])


def caption(scene: GridScene) -> str:
    if (found := _written(scene.frame)) is None:
        return tr("Every value starts at 0.")
    return f"{found[0]}\n{found[1][-1].plain}"
