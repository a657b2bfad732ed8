"""Where a command's result goes: the terminal, a pipe or a file."""

import errno
import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from engine.cli.printing import NAMES_LISTED
from engine.core.text import InputError, quoted, tr
from engine.experiment import report
from engine.experiment.provenance import data_text
from engine.files.disk import check_suffix, check_writable, write_whole
from engine.files.writer import SHEET_SUFFIXES, csv_bytes, sheet_bytes

_PIPE_CLOSED = (errno.EPIPE, errno.EINVAL)  # the second is how Windows says it


def say(text: str, end: str = "\n") -> None:
    try:
        print(text, end=end, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again at exit
        if error.errno not in _PIPE_CLOSED:  # as after `| head`, which is no fault
            raise InputError(tr("Cannot write the result: {why}.", why=error.strerror)) from None


def check(options: Namespace) -> None:
    """Before the work is done."""
    if path := options.output:
        check_suffix(path, [*SHEET_SUFFIXES, ".json"])
        others = [*options.what, *(vars(options).get(name) for name in ("data", "predict", "save"))]
        if any(other and Path(other).resolve() == path.resolve() for other in others):
            raise InputError(
                tr("The result would replace {name}. Give -o another name.", name=quoted(path.name))
            )
        check_writable(path)


def _json(result: Any) -> str:
    return json.dumps(report.finite(result), ensure_ascii=False, allow_nan=False)


def give(
    options: Namespace, result: Any, rows: Callable[[], list[list[Any]]], text: Callable[[], str]
) -> None:
    if path := options.output:
        is_json = path.suffix.lower() == ".json"
        write_whole(path, f"{_json(result)}\n".encode() if is_json else sheet_bytes(rows(), path.suffix))
    if options.json:
        say(_json(result))
    elif options.csv:
        say(csv_bytes(rows()).decode(), end="")
        if "data" in result and (result["data"]["left_out"] or result["data"]["rows_skipped"]):
            print(data_text(result["data"], NAMES_LISTED), file=sys.stderr)
    else:
        say(text())
