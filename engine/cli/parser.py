"""The command line's grammar."""

import argparse
import glob
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from engine.cli.output import say
from engine.core.numerals import MAX_EPOCHS, parse_whole, plain
from engine.core.text import LANGUAGES, N_, InputError, quoted, set_language, system_language, tr
from engine.experiment.homework import MAX_SEED
from engine.files.grid import ENCODINGS
from engine.files.reader import SAMPLE
from engine.sweeps.sweep import MAX_RUNS

COMMANDS = ("list", "run", "sweep", "mark", "picture", "worksheet", "prepare")
# argparse looks its own words up with gettext; these are the ones that users meet.
ARGPARSE_WORDS = (
    N_("usage: "),
    N_("options"),
    N_("positional arguments"),
    N_("show this help message and exit"),
    N_("unrecognized arguments: %s"),
    N_("the following arguments are required: %s"),
    N_("expected one argument"),
    N_("not allowed with argument %s"),
    N_("argument %(argument_name)s: %(message)s"),
)
vars(argparse)["_"] = tr


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)

    def print_help(self, _file: object = None) -> None:
        say(self.format_help(), end="")


def _whole(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        try:
            return parse_whole(text, least, most)
        except InputError as error:  # so that argparse names the option
            raise argparse.ArgumentTypeError(error) from None

    return read


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = plain(text).partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(tr("{text} is not of the form KEY=VALUE.", text=quoted(text)))
    return key.strip().lower().replace("-", "_"), value.strip()


def _encoding(text: str) -> str:
    names = {name.lower(): key for key, title in ENCODINGS.items() for name in (key, title)}
    if text.lower() not in names:
        raise argparse.ArgumentTypeError(
            tr("The encodings are: {known}.", known=", ".join(ENCODINGS.values()))
        )
    return names[text.lower()]


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,5})[x×]([0-9]{1,5})", plain(text).lower())
    if not found or not all(200 <= int(side) <= 8000 for side in found.groups()):
        raise argparse.ArgumentTypeError(
            tr("{text} is not a size such as 1280x720, from 200 to 8000 a side.", text=quoted(text))
        )
    return int(found[1]), int(found[2])


def _add_what(parser: argparse.ArgumentParser, count: str | int = 1) -> None:
    add = parser.add_argument
    add("what", nargs=count, metavar="SCENARIO|FILE", help=tr("a scenario's id, or an experiment file"))
    add("--preset", metavar="NAME", help=tr("start from one of the scenario's presets"))
    add("--set", type=_pair, action="append", default=[], metavar="KEY=VALUE", help=tr("change a setting"))
    add("--data", type=Path, metavar="TABLE", help=tr("your own table: inputs, then targets"))
    add(
        "--columns", metavar="A,B,C", help=tr("the columns of --data to use, by name or number, targets last")
    )
    add("--target", metavar="COLUMN", help=tr("the column of --data to learn, by name or number"))
    add("--header", type=_whole(0, SAMPLE), metavar="ROW", help=tr("the row of --data with the names, or 0"))
    add("--sheet", metavar="NAME", help=tr("the sheet of --data"))
    add("--encoding", type=_encoding, metavar="NAME", help=tr("the encoding of --data"))
    add("--epochs", type=_whole(0, MAX_EPOCHS), metavar="N", help=tr("train this many epochs"))
    add("--seed", type=_whole(0, MAX_SEED), metavar="N", help=tr("the seed, or a sweep's first"))


def _add_formats(parser: argparse.ArgumentParser) -> None:
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help=tr("print JSON"))
    formats.add_argument("--csv", action="store_true", help=tr("print CSV"))
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help=tr("write the result as .csv, .xlsx or .json")
    )


def _parser(command: str) -> argparse.ArgumentParser:
    summaries = {
        "list": tr("List the scenarios, or one's settings."),
        "run": tr("Train and print the result; several files give a line each."),
        "sweep": tr("Run many seeds and count the successes."),
        "mark": tr("Mark handed-in files against the hand-out."),
        "picture": tr("Draw the window, or one view, into a file."),
        "worksheet": tr("Print an exercise's blank table and its key as PDF."),
        "prepare": tr("Compile the training code now, so that no lesson waits for it."),
    }
    others = "\n".join(f"  epochlab {name:<10} {summary}" for name, summary in summaries.items())
    parser = _Parser(
        prog=f"epochlab {command}".strip(),
        description=summaries.get(command) or f"{tr('With no command, opens the window.')}\n\n{others}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    if command == "list":
        add("scenario", nargs="?", metavar="SCENARIO")
        add("--json", action="store_true", help=tr("print JSON"))
    elif command == "mark":
        add("handout", metavar="HANDOUT", help=tr("the file that was handed out"))
        add("what", nargs="+", metavar="FILE|FOLDER", help=tr("what was handed in"))
    elif command != "prepare":
        _add_what(parser, {"run": "+", "": "*"}.get(command, 1))
    if command == "run":
        add("--predict", type=Path, metavar="TABLE", help=tr("a table of inputs to give outputs for"))
        add("--save", type=Path, metavar="FILE", help=tr("write an experiment file"))
    if command == "sweep":
        add("--seeds", type=_whole(1, MAX_RUNS), required=True, metavar="N", help=tr("how many seeds"))
        add(
            "--vary",
            type=_pair,
            action="append",
            default=[],
            metavar="KEY=A,B,C",
            help=tr("try each value of one setting"),
        )
    if command in ("run", "sweep", "mark"):
        _add_formats(parser)
    if command == "picture":
        add("--size", type=_size, default=(1280, 720), metavar="WxH", help=tr("in pixels"))
        add("--view", metavar="NAME", help=tr("one view alone; `list SCENARIO` names them"))
    if command in ("picture", "worksheet"):
        add("-o", "--output", type=Path, required=True, metavar="OUT", help=tr("the file to write"))
    add("--lang", metavar="en|ja", help=tr("the language; by default the system's"))
    return parser


def _expanded(name: str) -> list[str]:
    """No shell of Windows expands * and ?."""
    if not set(name) & set("*?") or os.path.exists(name):  # noqa: PTH110 (Path's can raise)
        return [name]
    pattern = name.replace("[", "[[]")
    if not (found := sorted(glob.glob(pattern))):  # noqa: PTH207 (Path's takes no absolute pattern)
        raise InputError(tr("No file matches {name}.", name=quoted(name)))
    return found


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    # The language comes first, since even the help is translated.
    set_language(system_language())
    early = _Parser(add_help=False, allow_abbrev=False)
    early.add_argument("--lang", type=str.lower)
    found, rest = early.parse_known_args(arguments)
    if found.lang is not None and found.lang not in LANGUAGES:
        raise InputError(tr("The languages are en and ja, not {name}.", name=quoted(found.lang)))
    set_language(found.lang or system_language())
    command = rest[0] if rest and rest[0] in COMMANDS else ""
    options = _parser(command).parse_args(rest[bool(command) :])
    options.command, options.lang = command, found.lang
    if command in ("run", "mark"):
        options.what = [path for name in options.what for path in _expanded(name)]
    if command == "mark":
        options.what.insert(0, options.handout)
    return options
