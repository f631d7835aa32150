"""Deciding whether a call is new, or one that the input has already shown."""

import json
import re
from collections import Counter, deque
from collections.abc import Hashable
from dataclasses import dataclass, field

from inspector.model.calls import Arguments
from inspector.readers.entry import Entry

# Some servers number calls afresh in each turn: `call_0`, `functions.search:0`.
_COUNTER_ID = re.compile(r"(?:.*[\W_]|[a-z]*)\d{1,4}")


@dataclass(slots=True, eq=False)
class Telling:
    """One list of calls or messages. Calls in one telling are all different calls, whatever their ids."""

    document: int = 0
    replay: bool = False  # a history, which repeats what was said before
    conversation: Hashable = None  # equal for the histories of one conversation
    told: Counter[Hashable] | None = None
    entries: set[Entry] = field(default_factory=set)

    def count(self, key: Hashable) -> int:
        """How often `key` was told before."""
        if self.told is None:
            self.told = Counter()
        self.told[key] += 1
        return self.told[key] - 1


class Recurrences:
    def __init__(self) -> None:
        # Most ids occur once, so arguments are compared only from an id's second sighting on.
        self._only: dict[str, tuple[Entry, int, bool]] = {}
        self._repeated_ids: set[str] = set()
        self._same: dict[Hashable, list[Entry]] = {}
        self._last_document: dict[Entry, int] = {}
        self._not_replayed: dict[Hashable, deque[Entry]] = {}

    def earlier(self, entry: Entry, telling: Telling) -> Entry | None:
        """The call that `entry` repeats. If there is none, `entry` is remembered."""
        if entry.id is None:
            return self._without_id(entry, telling)
        if entry.id not in self._repeated_ids:
            if entry.id not in self._only:
                self._only[entry.id] = entry, telling.document, telling.replay
                telling.count((entry.format, entry.id))
                return None
            self._index(entry.id)
        return self._with_id(entry, telling)

    def _index(self, call_id: str) -> None:
        first, document, replay = self._only.pop(call_id)
        self._repeated_ids.add(call_id)
        self._same[_content(first)] = [first]
        self._last_document[first] = document
        if not replay:
            self._not_replayed[call_id] = deque([first])

    def _with_id(self, entry: Entry, telling: Telling) -> Entry | None:
        assert entry.id is not None
        counted = _COUNTER_ID.fullmatch(entry.id) is not None
        same = self._same.setdefault(_content(entry), [])
        # One message may hold a call in two formats, as LangChain's do, so each format is counted by itself.
        twin = telling.count((entry.format, entry.id)) > 0
        known = self._untold(same, entry, telling) if twin else (same[0 if telling.replay else -1] if same else None)
        if known and counted and not telling.replay and known.result and self._last_document[known] != telling.document:
            known = None
        if telling.replay and not counted and not twin and (waiting := self._not_replayed.pop(entry.id, None)):
            # A harness may replay a call with its arguments mended or emptied.
            known = known or waiting[-1]
            if not same:
                same.append(known)
        if known is None:
            same.append(entry)
            if not telling.replay:
                self._not_replayed[entry.id] = deque([entry])
        self._last_document[known or entry] = telling.document
        return known

    def _untold(self, same: list[Entry], entry: Entry, telling: Telling) -> Entry | None:
        """The first of the equal calls that this telling has not yet matched."""
        if not same:
            return None
        position = telling.count((entry.format, id(same))) + (same[0] in telling.entries)
        return same[position] if position < len(same) and telling.replay else None

    def _without_id(self, entry: Entry, telling: Telling) -> Entry | None:
        """Equal calls without ids are real. Only a history repeats one, and only in its own conversation."""
        content = _content(entry)
        if not telling.replay:
            self._not_replayed.setdefault(content, deque()).append(entry)
            return None
        same = self._same.setdefault((telling.conversation, content), [])
        position = telling.count((entry.format, content))
        if position < len(same):
            return same[position]
        waiting = self._not_replayed.get(content)
        known = waiting.popleft() if waiting else None
        same.append(known or entry)
        return known


def _content(entry: Entry) -> Hashable:
    return entry.id, entry.name, _fingerprint(entry.arguments)


def _fingerprint(arguments: Arguments) -> int:
    """Equal for arguments that differ only in spacing, key order, or in being text or a value."""
    try:
        value = json.loads(arguments.quick or "{}") if arguments.form == "text" else arguments.quick
        return hash(json.dumps(value, sort_keys=True))
    except (ValueError, RecursionError):
        return hash(str(arguments.quick))
