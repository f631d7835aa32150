"""Whether one schema accepts a value that another refuses. A yes carries the value; a no is a proof.

Formats are annotations here. A hostile schema can make any of this slow, so run it through a `Bounded`.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import reduce

from inspector.model.limits import Undecided
from inspector.model.values import Json, same_json
from inspector.schema.compare.canonical import ValueSet, covers, subtract, unsatisfiable, values_of
from inspector.schema.compare.emptiness import proved_empty
from inspector.schema.compare.members import members
from inspector.schema.prepared import prepare
from inspector.schema.walk import subschemas
from inspector.schema.witness import find_witness

# What jsonschema-rs may be unable to model. A schema without them is still a good place to look for values.
_HARD_KEYWORDS = ("unevaluatedProperties", "unevaluatedItems", "$dynamicRef", "$recursiveRef", "not", "if", "oneOf")


@dataclass(frozen=True, slots=True)
class Claim:
    holds: bool | None  # None: unknown
    witness: Json = None  # where it holds, the value that shows it (which may be null)


NO = Claim(False)
UNKNOWN = Claim(None)


@dataclass(frozen=True, slots=True)
class Comparison:
    narrowed: Claim  # some value passed before and fails now
    widened: Claim


def compare(old: Json, new: Json) -> Comparison:
    return Comparison(difference(old, new), difference(new, old))


def difference(passing: Json, *failing: Json) -> Claim:
    """Whether some value passes the first schema and fails all the others."""
    if any(same_json(passing, schema) for schema in failing):
        return NO
    whole, parts = _exact(passing), [_exact(schema) for schema in failing]
    if any(covers(part, whole) for part in parts):
        return NO
    left = reduce(subtract, parts, whole)
    if proved_empty(left):
        return NO
    found = find_witness(members(left), passing, failing) or _search_nearby(passing, failing)
    return Claim(True, found[0]) if found else UNKNOWN


def accepts_nothing(schema: Json) -> bool | None:
    holds = difference(schema, False).holds
    return None if holds is None else not holds


def accepts_anything(schema: Json) -> bool | None:
    """Whether any object passes. A call's arguments are always an object."""
    holds = difference({"type": "object"}, schema).holds
    return None if holds is None else not holds


def unsatisfiable_parts(schema: Json) -> list[str]:
    """Pointers to the subschemas that are proved to accept nothing, but for those written as `false`."""
    written = _as_validated(schema)
    return [] if written is None else unsatisfiable(written)


def _as_validated(schema: Json, *, even_if_partial: bool = False) -> Json:
    """The schema as our validators read it. None if it is unusable, or leans on another document."""
    try:
        prepared = prepare(schema)
    except Undecided:
        return None
    if not prepared.usable or (prepared.has_remote and not even_if_partial):
        return None
    return {**prepared.root, "$schema": prepared.dialect.uri}


def _exact(schema: Json) -> ValueSet | None:
    written = _as_validated(schema)
    return None if written is None else values_of(written)


def _approximate(schema: Json) -> ValueSet | None:
    written = _as_validated(schema, even_if_partial=True)
    if written is None:
        return None
    if (values := values_of(written)) is not None:
        return values
    written = deepcopy(written)
    for _, node in list(subschemas(written)):
        dropped = {keyword: node.pop(keyword, None) for keyword in _HARD_KEYWORDS}
        if dropped["oneOf"]:
            node.setdefault("anyOf", dropped["oneOf"])
    return values_of(written)


def _search_nearby(passing: Json, failing: Sequence[Json]) -> list[Json]:
    """For where the difference cannot be written down: try what is close to it, then anything that passes."""
    whole = _approximate(passing)
    left = reduce(subtract, map(_approximate, failing), whole)
    return find_witness(members(left), passing, failing) or find_witness(members(whole), passing, failing, tries=600)
