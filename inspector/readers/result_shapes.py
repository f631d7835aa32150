"""The shapes of results. An outcome is what the record says: without a flag, it is unknown."""

from dataclasses import dataclass
from functools import partial

from inspector.model.calls import Outcome, Result
from inspector.model.findings import Hop
from inspector.model.values import Json
from inspector.readers.call_shapes import (
    ANTHROPIC,
    BEDROCK,
    CHAT,
    GEMINI,
    GENAI,
    INTERACTIONS,
    LANGCHAIN,
    RESPONSES,
    VERCEL,
)
from inspector.readers.fields import content_size, content_text, key_of, label_of, member, spellings, value_of
from inspector.syntax.document import Cursor

# By `status`, `state` or `type`. In OpenAI's items, "completed" means only that the item is whole.
_OUTCOMES: dict[str, Outcome] = {
    "success": "ok",
    "output-available": "ok",
    "tool-output-available": "ok",
    "error": "error",
    "failed": "error",
    "error-text": "error",
    "error-json": "error",
    "tool-error": "error",
    "output-error": "error",
    "tool-input-error": "error",
    "tool-output-error": "error",
    "execution-denied": "denied",
    "output-denied": "denied",
    "tool-output-denied": "denied",
}
_VERCEL_OUTPUTS = ("text", "json", "content", "error-text", "error-json", "execution-denied")


@dataclass(frozen=True, slots=True)
class Answer:
    """A result, and what it says of the call that it answers."""

    format: str
    id: str | None
    name: str | None
    result: Result
    at: Cursor
    by_provider: bool = False
    interim: bool = False  # more results may follow


@dataclass(frozen=True, slots=True)
class ResultShape:
    format: str
    id_keys: tuple[str, ...]
    content_keys: tuple[str, ...] = ("content",)
    by_provider: bool = False

    def read(self, cursor: Cursor) -> Answer:
        value = cursor.value
        content = member(cursor, *self.content_keys)
        outcome = _flagged(value) or _shown_by(content.value, self)
        if self.format == VERCEL and _is_vercel_output(content.value):
            content = member(content, "value", "reason")
        return Answer(
            self.format,
            label_of(value, *self.id_keys),
            label_of(value, "name", "toolName"),
            result_of(content, outcome),
            cursor,
            self.by_provider,
            interim=value.get("status") == "running" or value.get("preliminary") is True,
        )


VERCEL_RESULT = ResultShape(VERCEL, ("toolCallId",), ("errorText", "error", "output", "result"))
PROVIDER_MCP_RESULT = ResultShape(RESPONSES, ("approvalRequestId", "id"), ("error", "output"), by_provider=True)
_RESPONSES_RESULT = ResultShape(RESPONSES, ("callId",), ("output",))
_CHAT_RESULT = ResultShape(CHAT, ("toolCallId",))
_LANGCHAIN_RESULT = ResultShape(LANGCHAIN, ("toolCallId",))
_SERVER_RESULT = ResultShape(ANTHROPIC, ("toolUseId",), by_provider=True)
_BY_TYPE = {
    "tool_result": ResultShape(ANTHROPIC, ("toolUseId",)),
    "function_call_output": _RESPONSES_RESULT,
    "custom_tool_call_output": _RESPONSES_RESULT,
    "function_result": ResultShape(INTERACTIONS, ("callId",), ("result",)),
    "tool_call_response": ResultShape(GENAI, ("id",), ("response", "result")),
    "server_tool_result": ResultShape(LANGCHAIN, ("toolCallId",), ("output",), by_provider=True),
    **dict.fromkeys(
        ("tool-result", "tool-error", "tool-output-available", "tool-output-error", "tool-output-denied"), VERCEL_RESULT
    ),
}
# Members whose value is one result.
BY_MEMBER = {
    **dict.fromkeys(spellings("toolResult"), ResultShape(BEDROCK, ("toolUseId",))),
    **dict.fromkeys(spellings("functionResponse"), ResultShape(GEMINI, ("id",), ("response",))),
}


def shape_of(value: dict[str, Json]) -> ResultShape | None:
    kind = value.get("type")
    if isinstance(kind, str):
        if shape := _BY_TYPE.get(kind):
            return shape
        if kind.endswith("_tool_result"):
            return _SERVER_RESULT
    if value.get("role") in ("tool", "function", "ipython"):
        return None if "parts" in value or _holds_results(value.get("content")) else _CHAT_RESULT
    return _LANGCHAIN_RESULT if value.get("tool_call_id") is not None and "content" in value else None


def result_of(content: Cursor, outcome: Outcome) -> Result:
    stopped_at = Hop.GATE if outcome == "denied" else None
    return Result(outcome, partial(content_text, content), content_size(content.value), stopped_at)


def mcp_result(response: Cursor) -> Result:
    """The result in a JSON-RPC response to `tools/call`."""
    if error := response["error"]:
        code = label_of(error.value, "code")
        told = error["message"] if error["message"].string else error
        return Result("error", partial(content_text, told), content_size(told.value), reason=f"JSON-RPC error {code}")
    result = response["result"]
    content = result["content"]
    key = next((key for key in spellings("structuredContent") if key in (result.value or ())), None)
    return Result(
        "error" if value_of(result.value, "isError") is True else "ok",
        partial(content_text, content),
        content_size(content.value),
        structured=result[key].json_text if key and (result[key] or key == "structuredContent") else None,
        from_mcp=True,
    )


def _holds_results(content: Json) -> bool:
    return isinstance(content, list) and any(
        isinstance(part, dict) and key_of(part, "toolCallId", "approvalId") for part in content
    )


def _is_vercel_output(content: Json) -> bool:
    return (
        isinstance(content, dict)
        and content.get("type") in _VERCEL_OUTPUTS
        and content.keys() <= {"type", "value", "reason", "providerOptions"}
    )


def _flagged(value: dict[str, Json]) -> Outcome | None:
    flag = value_of(value, "isError")
    if isinstance(flag, bool):
        return "error" if flag else "ok"
    for key in ("status", "state", "type"):
        if isinstance(value.get(key), str) and value[key] in _OUTCOMES:
            return _OUTCOMES[value[key]]
    if value.get("type") == "mcp_call":
        return "error" if value.get("error") else "ok"
    return "ok" if (value.get("type"), value.get("status")) == ("tool_result", "completed") else None


def _shown_by(content: Json, shape: ResultShape) -> Outcome:
    kind = content.get("type") if isinstance(content, dict) else None
    if shape.format == VERCEL:
        return _OUTCOMES.get(str(kind), "ok") if _is_vercel_output(content) else "ok"
    if shape is _SERVER_RESULT:
        return "error" if isinstance(kind, str) and kind.endswith("_error") else "ok"
    if shape.format == GEMINI and isinstance(content, dict) and content.get("error"):
        return "error"
    return "unknown"
