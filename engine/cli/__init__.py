"""The `epochlab` command."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

from engine.core.text import InputError


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115, PTH123
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def main(arguments: Sequence[str], load_gui: Callable[[], Any]) -> int:
    """`load_gui` imports gui.app, for the commands that draw."""
    has_console = sys.stderr is not None and "EPOCHLAB_NO_CONSOLE" not in os.environ
    _prepare_streams()
    try:
        from engine.cli import commands, parser

        commands.run_command(parser.parse(arguments), load_gui)
    except InputError as error:
        print(f"epochlab: {' '.join(str(error).split())}", file=sys.stderr)
        if not has_console:
            load_gui().show_refusal(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
