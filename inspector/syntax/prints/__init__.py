"""What Python and JavaScript print, translated into strict JSON. It is parsed, and never evaluated."""

from inspector.model.text import Passage
from inspector.syntax.prints.lost import holds_lost
from inspector.syntax.prints.outcome import NoPrint, Print

__all__ = ["NoPrint", "Print", "holds_lost", "translate"]


def translate(passage: Passage, start: int = 0) -> Print | NoPrint:
    """The value printed at `start`. What follows it is left alone. Never raises."""
    from inspector.syntax.prints.parser import parse  # slow to load, and JSON never needs it

    return parse(passage, start)
