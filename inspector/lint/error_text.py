"""Reads a provider's error: which rules it invokes, and where it points."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from inspector.lint.providers import RULES
from inspector.model.values import Path

_MAX_LENGTH = 200_000
_MAX_COMPLAINTS = 50
_REACH = 600  # how far from a complaint its place may be named

_ESCAPED_QUOTE = re.compile(r"\\u00(?:22|27|60)|&quot;|&#x?(?:39|27);")
_TOOL_NAME = re.compile(
    r"schema for function (\S+?):|because (\S+) functionDeclaration|declaration found: ([\w.:-]*\w)"
    r"|the tool (\S+) is already|validate tool (\S+?):",
    re.IGNORECASE,
)
_TOOL_INDEX = re.compile(
    r"(?:\btools(?:\[(?P<group>\d{1,6})\])\.)?function_?declarations\[(?P<declaration>\d{1,6})\]"
    r"|\b(?:tools|functions)(?:[.\[]|, )(?P<index>\d{1,6})\]?(?P<member>\.member)?",
    re.IGNORECASE,
)
_HISTORY = re.compile(r"\b(?:messages|input|contents)(?:\.\[\d+\]|[.\[]\d+\]?)(?:\.\w+|\[\d+\])*")
_CONTEXT = re.compile(r"in context=\(([^()]*)\)", re.IGNORECASE)
_GEMINI_PATH = re.compile(r"\]\.parameters((?:\.(?:properties\[[^\]]*\](?:\.value)?|items|any_of\[\d{1,6}\]))*)")
_EXTRA_FIELD = re.compile(r"\btools\.\d+\.(?:custom\.)?(\w+): extra inputs", re.IGNORECASE)
_VERTEX_PATH = re.compile(r"functionDeclaration parameters\.(\S+) schema")
_GEMINI_STEP = re.compile(r"properties\[([^\]]*)\](\.value)?|any_of\[(\d+)\]|items")


@dataclass(frozen=True, slots=True)
class Complaint:
    quote: str
    rule_ids: tuple[str, ...]  # one wording can stand for several rules; none if we do not know it
    tool_name: str | None = None
    tool_index: tuple[int, ...] = ()  # from 0, outermost first
    index_as_said: str = ""
    # Within the schema; None if it names no place. After "properties", an integer is a position.
    schema_path: Path | None = None
    history_path: str | None = None
    field: str | None = None  # of the tool, which the provider does not know


def normalise(text: str) -> str:
    """Without the quotes, escapes and line breaks in which reports of one error differ."""
    text = re.sub(r"\\[nrt]", " ", _ESCAPED_QUOTE.sub("", text[:_MAX_LENGTH]))
    return " ".join(re.sub(r"[\\\"'`‘’“”]", "", text).split())


@cache
def _wordings() -> dict[str, re.Pattern[str]]:
    rules = (rule for by_id in RULES.values() for rule in by_id.values())
    return {rule.id: re.compile(rule.says, re.IGNORECASE) for rule in rules if rule.says}


def complaints(error: str) -> Iterator[Complaint]:
    text = normalise(error)
    by_span: dict[tuple[int, int], list[str]] = {}
    for rule_id, wording in _wordings().items():
        for found in wording.finditer(text):
            by_span.setdefault(found.span(), []).append(rule_id)
    spans = sorted(by_span)[:_MAX_COMPLAINTS]
    if not spans:
        yield _complaint(text[:_REACH], "", ())
    floor = 0
    for number, (start, end) in enumerate(spans):
        ceiling = spans[number + 1][0] if number + 1 < len(spans) else len(text)
        before = text[max(min(floor, start), start - _REACH) : end]
        yield _complaint(before, text[end:ceiling][:_REACH], tuple(by_span[start, end]))
        floor = end


def _complaint(before: str, after: str, rule_ids: tuple[str, ...]) -> Complaint:
    """`before` ends with the wording that we know. A place is named there, or failing that, just `after`."""
    sentence = before + re.split(r"(?<=\.) (?!Missing|Extra)|, (?:type|param|status|code):|[}*]", after, maxsplit=1)[0]
    quote = re.split(r"\b(?:message|description): |\* ", sentence)[-1].strip(" .,{}")
    named = _last(_TOOL_NAME, sentence)
    indexed = _last(_TOOL_INDEX, sentence) or (None if named else _TOOL_INDEX.search(after))
    history = None if named or _last(_TOOL_INDEX, sentence) else _last(_HISTORY, sentence)
    return Complaint(
        quote,
        rule_ids,
        tool_name=next(filter(None, named.groups())) if named else None,
        tool_index=_index(indexed) if indexed else (),
        index_as_said=indexed[0] if indexed else "",
        schema_path=_schema_path(sentence),
        history_path=history[0] if history else None,
        field=field[1] if (field := _last(_EXTRA_FIELD, sentence)) else None,
    )


def _last(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    return next(reversed(list(pattern.finditer(text))), None)


def _index(found: re.Match[str]) -> tuple[int, ...]:
    if found["declaration"]:
        return tuple(int(number) for number in (found["group"], found["declaration"]) if number)
    return (int(found["index"]) - bool(found["member"]),)  # Bedrock counts members from 1


def _schema_path(sentence: str) -> Path | None:
    if context := _last(_CONTEXT, sentence):
        return tuple(filter(None, map(str.strip, context[1].split(","))))
    if dotted := _last(_VERTEX_PATH, sentence):
        return tuple(step for name in dotted[1].split(".") for step in ("properties", name))
    if (found := _last(_GEMINI_PATH, sentence)) is None:
        return None
    path: list[str | int] = []
    for name, positional, branch in (step.groups() for step in _GEMINI_STEP.finditer(found[1])):
        if name is not None:
            path += ["properties", int(name[:6]) if positional and name.isdecimal() else name]
        else:
            path += ["anyOf", branch] if branch else ["items"]
    # "a.items: missing field" is about `a`, which lacks it.
    return tuple(path[:-1] if sentence.startswith(": missing field", found.end()) else path)
