"""Calls that are still in a model's own markup: pasted as text, or left in a reply by the server."""

from collections.abc import Callable

from inspector.model.text import Passage
from inspector.readers.containers import has_model_markup
from inspector.readers.ledger import Entry, Ledger


def read_text(passage: Passage, ledger: Ledger) -> bool:
    return False


def read_reply_text(
    text: str, exact: Callable[[], Passage], ledger: Ledger, cut_off_by: str | None = None
) -> list[Entry]:
    return [] if has_model_markup(text) else []
