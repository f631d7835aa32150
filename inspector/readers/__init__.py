"""From the user's inputs to tools, calls and results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from inspector.model.calls import Input, Reading, Tool
from inspector.model.findings import Finding
from inspector.model.wording import counted
from inspector.readers import bare
from inspector.readers.containers import Line, Loose, pieces
from inspector.readers.failures import is_error_text
from inspector.readers.ledger import Account, Ledger
from inspector.readers.logs import LogReader
from inspector.readers.model_text import read_model_text
from inspector.readers.walk import Walker
from inspector.syntax.document import Document

_LOOKED_FOR = (
    "No tool call was found. Looked for: OpenAI, Anthropic, Gemini, Bedrock, Ollama and MCP calls and streams; "
    "LangChain and Vercel AI SDK messages; telemetry spans; coding agents' logs; calls in a model's text; and "
    "`{name, arguments}`."
)
_BARE_NEEDS_TOOLS = " If this is a call's arguments, add the tool's definition."


def read(
    inputs: Sequence[Input], definitions: Sequence[Input] = (), progress: Callable[[int], None] | None = None
) -> Reading:
    """Either list may hold calls and tools. What `definitions` declare applies to every call."""
    reader = _Reader(progress)
    for source in definitions:
        reader.read(source, defining=True)
    given = dict(reader.ledger.declarations.latest)
    reader.ledger.set_calls_aside()  # a request that is given for its tools also replays a history
    for source in inputs:
        reader.read(source, defining=False)
    return reader.finish(given, expects_calls=bool(inputs))


@dataclass(slots=True)
class _InputState:
    """One input, as far as it has been read."""

    account: Account
    leftovers: list[bare.Leftover] = field(default_factory=list)
    has_shapes: bool = False
    skipped: int = 0  # documents with no known shape, beside calls


class _Reader:
    def __init__(self, progress: Callable[[int], None] | None) -> None:
        self.ledger = Ledger()
        self._walker = Walker(self.ledger)
        self._logs = LogReader(self.ledger)
        self._progress = progress
        self._bytes_read = 0
        self._inputs: list[_InputState] = []

    def read(self, source: Input, defining: bool) -> None:
        state = _InputState(Account(source.name))
        self._inputs.append(state)
        self.ledger.begin_input(state.account)
        entries, first = self.ledger.entries, len(self.ledger.entries)
        for piece in pieces(source, self._report_progress if self._progress else None):
            if isinstance(piece, Finding):
                self.ledger.report(piece)
            elif not self._take(piece, source.name, defining):
                if len(entries) == first:
                    state.leftovers.append(piece)
                else:
                    state.skipped += isinstance(piece, Document)
            elif not state.has_shapes:
                state.has_shapes, state.account.layers = True, piece.passage.layers
        self._walker.end_input()
        if defining or not self.ledger.declarations.latest:
            state.leftovers = bare.declare_schemas(state.leftovers, self.ledger, defining)
        self.ledger.end_input()
        if self._progress:
            self._bytes_read += source.size

    def finish(self, given: dict[str, Tool], expects_calls: bool) -> Reading:
        self._logs.finish()
        # Beside real traffic, a file of unknown JSON is more likely an unrelated body than bare arguments.
        may_be_arguments = bool(given) or not self.ledger.entries
        for state in self._inputs:
            self._read_leftovers(state, may_be_arguments)
        self._walker.finish()
        reading = replace(self.ledger.close(given), seen=tuple(state.account.as_seen() for state in self._inputs))
        if reading.calls or reading.tool_lists:
            return reading
        unknown = [piece for state in self._inputs for piece in state.leftovers if isinstance(piece, Document)]
        note = Finding("no-call-found", "note", None, _LOOKED_FOR + (_BARE_NEEDS_TOOLS if unknown else ""))
        return replace(
            reading,
            findings=(*reading.findings, note) if expects_calls else reading.findings,
            other_json=[piece.passage for piece in unknown],
        )

    def _report_progress(self, done: int) -> None:
        if self._progress:
            self._progress(self._bytes_read + done)

    def _take(self, piece: Document | Loose, source: str, defining: bool) -> bool:
        if isinstance(piece, Loose):
            if read_model_text(piece.passage, self.ledger):
                return True
            if refused := is_error_text(piece.passage.text):
                self.ledger.saw("provider error")
                self.ledger.provider_errors[piece.passage.text.strip()] = None
            return refused
        if self._logs.take(piece, source):
            return True
        found = self._walker.read(piece, defining)
        if found and isinstance(piece, Line):
            piece.value = None  # calls keep their line, to find exact text in it, but need no more of its value
        return found

    def _read_leftovers(self, state: _InputState, may_be_arguments: bool) -> None:
        account, ledger = state.account, self.ledger
        if state.leftovers and not state.has_shapes:
            account.layers = state.leftovers[0].passage.layers
        if any(format.endswith(" stream") for format in account.formats):
            return  # most of a stream's events have nothing to do with tools
        has_calls, any_json = account.calls > 0, may_be_arguments and bool(ledger.declarations.latest)
        ledger.begin_input(account)
        for piece in state.leftovers:
            if not has_calls and bare.add_calls(piece, ledger, any_json):
                continue
            if ledger.declarations.lists and (words := bare.plain_words(piece)):
                ledger.provider_errors[words] = None  # beside tools, lint may know them as an error's
            elif isinstance(piece, Document):
                state.skipped += 1
        ledger.end_input()
        if state.skipped and (ledger.entries or ledger.declarations.lists):
            documents = counted(state.skipped, "JSON document")
            message = f"Left out {documents} in {account.source} with no call, result or tool in any known shape"
            ledger.report(Finding("unread-documents", "note", None, message))
