"""Which keys an object of some set may have, and what each may hold."""

from collections.abc import Iterator
from functools import reduce

from inspector.schema.compare.canonical import ValueSet, intersect, subtract, values_of, views
from inspector.schema.validators import accepts

Violation = views.NameFailsView | views.UndeclaredValueFailsView | views.PatternValueFailsView
Slot = tuple[ValueSet | None, ValueSet | None]  # some keys, and values that they may hold


def values_at(view: views.ObjectView, key: str) -> ValueSet | None:
    by_pattern = view.pattern_properties.items()
    parts: list[ValueSet | None] = [values for pattern, values in by_pattern if accepts({"pattern": pattern}, key)]
    if (declared := view.properties.get(key)) is not None:
        parts.append(declared)
    return reduce(intersect, parts) if parts else _undeclared_values(view)


def slots(view: views.ObjectView, keys: ValueSet | None = None) -> Iterator[Slot]:
    """Between them, the slots hold every member that an object may have under `keys` (by default, any)."""
    keys = keys or _strings()
    if view.property_names is not None:
        keys = intersect(keys, view.property_names)
    for name, values in view.properties.items():
        yield intersect(keys, values_of({"const": name})), values
    for pattern, values in view.pattern_properties.items():
        yield intersect(keys, _strings(pattern=pattern)), values
    yield _without(keys, list(view.properties), list(view.pattern_properties)), _undeclared_values(view)


def violating_slots(view: views.ObjectView, violation: Violation) -> Iterator[Slot]:
    """The members that would give an object the violation that its set calls for."""
    allowed: ValueSet | None
    if isinstance(violation, views.NameFailsView):
        keys, allowed = subtract(_strings(), violation.schema), values_of(False)
    elif isinstance(violation, views.PatternValueFailsView):
        keys, allowed = _strings(pattern=violation.pattern), violation.schema
    else:
        keys, allowed = _without(_strings(), violation.names, violation.patterns), violation.additional
    for names, values in slots(view, keys):
        yield names, subtract(values, allowed)


def _undeclared_values(view: views.ObjectView) -> ValueSet | None:
    return view.additional_properties or values_of(True)


def _strings(**keywords: str) -> ValueSet | None:
    return values_of({"type": "string", **keywords})


def _without(keys: ValueSet | None, names: list[str], patterns: list[str]) -> ValueSet | None:
    taken = [_strings(pattern=pattern) for pattern in patterns] + ([values_of({"enum": names})] if names else [])
    return reduce(subtract, taken, keys)
