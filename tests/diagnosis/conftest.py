import json

import pytest

from inspector.model.calls import Arguments, Call, Tool
from inspector.model.text import Source


def _tool(name, schema, output_schema=None):
    definition = {"name": name, "inputSchema": schema, "outputSchema": output_schema}
    text = Source(json.dumps(definition, indent=2), "tools")
    return Tool(name, "mcp", definition, lambda: text, schema, output_schema, schema_path=("inputSchema",))


def _call(text, schema=None, name="run", form="text", **fields):
    if schema is not None:
        fields["tools"] = {"run": _tool("run", schema)}
    arguments = Arguments(form, json.loads(text) if form == "value" else text, lambda: Source(text, "call"))
    return Call("call_1", name, arguments, "test", **fields)


@pytest.fixture(scope="session")
def make_tool():
    return _tool


@pytest.fixture(scope="session")
def make_call():
    """A call to `run`, which has `schema` if one is given."""
    return _call
