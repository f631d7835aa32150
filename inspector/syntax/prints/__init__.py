"""What Python and JavaScript print, translated into strict JSON. It is parsed, and never evaluated."""

from inspector.syntax.prints.lost import holds_lost
from inspector.syntax.prints.parser import NoPrint, Print, translate

__all__ = ["NoPrint", "Print", "holds_lost", "translate"]
