"""What containers yield, and what a reader can ask of it."""

from dataclasses import dataclass
from typing import TypeAlias

from inspector.model.findings import Finding
from inspector.model.text import Passage
from inspector.syntax.document import Cursor, Document


@dataclass(frozen=True, slots=True)
class Loose:
    """Text that is no JSON document: broken bare arguments, a model's text, or prose."""

    passage: Passage


Piece: TypeAlias = Document | Loose | Finding


def class_of(cursor: Cursor) -> str | None:
    return None


def as_written(cursor: Cursor) -> Passage | None:
    return None
