"""Arrays in JSON that a person can still read: short ones as numbers, and long ones packed."""

import base64
import json
import json.scanner
import re
from collections import deque
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from engine.core.arrays import Floats, read_only

MOST_WRITTEN_OUT = 100_000  # numbers; packed, more take half the room and a twentieth of the time
PIECE_BYTES = 3 * 2**18  # a piece at a time, so that other threads get their turn
_PIECE = re.compile(rb'\n +"([A-Za-z0-9+/=]{10000,}+)"')


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class Packed(Part):
    """Little-endian doubles, row by row, in base 64."""

    shape: Annotated[list[NonNegativeInt], Field(max_length=2)]
    float64: list[str]

    def array(self) -> Floats:
        """Raises ValueError if it is damaged."""
        data = bytearray()
        for piece in self.float64:
            data += base64.b64decode(piece, validate=True)
        return read_only(np.frombuffer(data, "<f8").reshape(self.shape))


def packed(array: Floats) -> dict[str, Any]:
    """Its pieces are views, which become text only as they are written."""
    data = np.ascontiguousarray(array, "<f8").reshape(-1).view(np.uint8).data
    pieces = [data[first : first + PIECE_BYTES] for first in range(0, len(data), PIECE_BYTES)]
    return {"shape": list(array.shape), "float64": pieces}


def piece_text(piece: memoryview) -> str:
    return base64.b64encode(piece).decode()


def _needs_a_line(entry: Any) -> bool:
    if isinstance(entry, list | dict):
        return True
    return len(piece_text(entry[:999]) if isinstance(entry, memoryview) else str(entry)) > 999


def readable(value: Any, indent: str = "") -> Iterator[str]:
    """Indented JSON, with each innermost list (a row, a unit) on a line of its own."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        entries, ends = [(f"{json.dumps(key)}: ", entry) for key, entry in value.items()], "{}"
    elif isinstance(value, list) and value and _needs_a_line(value[0]):
        entries, ends = [("", entry) for entry in value], "[]"
    elif isinstance(value, memoryview):
        yield f'"{piece_text(value)}"'  # it needs no escaping, which would take longer than making it
        return
    else:
        yield json.dumps(value, ensure_ascii=False, allow_nan=False, default=piece_text)
        return
    for index, (name, entry) in enumerate(entries):
        yield f"{',' if index else ends[0]}\n{inner}{name}"
        yield from readable(entry, inner)
    yield f"\n{indent}{ends[1]}"


def json_in_turns(data: bytes) -> Any:
    """`json.loads`, which would keep the window's thread waiting until it was done with a large file."""
    pieces = deque[str]()

    def set_aside(found: re.Match[bytes]) -> bytes:
        pieces.append(found[1].decode())
        return b"NaN"  # which no sound file holds

    rest = _PIECE.sub(set_aside, data).decode(json.detect_encoding(data))
    decoder = json.JSONDecoder(parse_constant=lambda _name: pieces.popleft())
    vars(decoder)["scan_once"] = vars(json.scanner)["py_make_scanner"](decoder)
    return decoder.decode(rest)
