"""The `epochlab` command."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

from engine.core.text import InputError


def main(arguments: Sequence[str], load_gui: Callable[[], Any]) -> int:
    """`load_gui` imports gui.app, for the commands that draw."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        from engine.cli import commands, parser

        commands.run_command(parser.parse(arguments), load_gui)
        sys.stdout.flush()
    except InputError as error:
        print(f"epochlab: {' '.join(str(error).split())}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as with `| head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
