"""The marker that stands in a translated print wherever the print left data out."""

from inspector.model.values import Json

_MARK = "⟨not printed: "


def lost_marker(placeholder: str) -> str:
    return f"{_MARK}{placeholder}⟩"


def holds_lost(value: Json) -> bool:
    """Whether a print dropped `value`, or any part of it."""
    if isinstance(value, dict):
        return any(map(holds_lost, value.values()))
    if isinstance(value, list):
        return any(map(holds_lost, value))
    return isinstance(value, str) and _MARK in value
