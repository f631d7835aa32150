"""A case is everything that the user gave and chose: what the page holds, and what a link carries."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from inspector.model.calls import Input

View = Literal["inspect", "drift"]

BOXES: Mapping[View, tuple[str, ...]] = {
    "inspect": ("call", "tools", "permissions", "hook"),
    "drift": ("old", "new", "calls"),
}


@dataclass(frozen=True, slots=True)
class Case:
    view: View
    # By box. The text typed into a box is the input that has the box's own name; the others are files.
    inputs: Mapping[str, tuple[Input, ...]] = field(default_factory=dict)
    options: Mapping[str, str] = field(default_factory=dict)  # choices, filters and the selection

    def box(self, name: str) -> tuple[Input, ...]:
        return self.inputs.get(name, ())

    @classmethod
    def typed(cls, view: View, texts: Mapping[str, str], options: Mapping[str, str] | None = None) -> "Case":
        return cls(view, {box: (Input(box, text),) for box, text in texts.items() if text}, options or {})
