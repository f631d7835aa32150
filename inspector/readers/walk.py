"""Finding known shapes anywhere in a document. A shape is never entered, so JSON inside one is only data."""


from inspector.model.calls import ToolList
from inspector.readers import call_shapes, mcp, result_shapes
from inspector.readers.containers import pieces_in
from inspector.readers.ledger import Ledger, Telling
from inspector.readers.tool_shapes import could_be_tool, is_schema, is_tool, tool_list, tools_at
from inspector.syntax.document import Cursor, Document


class Walker:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.mcp = mcp.McpTraffic(ledger)
        self.count = 0

    def read(self, document: Document, defining: bool) -> bool:
        self.count += 1
        root = document.root
        if defining and (root.value == [] or (isinstance(root.value, list) and all(map(could_be_tool, root.value)))):
            self.ledger.declare(tool_list(root), "server")
            return True
        if defining and could_be_tool(root.value):
            self.ledger.declare(ToolList(tuple(tools_at(root))), "more")
            return True
        return self.visit(root, Telling(self.count))

    def finish(self) -> None:
        self.mcp.finish()

    def visit(self, cursor: Cursor, telling: Telling, listed: bool = False) -> bool:
        value = cursor.value
        if isinstance(value, str) and value[:1] == "{":
            return any(
                [self.visit(p.root, telling) for p in pieces_in(cursor.string_text()) if isinstance(p, Document)]
            )
        if isinstance(value, list):
            if value and all(map(is_tool, value)):
                self.ledger.declare(tool_list(cursor), "server")
                return True
            telling = Telling(self.count)
            return any([self.visit(item, telling, listed) for item in cursor])
        if not isinstance(value, dict) or is_schema(value):
            return False
        if mcp.is_message(value):
            self.mcp.read(cursor)
        elif value.get("format") == mcp.SNAPSHOT_FORMAT:
            mcp.read_snapshot(cursor, self.ledger)
        elif is_tool(value):
            self.ledger.declare(ToolList(tuple(tools_at(cursor))), "more")
        elif shape := call_shapes.shape_of(value, listed):
            self.ledger.merge(shape.read(cursor), telling)
        elif result_shape := result_shapes.shape_of(value):
            answer = result_shape.read(cursor)
            self.ledger.answer(answer.id, answer.result)
        else:
            found = isinstance(value.get("tools"), list)
            if found:
                self.ledger.declare(tool_list(cursor["tools"], value))
            return (
                any([self.visit(cursor[key], telling, key == "tool_calls") for key in value if key != "tools"]) or found
            )
        return True
