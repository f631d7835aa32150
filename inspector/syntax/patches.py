"""Changes to a text that leave the rest of it, and the way back to it, intact."""

from collections.abc import Iterable
from typing import NamedTuple

from inspector.model.text import Span

Marks = tuple[tuple[int, int], ...]


class Patch(NamedTuple):
    start: int
    end: int
    text: str


def apply_patches(text: str, patches: Iterable[Patch], within: Span) -> tuple[str, Marks]:
    """That part of `text`, patched, and the marks that lead back from it."""
    parts = []
    marks = [(0, within.start)]
    length, copied = 0, within.start
    for start, end, replacement in sorted(patches, key=lambda patch: patch[:2]):
        if copied <= start and end <= within.end:
            parts += [text[copied:start], replacement]
            length += start - copied + len(replacement)
            marks.append((length, end))
            copied = end
    return "".join([*parts, text[copied : within.end]]), tuple(marks)
