"""What an attempt to read a print comes to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from inspector.model.text import Derived, Span

Language = Literal["Python", "JavaScript"]


@dataclass(frozen=True, slots=True)
class Print:
    passage: Derived  # strict JSON
    start: int  # in the printed text, as are `end` and `dropped`
    end: int
    language: Language | None  # None: nothing in it is peculiar to either, or it mixes Python with JSON
    classes: Mapping[int, str]  # by the offset of the object in `passage`
    dropped: tuple[Span, ...]  # where the printer left data out
    cut_off: bool
    as_printed: bool  # False: no printer spells things so; it is source code, or broken JSON


@dataclass(frozen=True, slots=True)
class NoPrint:
    offset: int  # where it stopped making sense
