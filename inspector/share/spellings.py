"""The ways that one secret can be spelt: under layers of escapes, or in pieces.

Unlike the readers, this unescapes blindly and everywhere, so it also sees into JSON that is broken.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from inspector.model.limits import MAX_ESCAPE_LAYERS
from inspector.model.text import Derived, Passage, Source, Span

_ESCAPE = re.compile(
    r"""(?P<colour>\x1b\[[0-9;]*m)|\\u(?P<code>[0-9a-fA-F]{4})|(?:\\x|%)(?P<byte>[0-7][0-9a-fA-F])"""
    r"""|\\(?P<letter>[nrt])|(?:\\|\^(?=["\\]))(?P<itself>["'/\\])"""
)
_DOUBLED_QUOTE = re.compile(r'"(?P<itself>")')
_LETTERS = {"n": "\n", "r": "\r", "t": "\t"}


class Layer(Derived):
    def in_original(self, span: Span) -> Span:
        inner = Span(self.in_parent(span.start), self.in_parent(span.end))
        return self.parent.in_original(inner) if isinstance(self.parent, Layer) else inner


class Finder:
    """Finds many texts in one pass, where a search for each would be quadratic on a log full of addresses."""

    def __init__(self, values: Iterable[str]) -> None:
        self._values = set(values)
        self._width = min([5, *map(len, self._values)])
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        for value in self._values:
            self._lengths[value[: self._width]].add(len(value))
        classes = (re.escape("".join(set(column))) for column in zip(*self._lengths, strict=True))
        self._start = re.compile("(?=(" + "".join(f"[{characters}]" for characters in classes) + "))")

    def spans(self, text: str) -> Iterator[Span]:
        for found in self._start.finditer(text) if self._values else ():
            start = found.start()
            for length in self._lengths.get(found[1], ()):
                if start + length <= len(text) and text[start : start + length] in self._values:
                    yield Span(start, start + length)


def layers_of(text: str) -> list[Layer]:
    """`text`, then each unescaping of it, until nothing is left to unescape."""
    layers = [Layer(text, Passage(text), [(0, 0)])]
    if '{""' in text:  # as CSV quotes JSON
        layers.append(_unescaped(layers[-1], _DOUBLED_QUOTE))
    while len(layers) <= MAX_ESCAPE_LAYERS + 4 and _ESCAPE.search(layers[-1].text):
        layers.append(_unescaped(layers[-1], _ESCAPE))
    return layers


def flattened(text: str) -> str:
    for _ in range(MAX_ESCAPE_LAYERS + 4):
        text, changes = _ESCAPE.subn(_character, text)
        if not changes:
            break
    return text


def pieces_of(passage: Passage, span: Span, sources: Mapping[str, Source]) -> Iterator[tuple[str, Span]]:
    """The ranges of the inputs, by name, that `span` of `passage` was put together from."""
    current: tuple[str, Span] | None = None
    for offset in range(*span):
        place = passage.place(Span(offset, offset + 1))
        if place is None or place.source not in sources:
            continue
        source = sources[place.source]
        piece = Span(source.offset_of(place.line, place.column), source.offset_of(place.end_line, place.end_column))
        # A body that was in base64 has no place of its own.
        if flattened(source.text[piece.start : piece.end]) != flattened(passage.text[offset]):
            continue
        if current and current[0] == place.source and current[1].end == piece.start:
            current = place.source, Span(current[1].start, piece.end)
        else:
            if current:
                yield current
            current = place.source, piece
    if current:
        yield current


def _unescaped(layer: Layer, escapes: re.Pattern[str]) -> Layer:
    marks, dropped = [(0, 0)], 0

    def replace(escape: re.Match[str]) -> str:
        nonlocal dropped
        character = _character(escape)
        dropped += len(escape[0]) - len(character)
        marks.append((escape.end() - dropped, escape.end()))
        return character

    return Layer(escapes.sub(replace, layer.text), layer, marks)


def _character(escape: re.Match[str]) -> str:
    kind = escape.lastgroup
    if kind in ("code", "byte"):
        return chr(int(escape[kind], 16))
    return _LETTERS[escape[kind]] if kind == "letter" else escape["itself"] if kind == "itself" else ""
