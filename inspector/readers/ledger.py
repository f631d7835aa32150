"""What format readers write to: tools, calls, results and findings, which it turns into a Reading."""

from collections.abc import Mapping
from typing import cast

from inspector.model.calls import Call, Reading, Result, Seen, Tool, ToolList
from inspector.model.findings import Finding, Hop
from inspector.readers.declarations import Declarations, Reach
from inspector.readers.entry import Entry
from inspector.readers.recurrence import Recurrences, Telling
from inspector.syntax.document import Cursor

__all__ = ["Entry", "Ledger", "Telling"]


class Ledger:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.declarations = Declarations()
        self.findings: list[Finding] = []
        self.provider_errors: dict[str, None] = {}
        self.formats: dict[str, None] = {}  # of the input being read
        self._by_id: dict[str, Entry] = {}
        self._recurrences = Recurrences()
        self._seen: list[Seen] = []
        self._names: set[str] = set()  # of the tools in the input being read
        self._first_entry = 0
        self._inherited: Mapping[str, Tool] | None = None  # in force when the input being read began
        self._borrowers: list[Entry] = []

    def saw(self, format: str) -> None:
        self.formats[format] = None

    def report(self, finding: Finding) -> None:
        """A finding about the input as a whole."""
        self.findings.append(finding)

    def report_orphan(self, message: str, at: Cursor) -> None:
        self.report(Finding("orphan-result", "warning", Hop.FEEDBACK, message, place=at.json_text().place()))

    def declare(self, tools: ToolList, reach: Reach = "all", complete: bool = True) -> None:
        self._names.update(tool.name for tool in tools.tools)
        self._inherited = None
        self.declarations.declare(tools, reach)

    def add(self, entry: Entry) -> Entry:
        """A call that is known to be new."""
        if entry.tools is None:
            entry.tools = self.declarations.in_force()
            if self._inherited is not None:
                self._borrowers.append(entry)
        self.entries.append(entry)
        self.formats[entry.format] = None
        if entry.id is not None:
            self._by_id[entry.id] = entry
        return entry

    def merge(self, entry: Entry, telling: Telling) -> Entry:
        """A call that may have been seen before. Gives the entry that stands for it."""
        known = self._recurrences.earlier(entry, telling)
        if known is None:
            known = self.add(entry)
        else:
            self.saw(entry.format)
            known.run_by_provider |= entry.run_by_provider
            if known.id is not None:
                self._by_id[known.id] = known
        telling.entries.add(known)
        return known

    def find(self, call_id: str | None) -> Entry | None:
        """The latest call with this id."""
        return None if call_id is None else self._by_id.get(call_id)

    def answer(self, call_id: str | None, result: Result) -> Entry | None:
        entry = self.find(call_id)
        if entry:
            entry.result = result
        return entry

    def end_input(self, name: str, layers: tuple[str, ...]) -> None:
        calls = len(self.entries) - self._first_entry
        self._seen.append(Seen(name, tuple(self.formats), layers, calls, len(self._names)))
        self.formats, self._names, self._first_entry = {}, set(), len(self.entries)
        self._inherited = self.declarations.in_force()

    def close(self, given: Mapping[str, Tool]) -> Reading:
        """`given` are the tools that apply to every call."""
        self._recurrences, self._by_id = Recurrences(), {}
        self._settle_tools(given)
        calls = _parents_first(self.entries)
        self.entries = []
        for index, entry in enumerate(calls):  # in place, so that a large log is never held twice
            cast(list[Call], calls)[index] = entry.freeze()
        return Reading(
            calls=cast(list[Call], calls),
            tools=tuple({**self.declarations.latest, **given}.values()),
            tool_lists=tuple(self.declarations.lists),
            findings=tuple(self.findings),
            seen=tuple(self._seen),
            provider_errors=tuple(self.provider_errors),
        )

    def _settle_tools(self, given: Mapping[str, Tool]) -> None:
        every = self.declarations.latest if self.declarations.lists else None
        for entry in self._borrowers:  # files come in any order, so another file's list is not the last word
            if entry.tools is not None and entry.name not in entry.tools:
                entry.tools = None
        joined: dict[int, tuple[Mapping[str, Tool], Mapping[str, Tool]]] = {}
        for entry in self.entries:
            tools = every if entry.tools is None else entry.tools
            if given and tools is not None:
                if id(tools) not in joined:
                    joined[id(tools)] = tools, {**tools, **given}
                tools = joined[id(tools)][1]
            entry.tools = tools


def _parents_first(entries: list[Entry]) -> list[Entry]:
    """In order, with each sub-call after its parent."""
    parent_ids = {entry.parent for entry in entries if entry.parent is not None}
    if not parent_ids:
        return entries
    parents = {entry.id: entry for entry in reversed(entries) if entry.id in parent_ids}
    children: dict[Entry | None, list[Entry]] = {}
    for entry in entries:
        parent = None
        if entry.parent is not None:
            parent = parents.get(entry.parent)
        children.setdefault(parent, []).append(entry)
        if entry.id in parent_ids:
            parents[entry.id] = entry
    ordered: list[Entry] = []
    stack = children.pop(None, [])[::-1]
    while stack:
        ordered.append(stack.pop())
        stack += children.pop(ordered[-1], [])[::-1]
    return ordered + [entry for circular in children.values() for entry in circular]
