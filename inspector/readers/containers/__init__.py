"""Containers yield the JSON documents within an input, whatever wraps them."""

import json
from collections.abc import Callable, Iterator

from inspector.model.calls import Input
from inspector.model.text import Passage, Source
from inspector.readers.containers.compression import open_bytes
from inspector.readers.containers.kinds import Loose, Piece, as_written, class_of
from inspector.readers.containers.lines import Line, json_lines
from inspector.syntax.document import Document
from inspector.syntax.encoding import decode
from inspector.syntax.prints.lost import holds_lost

__all__ = [
    "Line", "Loose", "Piece", "as_written", "class_of", "holds_lost", "json_lines", "open_bytes", "pieces", "pieces_in",
]  # fmt: skip


def pieces(source: Input, progress: Callable[[int], None] | None = None) -> Iterator[Piece]:
    text, layers = (source.content, ()) if isinstance(source.content, str) else decode(open_bytes(source).read())
    found = list(pieces_in(Source(text, source.name, layers=layers)))
    if isinstance(found[0], Loose) and any(isinstance(line, Line) for line in json_lines(source)):
        return json_lines(source, progress)
    return iter(found)


def pieces_in(passage: Passage) -> Iterator[Piece]:
    try:
        yield Document(json.loads(passage.text), lambda: passage)
    except ValueError:
        yield Loose(passage)
