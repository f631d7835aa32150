"""Schemas as sets of values. This is the only module that touches jsonschema-rs's experimental comparison.

None stands for a set that could not be worked out, and every operation passes it on.
"""

from collections.abc import Callable
from typing import TypeAlias

import jsonschema_rs
from jsonschema_rs import canonical as views

from inspector.model.values import Json

__all__ = ["ValueSet", "covers", "intersect", "negate", "resolved", "subtract", "unsatisfiable", "values_of", "views"]

ValueSet: TypeAlias = jsonschema_rs.CanonicalSchema


def values_of(schema: Json) -> ValueSet | None:
    return _attempt(lambda: jsonschema_rs.canonicalize(schema, validate_formats=False, offline=True))


def subtract(a: ValueSet | None, b: ValueSet | None) -> ValueSet | None:
    return None if a is None or b is None else _attempt(lambda: a.subtract(b))


def intersect(a: ValueSet | None, b: ValueSet | None) -> ValueSet | None:
    if a is None or b is None:
        return None
    # Of the library's operations, only subtraction works across drafts.
    return _attempt(lambda: a.intersect(b) if a.draft == b.draft else a.subtract(b.negate()))


def negate(a: ValueSet | None) -> ValueSet | None:
    return None if a is None else _attempt(a.negate)


def covers(outer: ValueSet | None, inner: ValueSet | None) -> bool:
    """True only where it is proved."""
    try:
        return outer is not None and inner is not None and outer.covers(inner) == views.Containment.YES
    except ValueError:
        return False


def resolved(values: ValueSet) -> ValueSet | None:
    """A reference's target, or the complement of a negated reference's; any other set as it is."""
    match values.view():
        case views.ReferenceView(uri):
            return values.definition(uri)
        case views.NotView(inner) if isinstance(reference := inner.view(), views.ReferenceView):
            return negate(inner.definition(reference.uri))
    return values


def unsatisfiable(schema: Json) -> list[str]:
    try:
        reasons = views.find_unsatisfiable(schema, validate_formats=False, offline=True)
    except (ValueError, jsonschema_rs.ReferencingError):
        return []
    return sorted(at for at, reason in reasons.items() if not isinstance(reason, views.UnsatisfiableReason.Literal))


def _attempt(operation: Callable[[], ValueSet]) -> ValueSet | None:
    try:
        result = operation()
    except (ValueError, jsonschema_rs.ReferencingError):
        return None
    return None if result.kind == views.CanonicalKind.RAW else result
