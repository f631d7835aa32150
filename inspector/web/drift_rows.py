"""Two versions of a tool as rows of JSON, lined up."""

import json
from itertools import groupby, zip_longest
from typing import NamedTuple

from inspector.drift.keywords import SET_LIKE
from inspector.drift.report import ToolDrift
from inspector.drift.wording import mark_look_alikes
from inspector.drift.words import Piece, word_diff
from inspector.model.values import Json
from inspector.model.wording import shortened

_MAX_LINES = 3000
_MAX_LINE = 20_000


class Row(NamedTuple):
    old: list[Piece]  # empty where this side has no line
    new: list[Piece]
    changed: bool


def side_by_side(drift: ToolDrift) -> list[Row]:
    from rapidfuzz.distance import Indel

    old = _lines(drift.old.definition) if drift.old else []
    new = _lines(_ordered_like(drift.new.definition, drift.old and drift.old.definition)) if drift.new else []
    steps = Indel.opcodes(*([line.removesuffix(",") for line in lines] for lines in (old, new)))
    rows = []
    for is_same, run in groupby(steps, key=lambda step: step.tag == "equal"):
        joined = list(run)
        first, last = joined[0], joined[-1]
        pairs = zip_longest(old[first.src_start : last.src_end], new[first.dest_start : last.dest_end])
        rows += [Row([Piece("same", a)], [Piece("same", b)], False) if is_same else _changed(a, b) for a, b in pairs]
    return rows


def _changed(old: str | None, new: str | None) -> Row:
    if old is None or new is None or old.partition(":")[0] != new.partition(":")[0]:
        return Row([Piece("removed", old)] if old else [], [Piece("added", new)] if new else [], True)
    pieces = word_diff(old, new)
    return Row([p for p in pieces if p.kind != "added"], [p for p in pieces if p.kind != "removed"], True)


def _lines(definition: Json) -> list[str]:
    lines = json.dumps(definition, indent=2, ensure_ascii=False).split("\n")
    left_out = [f"… {len(lines) - _MAX_LINES:,} more lines"] * (len(lines) > _MAX_LINES)
    return [mark_look_alikes(shortened(line, _MAX_LINE)) for line in lines[:_MAX_LINES]] + left_out


def _ordered_like(value: Json, model: Json, key: str = "") -> Json:
    """`value` with its keys and sets in the order of `model`'s, since order is no change."""
    if isinstance(value, dict) and isinstance(model, dict):
        names = [name for name in model | value if name in value]
        return {name: _ordered_like(value[name], model.get(name), name) for name in names}
    if not (isinstance(value, list) and isinstance(model, list)):
        return value
    if key in SET_LIKE and all(isinstance(item, str) for item in (*value, *model)):
        places = {item: place for place, item in enumerate(model)}
        return sorted(value, key=lambda item: places.get(item, len(model)))
    return [*map(_ordered_like, value, model), *value[len(model) :]]
