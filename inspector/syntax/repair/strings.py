"""Reads one string or key, however it is quoted and escaped."""

import json
import re
import sys

from inspector.model.text import Span
from inspector.syntax.backslashes import VALID_ESCAPE, invalid_escapes, mistaken_escapes
from inspector.syntax.hints import Hint
from inspector.syntax.repair import faults
from inspector.syntax.patches import apply_patches
from inspector.syntax.repair.patterns import COLON, GAP, LOOSE_KEY, QUOTE
from inspector.syntax.repair.quotes import find_ending
from inspector.syntax.repair.scan import CutOff, Scan
from inspector.syntax.tree import STRING
from inspector.syntax.visible import character_name
from inspector.syntax.wording import describe

OPENING = re.compile(rf"""(?:(?P<prefix>[rub])(?=["']))?(?P<quote>\"\"\"(?!\s*+[,}}\]])|'''|{QUOTE})""")
_SOUND_CONTENT = re.compile(rf'(?:[^"\\\x00-\x1f]++|{VALID_ESCAPE})*+')
_WHOLE_KEY = re.compile(rf"(?s:{STRING}|'[^'\\]*+(?:\\.[^'\\]*+)*+')")
_AFTER_KEY = re.compile(rf"{GAP}(?:{COLON}|\Z)")
_UNFINISHED_KEY = re.compile(rf"{QUOTE}?[\w$@.-]*+\\?{QUOTE}?\s*+\Z")
_SPECIAL = re.compile(rf'{VALID_ESCAPE}|\\|["\x00-\x1f]')
_PYTHON_ESCAPE = re.compile(r"\\(?:x(?P<byte>[0-9a-fA-F]{2})|U(?P<wide>00[01][0-9a-fA-F]{5}))")
_ESCAPED_TWICE = re.compile(r'\\(\\\\?"|\\\\\\|\\[nrt])')


def read_string(scan: Scan, opening: re.Match[str], hint: Hint) -> None:
    ending = find_ending(scan, opening["quote"], opening.end())
    if ending is None:
        raise CutOff(f"inside {describe(scan.path())}")
    if ending.inner is not None:
        scan.draft.note(faults.INNER_QUOTE, ending.inner, ending.inner + 1)
    _rewrite(scan, Span(*opening.span()), ending.quote, hint)


def read_key(scan: Scan) -> str:
    text, start = scan.text, scan.at
    whole = _WHOLE_KEY.match(text, start)
    if whole is None and text[start] == '"':
        raise CutOff("inside a key")
    loose = None if whole and _AFTER_KEY.match(text, whole.end()) else LOOSE_KEY.match(text, start)
    if loose:
        opener, closer = Span(start, loose.start("name")), Span(loose.end("name"), loose.end())
    elif whole:
        opener, closer = Span(start, start + 1), Span(whole.end() - 1, whole.end())
    elif _UNFINISHED_KEY.match(text, start):
        raise CutOff("inside a key")
    else:
        scan.give_up("a key")
    earlier = len(scan.draft.patches)
    _rewrite(scan, opener, closer, Hint.of(None))
    key: str = json.loads(apply_patches(text, scan.draft.patches[earlier:], Span(start, scan.at))[0])
    return key


def _rewrite(scan: Scan, opener: Span, closer: Span, hint: Hint) -> None:
    text, draft = scan.text, scan.draft
    opening, closing = text[opener.start : opener.end], text[closer.start : closer.end]
    if opening != '"':
        draft.patch(*opener, '"')
    content = Span(opener.end, closer.start)
    if opening.startswith("r") or opening.startswith("<"):
        _escape_everything(scan, content)
    elif opening == closing == '\\"' and not invalid_escapes(text[content.start : content.end]):
        for found in _ESCAPED_TWICE.finditer(text, *content):
            draft.patch(*found.span(), json.loads(f'"{found[0]}"') if found[0] != '\\\\"' else '\\"')
    elif not _SOUND_CONTENT.fullmatch(text, *content):
        _mend_content(scan, content, hint, opening)
    if closing != '"':
        draft.patch(*closer, '"')
    if not opening == closing == '"':
        draft.note(_fault_of_quotes(opening, closing), opener.start, closer.end)
    scan.at = closer.end


def _fault_of_quotes(opening: str, closing: str) -> faults.Fault:
    if not opening or not closing:
        return faults.MISSING_QUOTE if opening or closing else faults.UNQUOTED_KEY
    if opening.startswith("<"):
        return faults.TOKEN_QUOTES
    if "\\" in opening + closing:
        return faults.ESCAPED_QUOTES
    return faults.SINGLE_QUOTES if (opening + closing).isascii() else faults.SMART_QUOTES


def _escape_everything(scan: Scan, content: Span) -> None:
    """Python's raw strings, and text between quote tokens, have no escapes."""
    scan.draft.patch(*content, as_json_string(scan.text[content.start : content.end])[1:-1])


def _mend_content(scan: Scan, span: Span, hint: Hint, opening: str) -> None:
    draft, content = scan.draft, scan.text[span.start : span.end]
    is_foreign = opening[-1:] in ("'", "`")  # Python or JavaScript, which have escapes that JSON lacks
    translated = _foreign_escapes(content, opening[-1]) if is_foreign else {}
    invalid = [at for at in invalid_escapes(content) if at not in translated]
    only_apostrophes = all(content.startswith("\\'", at) for at in invalid)
    literals = None if only_apostrophes else mistaken_escapes(content, hint, broken=True)
    meant = set(literals.offsets if literals else ())
    notation = f" in {literals.notation}" if literals else ""
    # A backslash may also be a needless escape, and a valid escape beside it may not have been meant as one.
    is_evident = literals is not None and len(invalid) == content.count("\\")
    has_both_line_breaks = "\n" in content and "\\n" in content

    for found in _SPECIAL.finditer(content):
        mark, offset = found[0], found.start()
        at = span.start + offset
        if offset in translated:
            length, replacement = translated[offset]
            draft.patch(at, at + length, replacement)
        elif mark == '"':
            draft.patch(at, at + 1, '\\"')
        elif mark[0] != "\\":
            escape, name = json.dumps(mark)[1:-1], character_name(mark).partition(" ")[2]
            certainty = "guess" if has_both_line_breaks else None
            draft.mend(faults.RAW_CONTROL, at, at + 1, escape, certainty, name=name, escape=escape)
        elif content.startswith("\\'", offset):
            draft.mend(faults.NEEDLESS_ESCAPE, at, at + 2, "'")
        elif mark == "\\" or offset in meant:
            draft.patch(at, at + 1, "\\" * (3 if mark == "\\\\" else 2))
    if first := next((span.start + at for at in invalid if not content.startswith("\\'", at)), None):
        draft.note(faults.BACKSLASH, first, first + 2, None if is_evident else "guess", notation=notation)


def _foreign_escapes(content: str, quote: str) -> dict[int, tuple[int, str]]:
    """By offset: the length of the escape, and how JSON writes the same."""
    translated = {}
    for at in invalid_escapes(content):
        if content.startswith(quote, at + 1):
            translated[at] = (2, quote)
        elif found := _PYTHON_ESCAPE.match(content, at):
            code_point = min(int(found["byte"] or found["wide"], 16), sys.maxunicode)
            translated[at] = (len(found[0]), json.dumps(chr(code_point))[1:-1])
    return translated


def as_json_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
