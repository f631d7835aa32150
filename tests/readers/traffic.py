"""Small builders of traffic, and plain views of a Reading."""

import json

from inspector.model.calls import Input
from inspector.readers import read

SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}
OSLO = {"city": "Oslo"}
USER = {"role": "user", "content": "Hello"}


def reading(*inputs, tools=()):
    def named(prefix, values):
        texts = (value if isinstance(value, str) else json.dumps(value) for value in values)
        return [Input(f"{prefix}{number}", text) for number, text in enumerate(texts)]

    return read(named("input", inputs), named("tools", tools))


def lines(*documents):
    return "\n".join(map(json.dumps, documents))


def sent(found):
    return [(call.name, call.arguments.exact().text) for call in found.calls]


def outcomes(found):
    return [call.result and call.result.outcome for call in found.calls]


def told(found):
    return [call.result and call.result.text() for call in found.calls]


def faults(found):
    """Each finding's call (None for the input), code and severity."""
    of_calls = [(number, finding) for number, call in enumerate(found.calls) for finding in call.findings]
    return [(number, each.code, each.severity) for number, each in [*of_calls, *((None, f) for f in found.findings)]]


def chat_tool(name="weather", schema=SCHEMA):
    return {"type": "function", "function": {"name": name, "parameters": schema}}


def mcp_tool(name="weather", schema=SCHEMA):
    return {"name": name, "inputSchema": schema}


def chat_call(call_id="call_Ab", arguments='{"city": "Oslo"}', name="weather"):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def assistant(*calls):
    return {"role": "assistant", "tool_calls": list(calls)}


def tool_message(call_id="call_Ab", content="sunny"):
    return {"role": "tool", "tool_call_id": call_id, "content": content}


def request(*messages, **settings):
    return {"model": "m", "messages": list(messages), **settings}


def response(message, finish_reason="tool_calls"):
    return {"model": "m", "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


def tool_use(call_id="toolu_Ab", arguments=OSLO, name="weather"):
    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}


def tool_result(call_id="toolu_Ab", **more):
    return {"type": "tool_result", "tool_use_id": call_id, "content": "sunny", **more}


def turn(role, *blocks):
    return {"role": role, "content": list(blocks)}


def gemini_turn(role, *parts):
    return {"role": role, "parts": list(parts)}


def rpc(request_id, method=None, **members):
    return {"jsonrpc": "2.0", "id": request_id, **({"method": method} if method else {}), **members}
