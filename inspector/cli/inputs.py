"""Turns the names on a command line into inputs."""

import sys
from pathlib import Path
from typing import BinaryIO

from inspector.model.calls import Input
from inspector.model.limits import MAX_LOG_BYTES, MB, Refusal

STANDARD_INPUT = "<stdin>"
_STREAM_FROM_BYTES = 4 * MB


def load(name: str, *boxes: str) -> list[Input]:
    """The inputs that `name` stands for: a file, standard input, or the given boxes of a share link."""
    return [open_input(name)]


def open_input(name: str) -> Input:
    if name == "-":
        return Input(STANDARD_INPUT, _read_whole(sys.stdin.buffer, STANDARD_INPUT))
    try:
        path = Path(name)
        size = path.stat().st_size
        _check_size(size, name)
        if size >= _STREAM_FROM_BYTES:
            return Input(name, path.open("rb"))
        with path.open("rb") as stream:
            return Input(name, _read_whole(stream, name))
    except OSError as error:
        raise Refusal(f"cannot read {name[:200]}: {error.strerror}") from error


def _read_whole(stream: BinaryIO, name: str) -> bytes:
    chunks, size = [], 0
    while chunk := stream.read(MB):
        chunks.append(chunk)
        size += len(chunk)
        _check_size(size, name)
    return b"".join(chunks)


def _check_size(size: int, name: str) -> None:
    if size > MAX_LOG_BYTES:
        raise Refusal(f"{name} is larger than the limit of {MAX_LOG_BYTES // 1024 // MB} GB")
