"""A progress line on a terminal, for work that turns out to be long."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from inspector.inspection import Progress

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1
_WIDTH = 40


@contextmanager
def progress_line() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    next_draw = time.monotonic() + _QUIET_SECONDS
    drawn = False

    def draw(label: str, fraction: float) -> None:
        nonlocal next_draw, drawn
        if (now := time.monotonic()) >= next_draw:
            next_draw, drawn = now + _REDRAW_SECONDS, True
            print(f"\r{label}: {fraction:.0%}".ljust(_WIDTH), end="", file=sys.stderr, flush=True)

    try:
        yield draw
    finally:
        if drawn:
            print("\r".ljust(_WIDTH), end="\r", file=sys.stderr, flush=True)
