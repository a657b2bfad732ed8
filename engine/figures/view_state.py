"""How a scenario is being looked at. It is never part of a result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self, TypeVar

from pydantic import ConfigDict, TypeAdapter

from engine.core.text import tr
from engine.figures.change import Change
from engine.figures.kinds import Choice, Control, Plot, Toggle, Value

_View = TypeVar("_View", bound="ViewState")
Pair = tuple[int, int]  # two dimensions to plot, across and up


@dataclass(frozen=True)
class ViewState:
    """Each family adds its own fields. Controls ask for an update, so that two quick ones both count."""

    __pydantic_config__ = ConfigDict(allow_inf_nan=False)

    log: bool = False
    hide: bool = False  # the answers, until the class has called them out
    sliced: bool = False  # many inputs are otherwise projected

    def lasting(self) -> dict[str, Any]:
        """What a file keeps."""
        return {part.name: getattr(self, part.name) for part in fields(self) if part.compare}

    def asking(self, update: Callable[[Self], Self]) -> Change:
        return Change(view=update)

    def updated(self, given: Mapping[str, Any]) -> Self:
        """From a file's text. Raises ValueError or TypeError if that does not fit."""
        return TypeAdapter(type(self)).validate_python(asdict(replace(self, **given)))

    def choice(
        self: _View,
        label: str,
        options: Mapping[Value, str],
        value: Value | None,
        update: Callable[[_View, Value], _View],
        default: Value | None = None,
    ) -> Choice[Value]:
        """Its value is valid even if the options have changed under it."""
        valid = next(one for one in (value, default, *options) if one is not None and one in options)
        return Choice(label, options, valid, lambda chosen: self.asking(lambda view: update(view, chosen)))

    def toggle(self, label: str, value: bool, update: Callable[[Self, bool], Self]) -> Toggle:
        return Toggle(label, value, lambda on: self.asking(lambda view: update(view, on)))

    def log_toggle(self) -> Toggle:
        return self.toggle(tr("Log scale"), self.log, lambda view, on: replace(view, log=on))

    def hide_toggle(self) -> Toggle:
        return self.toggle(tr("Hide answers"), self.hide, lambda view, on: replace(view, hide=on))

    def slice_or(self, sliced: Callable[[], Plot], projected: Callable[[], Plot]) -> Plot:
        """A slice may show every point in another class's region, so it must be asked for."""
        plot = sliced() if self.sliced else projected()
        toggle = self.toggle(tr("Slice"), self.sliced, lambda view, on: replace(view, sliced=on))
        return replace(plot, controls=[*plot.controls, toggle])

    def two_of(
        self, names: Sequence[str], pair: Pair | None, update: Callable[[Self, Pair], Self], first: int = 0
    ) -> tuple[int, int, list[Control]]:
        """Which two of several dimensions to plot, and the controls that choose them."""
        options, (x, y) = dict(enumerate(names)), pair or (first, first + 1)
        across = self.choice(tr("Horizontal axis"), options, x, lambda view, x: update(view, (x, y)), first)
        others = {index: name for index, name in options.items() if index != across.value}
        up = self.choice(tr("Vertical axis"), others, y, lambda view, y: update(view, (x, y)), first + 1)
        return across.value, up.value, [across, up] if len(names) > 2 else []
