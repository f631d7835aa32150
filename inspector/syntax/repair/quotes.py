"""Finds where a string ends, when its quotes cannot be trusted.

A quote ends the string if JSON reads on from it. Where several do, the string's own brackets and pairs of quotes, and
the keys that the schema declares, choose between them.
"""

import re
from typing import NamedTuple

from inspector.model.text import Span
from inspector.syntax.repair import faults
from inspector.syntax.repair.patterns import (
    BARE_KEY,
    COMMA,
    GAP,
    LOOSE_KEY,
    QUOTE,
    QUOTE_TOKEN,
    end_of,
    key_at,
)
from inspector.syntax.repair.scan import Scan
from inspector.syntax.tree import STRING

_GAP = re.compile(GAP)
_COMMAS = re.compile(rf"(?:{COMMA}{GAP}){{1,8}}+")
_CLOSERS = re.compile(rf"(?:[}}\])]{GAP}(?:,{GAP}(?=[}}\]]))?){{1,220}}+")
_ITEM = re.compile(
    rf"[rub]?{QUOTE}|[{{\[(]|[-+.]?\d|(?i:true|false|null|none|nan)\b|\.\.\.|…|{BARE_KEY}\s*+(?:[,\]]|\Z)|-\Z"
)
_ITEM_WITHOUT_COMMA = re.compile(rf"""(?:(?=\s|"\w)\s*+(?:{STRING}|'[^'\n]*+'))(?:\s*+[,\]]|\s++["'])""")
_KEY_AT_THE_END = re.compile(rf"""(?s:"[^"\\]*+(?:\\.[^"\\]*+)*+["\\]?|{QUOTE}?{BARE_KEY}{QUOTE}?|{QUOTE})\s*+\Z""")
_KEY_ALONE = re.compile(rf'"{BARE_KEY}"(?:\s*+[,}}]|\s++["\d\[{{tfn]|"{BARE_KEY}":)|\.\.\.|…|\{{')
_OPERATION = re.compile(r""" ?\+ ?["']| \+ \w| ?\* ?\d++\s*+[,}+]|\.(?:repeat|join|format)\(| //[^"\n]{0,300}+\Z""")
# More of the same string: the next quote opens no object, and the string's true end is still to come.
_MORE_STRING = re.compile(r'(?:[^"{]|\{(?!\s*+")){0,2000}+"(?s:.{0,2000}?)(?<=")\s*+[,}\]]')
_BEFORE_NEXT_KEY = re.compile(r'(?P<escaped>\\")?(?:,\s*|\r?\n\s*)\Z')
_WINDOWS_ROOT = re.compile(r"[A-Za-z]:\\(?!\\)|\.{0,2}[\w ]{0,40}\\[^\\\"/bfnrtu']")
_MAX_CHUNK = 200

_TO_STRAIGHT_QUOTE = re.compile(r'[^"\\]*+(?:\\.[^"\\]*+)*+"', re.DOTALL)
_CLOSING_QUOTES = {
    '"': '["“”]',
    "'": "'",
    "`": "`",
    '"""': '"""(?!")',
    "'''": "'''(?!')",
    '\\"': r'\\?"',
    "\\'": r"\\?'",
    "‘": "[’‘']",
    "’": "[’']",
    **dict.fromkeys("“”„＂", '["“”＂]'),
    **dict.fromkeys(('<|"|>', '<|">', "<escape>"), QUOTE_TOKEN),
}
_LANDMARKS = {
    opener: re.compile(rf"(?P<quote>{closing})|\\.|[(\[{{]|[)\]}}]", re.DOTALL)
    for opener, closing in _CLOSING_QUOTES.items()
}
_OPENER_OF = {")": "(", "]": "[", "}": "{"}


class Ending(NamedTuple):
    quote: Span  # empty if the closing quote is missing
    inner: int | None = None  # the first quote that was passed over, if it could have ended the string


def find_ending(scan: Scan, opener: str, start: int) -> Ending | None:
    """How the string whose content begins at `start` ends. None if it never does."""
    text = scan.text
    first = _TO_STRAIGHT_QUOTE.match(text, start) if opener == '"' else None
    if first:
        if _reads_on(scan, first.end(), trusting=True):
            return Ending(Span(first.end() - 1, first.end()))
        if lost := _end_before_next_key(scan, start, first.end() - 1):
            return Ending(lost)
    ending = _search(scan, opener, start)
    if ending is None and first and text[-20:].rstrip().endswith(("}", "]")) and text.find('"', first.end()) < 0:
        # The text seems whole, so the fault lies in what follows the string.
        return Ending(Span(first.end() - 1, first.end()))
    return ending


def _end_before_next_key(scan: Scan, start: int, quote: int) -> Span | None:
    """In `"Oslo, "days": 2` the first quote opens the next key."""
    text, container = scan.text, scan.open[-1]
    key = key_at(text, quote)
    if key is None or not container.is_object or not (container.awaits(key) or not container.hint.keys):
        return None
    found = _BEFORE_NEXT_KEY.search(text, max(start, quote - 80), quote)
    if not found or text[found.start() - 1] in "“”{":
        return None
    if not found["escaped"]:
        return Span(found.start(), found.start())
    is_path = "\\" in text[start : found.start()] or text[start + 1 : start + 2] == ":"
    return Span(found.start() + is_path, found.end("escaped"))


def _search(scan: Scan, opener: str, start: int) -> Ending | None:
    text = scan.text
    is_path = opener in "\"'" and bool(_WINDOWS_ROOT.match(text, start))
    brackets: list[str] = []
    quoting = False  # within a pair of inner quotes
    curly_depth = 0
    inner: int | None = None
    fallback: Ending | None = None
    reached = len(text)
    for found in _LANDMARKS[opener].finditer(text, start):
        mark, (at, after) = found[0], found.span()
        if fallback and at - fallback.quote.end > scan.spare.left:
            reached = at
            break
        if mark in "([{":
            brackets.append(mark)
        elif mark in _OPENER_OF:
            if brackets[-1:] == [_OPENER_OF[mark]]:
                brackets.pop()
        elif not found["quote"]:
            if is_path and mark[1] == opener and inner is None and _ends_before_more(scan, after):
                return Ending(Span(at + 1, after))
        elif opener == '"' and mark != '"':
            if curly_depth == 0 and inner is None and _ends_before_more(scan, after):
                return Ending(Span(at, after))
            curly_depth = curly_depth + 1 if mark == "“" else max(curly_depth - 1, 0)
        else:
            ending = Ending(Span(at, after), inner)
            closes_own_bracket = quoting and brackets[-1:] == [_OPENER_OF.get(_next_character(text, after))]
            if not closes_own_bracket and _reads_on(scan, after, trusting=inner is None):
                if not quoting or (brackets[-1:] != ["{"] and not fallback and _awaited_key_follows(scan, after)):
                    return ending
                if brackets[-1:] != ["{"] or _awaited_key_follows(scan, after):
                    fallback = fallback or ending
            inner = at if inner is None else inner
            quoting = not quoting and not _stands_alone(text, at)
    if fallback:
        scan.spare.left -= reached - fallback.quote.end
    return fallback


def _stands_alone(text: str, at: int) -> bool:
    """An inch mark, an apostrophe or a quoted quote, which opens no quotation."""
    return text[at - 1].isdigit() or text.startswith("'\"'", at - 1) or (text[at] in "'’" and text[at - 1].isalpha())


def _next_character(text: str, at: int) -> str:
    at = end_of(_GAP, text, at)
    return text[at : at + 1]


def _ends_before_more(scan: Scan, at: int) -> bool:
    """Stricter than reading on, for a mark that is no closing quote in JSON: the text may simply be cut off here."""
    text = scan.text
    at = end_of(_GAP, text, at)
    if closers := _CLOSERS.match(text, at):
        if closers.end() == len(text):
            return "".join(closers[0].split()) == "".join(container.closer for container in reversed(scan.open))
        at = closers.end()
    following = end_of(_COMMAS, text, at)
    is_quoted = text[following : following + 1] in ('"', "“", "'", "{")
    return following > at and is_quoted and (not scan.open[-1].is_object or bool(closers or key_at(text, following)))


def _awaited_key_follows(scan: Scan, at: int) -> bool:
    key = key_at(scan.text, end_of(_COMMAS, scan.text, end_of(_GAP, scan.text, at)))
    return key is not None and scan.open[-1].awaits(key)


def _reads_on(scan: Scan, end: int, *, trusting: bool) -> bool:
    """Whether the text after a value makes sense. `trusting` allows for other faults there."""
    text, container = scan.text, scan.open[-1]
    at = end_of(_GAP, text, end)
    following = end_of(_COMMAS, text, at)
    if following == len(text):
        return True
    if closers := _CLOSERS.match(text, following):
        return _reads_on_from_closers(scan, closers, trusting)
    if following == at:
        return _reads_on_without_comma(scan, end, at, trusting)
    if not container.is_object:
        return text[at] != ";" and bool(_ITEM.match(text, following))
    if key := LOOSE_KEY.match(text, following):
        is_expected = trusting or container.awaits(key["name"])
        return bool(key["open"] and key["close"]) or (is_expected and _could_be_key(scan, key))
    if key_at(text, following) is not None or _KEY_AT_THE_END.match(text, following):
        return True
    return trusting and bool(_KEY_ALONE.match(text, following))


def _could_be_key(scan: Scan, key: re.Match[str]) -> bool:
    """In `f(a="", b="c")` the `b` is code, unless the arguments themselves are written in that way."""
    return scan.text.startswith(":", key.end()) or scan.draft.has(faults.WRONG_SEPARATOR)


def _reads_on_without_comma(scan: Scan, end: int, at: int, trusting: bool) -> bool:
    text, container = scan.text, scan.open[-1]
    if trusting and _OPERATION.match(text, end):
        return True
    if not container.is_object:
        return trusting and bool(_ITEM_WITHOUT_COMMA.match(text, end))
    key = LOOSE_KEY.match(text, at)
    if not key:
        return False
    if key["open"] and key["close"]:
        return trusting or container.awaits(key["name"])
    if key["close"] or not text[end].isspace() or not text.startswith(":", key.end()):
        return False
    return container.awaits(key["name"]) or (trusting and not container.hint.keys and "\n" in text[end:at])


def _reads_on_from_closers(scan: Scan, closers: re.Match[str], trusting: bool) -> bool:
    text, after = scan.text, closers.end()
    if closers[0][0] != scan.open[-1].closer:
        is_last = after == len(text)
        if not (trusting and is_last if closers[0][0] == ")" else trusting or is_last):
            return False
    if after == len(text):
        return True
    following = end_of(_COMMAS, text, after)
    if key_at(text, following) is not None and text[following] in "\"'“":
        return True
    if sum(map(closers[0].count, "}])")) >= len(scan.open):
        # Prose that is joined to the brace is believed only after a string and a brace that are both sound.
        is_apart = text[after - 1] not in "}])" or text[after] in "{,;"
        is_believed = is_apart or (trusting and closers[0][0] == scan.open[-1].closer)
        return repeats_the_end(text, after) or (is_believed and not _MORE_STRING.match(text, after))
    if following == after:
        return text[after] in "{["
    return following == len(text) or bool(_ITEM.match(text, following)) or key_at(text, following) is not None


def repeats_the_end(text: str, at: int) -> bool:
    """Whether the rest of the text is a second copy of the chunk before it."""
    return len(text) - at <= _MAX_CHUNK and text.endswith(text[at:].rstrip(), 0, at)
