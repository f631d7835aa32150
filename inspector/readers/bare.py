"""What had no known shape: bare arguments, a bare schema, or just JSON. Only the whole input tells which."""

import re
from functools import partial

from inspector.model.calls import Arguments, ToolList
from inspector.model.text import Passage
from inspector.readers.containers import Loose
from inspector.readers.fields import text_arguments, value_arguments
from inspector.readers.ledger import Entry, Ledger
from inspector.readers.tool_shapes import FORMATS, bare_schema, could_be_schema, is_schema
from inspector.syntax.document import Cursor, Document

BARE = "bare arguments"
_JSON_LIKE = re.compile(r"""\{|\[\s*["'{\[\d]|"[^"\n]*"\s*:""")


class Leftovers:
    """Those of one input."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.pieces: list[Document | Loose] = []

    def declare_schemas(self, ledger: Ledger, defining: bool) -> None:
        rest = []
        for piece in self.pieces:
            if isinstance(piece, Document) and (could_be_schema if defining else is_schema)(piece.value):
                ledger.saw(FORMATS["schema"])
                ledger.declare(ToolList((bare_schema(piece.root),)), "more")
            else:
                rest.append(piece)
        self.pieces = rest

    def add_calls(self, ledger: Ledger, has_tools: bool) -> None:
        for piece in self.pieces:
            for arguments in _as_arguments(piece, has_tools):
                ledger.add(Entry(None, None, arguments, BARE))

    def other_json(self) -> list[Passage]:
        return [piece.passage for piece in self.pieces if isinstance(piece, Document)]


def _as_arguments(piece: Document | Loose, has_tools: bool) -> list[Arguments]:
    if isinstance(piece, Loose):
        passage = piece.passage
        if not _JSON_LIKE.search(passage.text):
            return []
        return [Arguments("text", passage.text, partial(_itself, passage))]
    root = piece.root
    if isinstance(root.value, dict) and root.value.keys() == {"arguments"}:
        return [text_arguments(root["arguments"])]
    if not has_tools:
        return []
    return [value_arguments(cursor) for cursor in _several(root) if cursor]


def _several(root: Cursor) -> list[Cursor]:
    many = isinstance(root.value, list) and root.value and all(isinstance(item, dict) for item in root.value)
    return list(root) if many else [root]


def _itself(passage: Passage) -> Passage:
    return passage
