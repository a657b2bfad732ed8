"""What can be shown, as plain data. The worker thread builds figures and a view draws one.

A figure's callbacks run on other threads, so they may read only what never changes.
Colours are roles that the theme resolves: ink, muted, faint, paper, accent, good, bad,
low and high (the ends of the scale), chalk (over a dark map in any theme), or a number for a series.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from typing import Any, Generic, Literal, Self, TypeVar

from engine.core.arrays import Floats
from engine.core.geometry import Box
from engine.figures.change import Change

Value = TypeVar("Value")
Colour = str | int
Field = Callable[[Floats], Floats]  # a value for each point of the plane
Part = tuple[int, int, int]  # of a network: layer, unit and input, of which 0 is the bias
WHOLE_UNIT = -1  # as a part's input; the layer of the network's own inputs is −1 too
Shape = Literal["circle", "square", "triangle", "diamond", "cross", "star"]
SHAPES: tuple[Shape, ...] = ("circle", "square", "triangle", "diamond", "cross", "star")


@dataclass(frozen=True)
class Scale:
    """Colour as a quantity, between fixed levels."""

    low: float
    high: float
    label: str = ""
    diverging: bool = True


@dataclass(frozen=True, eq=False)
class Heat:
    values: Floats  # [row, column], with row 0 at the bottom
    box: Box
    scale: Scale | None  # without one, the values are series numbers
    smooth: bool = True
    source: Field | None = None  # of the values, so that a view can sample it finer, on any thread
    finest: int | None = None  # samples a side, where each is dear


@dataclass(frozen=True, eq=False)
class Line:
    points: Floats
    colour: Colour = "ink"
    width: float = 2.0
    dashed: bool = False
    name: str = ""
    opacity: float = 1.0
    pairs: bool = False  # separate segments, from each even point to the next
    level: float | None = None  # if it is a contour of the map before it
    in_legend: bool = True  # otherwise only the pointer gives its name


@dataclass(frozen=True, eq=False)
class Area:
    corners: Floats
    colour: Colour
    opacity: float = 0.2
    name: str = ""


@dataclass(frozen=True, eq=False)
class Points:
    points: Floats
    colour: Colour = "ink"
    shape: Shape = "circle"
    size: float = 8.0
    hollow: bool = False
    name: str = ""
    shades: tuple[Floats, Scale] | None = None  # a value for each point, in place of `colour`


@dataclass(frozen=True, eq=False)
class Ellipses:
    centres: Floats
    radii: Floats
    shades: tuple[Floats, Scale] | None = None


@dataclass(frozen=True, eq=False)
class Arrows:
    tails: Floats
    heads: Floats
    colour: Colour = "ink"
    width: float = 1.5


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: str
    colour: Colour = "ink"
    clearance: float = 16  # pixels between its point and its text


@dataclass(frozen=True, eq=False)
class Texts:
    """Each centred on its point, as large as its room allows. Too small to read, they wait for a zoom."""

    points: Floats
    texts: Sequence[str]
    room: tuple[float, float]
    colour: Colour = "ink"


Mark = Heat | Line | Area | Points | Ellipses | Arrows | Label | Texts


@dataclass(frozen=True)
class Choice(Generic[Value]):
    """A drop-down above a view."""

    label: str
    options: Mapping[Value, str]
    value: Value
    choose: Callable[[Value], Change] = field(compare=False)


@dataclass(frozen=True)
class Toggle:
    label: str
    value: bool
    choose: Callable[[bool], Change] = field(compare=False)


@dataclass(frozen=True)
class Button:
    label: str
    press: Callable[[int], Change] = field(compare=False)  # given the selected row of a sheet, or −1
    icon: str = ""


Control = Choice[Any] | Toggle | Button


@dataclass(frozen=True, eq=False, kw_only=True)
class Figure:
    controls: Sequence[Control] = ()
    note: str = ""  # a line under the view


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    whole: bool = field(default=False, kw_only=True)  # it counts cells, so its ticks are whole numbers
    log: bool = False  # the marks and the ends are base-10 logarithms


@dataclass(frozen=True, eq=False)
class Handles:
    """Points that can be dragged, and removed by a right click."""

    points: Floats
    move: Callable[[int, float, float], Change]
    remove: Callable[[int], Change] | None = None


@dataclass(frozen=True, eq=False)
class Film:
    """Marks that play over a plot, such as a car driving its episode."""

    length: int
    marks_at: Callable[[int], Sequence[Mark]]
    seconds_a_frame: float
    identity: object  # an equal one is the same film, and is not played again


@dataclass(frozen=True, eq=False)
class Steering:
    """Takes over the arrow keys: on a clock, `steer` is told which way they point."""

    steer: Callable[[int, int], Change] | None  # with none the keys do nothing, not even step the run
    seconds: float | None  # with none there is no clock: each press is told once


@dataclass(frozen=True, eq=False)
class Plot(Figure):
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    equal: bool = False
    scale: Scale | None = None  # shown as a colour bar
    handles: Sequence[Handles] = ()
    click: Callable[[float, float], Change] | None = None
    stroke: Callable[[Floats], Change] | None = None  # given the whole path so far
    film: Film | None = None
    steering: Steering | None = None
    stretch: float = 1.0  # with `equal`: a unit up is as long as this many across


@dataclass(frozen=True, eq=False)
class Tile:
    title: str
    marks: Sequence[Mark]
    selected: bool = False


@dataclass(frozen=True, eq=False)
class Gallery(Figure):
    """Small maps of one area."""

    tiles: Sequence[Tile]
    x: Axis
    y: Axis
    scale: Scale | None = None
    click: Callable[[int, float, float], Change] | None = None
    legend: Sequence[Mark] = ()  # in place of a colour bar
    row_titles: Sequence[str] = ()  # with these, the tiles are a table of that many rows

    def turned(self) -> Self:
        """The table with its rows as columns."""
        across, click = len(self.tiles) // len(self.row_titles), self.click
        order = [index for column in range(across) for index in range(column, len(self.tiles), across)]
        titles = chain(self.row_titles, repeat(""))
        return replace(
            self,
            tiles=[replace(self.tiles[index], title=next(titles)) for index in order],
            row_titles=[tile.title for tile in self.tiles[:across]],
            click=click and (lambda index, x, y: click(order[index], x, y)),
        )


@dataclass(frozen=True, eq=False)
class Unit:
    name: str = ""
    text: str = ""  # inside the circle
    bias: float | None = None
    level: float | None = None  # from −1 to 1: its fill
    heat: Heat | None = None
    flag: str = ""
    lit: bool = False
    remark: str = ""  # beside the name


@dataclass(frozen=True, eq=False)
class Building:
    """Hidden layers that can be grown and shrunk. They are the columns before the last."""

    widths: tuple[int, ...]
    most_layers: int
    most_units: int
    rebuild: Callable[[tuple[int, ...]], Change]


@dataclass(frozen=True, eq=False)
class Diagram(Figure):
    """A network. `weights[k][j, i]` joins unit i of column k to unit j of column k + 1."""

    columns: Sequence[Sequence[Unit]]
    weights: Sequence[Floats]
    write: Callable[[int, int, int], str]  # (layer, unit, input) as text; input 0 is the bias
    headings: Sequence[str] = ()
    lit: int | None = None  # a layer of weights
    edit: Callable[[int, int, int, str], Change] | None = None
    building: Building | None = None
    pick: Callable[[Part], Change] | None = None  # takes the clicks from `edit`
    picked: Sequence[Part] = ()
    firsts: Sequence[int] = ()  # each column's first unit, where a page of them is shown


@dataclass(frozen=True, eq=False)
class Sheet(Figure):
    headings: Sequence[str]
    length: int
    cell: Callable[[int, int], str]
    lit: int | None = None
    tone: Callable[[int, int], Colour | None] | None = None
    click: Callable[[int], Change] | None = None
    edit: Callable[[Mapping[tuple[int, int], str]], Change] | None = None
    editable_from: int = 0  # columns before this one are fixed
    numbered: bool = False
    is_data: bool = False  # pasting a table here replaces the scenario's data
    grows: bool = False  # into the room that it has, as a picture does
    click_cell: Callable[[int, int], Change] | None = None
    part_of: Callable[[int], Part] | None = None  # what a row is about, to be lit on a diagram

    @classmethod
    def of(cls, headings: Sequence[str], lines: Sequence[Sequence[object]], note: str = "") -> Self:
        return cls(headings, len(lines), lambda row, column: str(lines[row][column]), note=note)


@dataclass(frozen=True, eq=False)
class Prose(Figure):
    """A link in it names a part of the network, as "layer,unit,input"."""

    html: str
    in_full: Callable[[], str] | None = None  # if that is only its latest part, for while figures come fast


@dataclass(frozen=True)
class Verdict:
    """It cannot call itself good: `Frame.success` alone makes it green."""

    text: str
    tone: Literal["muted", "bad", "accent"] = "muted"
    proof: str = ""  # the view that shows it
