"""From the user's inputs to tools, calls and results."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from inspector.model.calls import Input, Reading
from inspector.model.findings import Finding
from inspector.readers.bare import Leftovers
from inspector.readers.containers import pieces
from inspector.readers.ledger import Ledger
from inspector.readers.walk import Walker
from inspector.syntax.document import Document


def read(
    inputs: Sequence[Input], definitions: Sequence[Input] = (), progress: Callable[[int], None] | None = None
) -> Reading:
    ledger = Ledger()
    walker = Walker(ledger)
    given = {}
    rest = []
    for number, source in enumerate((*definitions, *inputs)):
        defining = number < len(definitions)
        left = Leftovers(source.name)
        before = len(ledger.entries)
        for piece in pieces(source, progress):
            if isinstance(piece, Finding):
                ledger.report(piece)
            elif not (isinstance(piece, Document) and walker.read(piece, defining)):
                left.pieces.append(piece)
        walker.finish()
        if len(ledger.entries) == before:
            if defining or not ledger.declarations.latest:
                left.declare_schemas(ledger, defining)
            rest.append(left)
        ledger.end_input(source.name, ())
        if defining:
            given = dict(ledger.declarations.latest)
    for left in rest:
        left.add_calls(ledger, bool(ledger.declarations.latest))
    reading = ledger.close(given)
    if reading.calls or reading.tool_lists:
        return reading
    return replace(reading, other_json=[passage for left in rest for passage in left.other_json()])
