"""JSON lines, streamed: one line is in memory at a time, and its exact text is read again on demand."""

import threading
from collections.abc import Callable, Iterator
from functools import partial

import orjson

from inspector.model.calls import Input
from inspector.model.findings import Finding
from inspector.model.text import Passage, Source
from inspector.readers.containers.compression import open_input
from inspector.syntax.document import Document
from inspector.syntax.encoding import decode


class Line(Document):
    """A line's document. `exact` holds no part of the line, so it is what a reader keeps for later."""

    def __init__(self, value: object, exact: Callable[[], Passage], number: int) -> None:
        super().__init__(value, exact)
        self.exact = exact
        self.number = number


def json_lines(source: Input, progress: Callable[[int], None] | None = None) -> Iterator[Line | Finding]:
    stream, lock = open_input(source).stream, threading.Lock()

    def reread(offset: int, size: int, number: int) -> Passage:
        with lock:
            stream.seek(offset)
            return Source(decode(stream.read(size))[0].rstrip(), source.name, number)

    offset = number = 0
    while True:
        with lock:
            stream.seek(offset)
            batch = stream.readlines(1 << 20)
        if not batch:
            return
        for line in batch:
            number += 1
            try:
                yield Line(orjson.loads(line), partial(reread, offset, len(line), number), number)
            except orjson.JSONDecodeError:
                if line.strip():
                    yield Finding("damaged-line", "warning", None, f"Line {number} is not JSON, and was skipped")
            offset += len(line)
        if progress:
            progress(offset)
