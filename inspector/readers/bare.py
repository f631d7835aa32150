"""What had no known shape: bare arguments, a bare schema, or just JSON. Only all the inputs together tell which."""

import re

from inspector.model.calls import Arguments, ToolList
from inspector.readers.containers import Line, Loose, as_written, pieces_in
from inspector.readers.fields import key_of, text_arguments, value_arguments, written_arguments
from inspector.readers.ledger import Entry, Ledger
from inspector.readers.tool_shapes import FORMATS, bare_schema, could_be_schema, is_schema
from inspector.syntax.document import Cursor, Document

BARE = "bare arguments"
Leftover = Document | Loose

_JSON_LIKE = re.compile(r"""\{|\[\s*["'{\[]|^\s*\[\s*\d|"[^"\n]{0,200}"\s*:""")
_LEVELS = ("level", "levelname", "severity", "lvl", "log.level")
_TIMES = ("ts", "time", "timestamp", "@timestamp", "asctime")


def declare_schemas(leftovers: list[Leftover], ledger: Ledger, defining: bool) -> list[Leftover]:
    """Gives back those that are no schemas."""
    rest = []
    for piece in leftovers:
        if isinstance(piece, Document) and (could_be_schema if defining else is_schema)(piece.value):
            ledger.saw(FORMATS["schema"])
            ledger.declare(ToolList((bare_schema(piece.root),)), "more")
        else:
            rest.append(piece)
    return rest


def add_calls(piece: Leftover, ledger: Ledger, any_json: bool) -> bool:
    """Broken JSON is always taken for arguments; `any_json` says whether sound JSON is too."""
    found = _as_arguments(piece, any_json)
    for arguments in found:
        ledger.add(Entry(None, None, arguments, BARE))
    return bool(found)


def plain_words(piece: Leftover) -> str | None:
    """Prose, or the lone `message` that is Bedrock's whole error body."""
    if isinstance(piece, Loose):
        return piece.passage.text.strip()
    return piece.root["message"].string if isinstance(piece.value, dict) and len(piece.value) == 1 else None


def _as_arguments(piece: Leftover, any_json: bool) -> list[Arguments]:
    if isinstance(piece, Loose):
        return [written_arguments(piece.passage)] if _JSON_LIKE.search(piece.passage.text) else []
    root = piece.root
    if isinstance(root.value, dict) and root.value.keys() == {"arguments"}:
        return [text_arguments(root["arguments"])]
    if broken := as_written(root):
        return [written_arguments(broken)]
    if not any_json or _is_from_har(piece):
        return []
    if _is_log_record(root) and (logged := _logged_arguments(root)):
        return [logged]
    several = isinstance(root.value, list) and root.value and all(isinstance(item, dict) for item in root.value)
    return (
        [Arguments("value", None, root.json_text)] if not root else [*map(value_arguments, root if several else [root])]
    )


def _is_from_har(document: Document) -> bool:
    """A browser's recording holds many bodies that have nothing to do with tools."""
    return not isinstance(document, Line) and any(layer.startswith("HAR") for layer in document.passage.layers)


def _is_log_record(root: Cursor) -> bool:
    return key_of(root.value, *_LEVELS) is not None and key_of(root.value, *_TIMES) is not None


def _logged_arguments(record: Cursor) -> Arguments | None:
    """The member that is named for arguments, or else the only one that holds an object."""
    if key := key_of(record.value, "arguments", "args", "toolInput", "toolArgs"):
        return text_arguments(record[key])
    held = []
    for key, value in record.value.items():
        if isinstance(value, dict):
            held.append(value_arguments(record[key]))
        elif isinstance(value, str) and "{" in value:
            for piece in pieces_in(record[key].string_text("JSON log record")):
                held += _as_arguments(piece, any_json=True) if isinstance(piece, Leftover) else []
    return held[0] if len(held) == 1 else None
