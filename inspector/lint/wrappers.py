"""How each provider wraps one definition, and a list of them."""

from inspector.model.calls import ToolShape
from inspector.model.values import Json

# What a provider's own definitions may hold besides a name, a description and a schema. A rewrite for the same
# provider keeps these, and drops everything else.
OWN_FIELDS: dict[str, frozenset[str]] = {
    "openai": frozenset({"strict", "output_schema", "defer_loading", "allowed_callers"}),
    "anthropic": frozenset(
        {"strict", "type", "cache_control", "input_examples", "defer_loading", "allowed_callers"}
        | {"eager_input_streaming"}
    ),
    "gemini": frozenset({"behavior", "response", "responseJsonSchema", "response_json_schema"}),
    "bedrock": frozenset({"strict"}),
    "mcp": frozenset({"title", "annotations", "outputSchema", "icons", "execution", "_meta"}),
}


def wrap(family: str, body: dict[str, Json], shape: ToolShape) -> Json:
    """`body` holds its schema under `parameters`, or for Gemini `parametersJsonSchema`. `shape` picks the endpoint."""
    if family == "openai":
        return {"type": "function", **body} if shape == "openai-responses" else {"type": "function", "function": body}
    if family == "gemini":
        return body
    if family == "bedrock":
        return {"toolSpec": _renamed({**body, "parameters": {"json": body["parameters"]}}, "inputSchema")}
    return _renamed(body, "input_schema" if family == "anthropic" else "inputSchema")


def wrap_list(family: str, definitions: list[Json]) -> Json:
    """The part of a request, or of an MCP result, that holds tools."""
    if family == "gemini":
        return {"tools": [{"functionDeclarations": definitions}]}
    return {"toolConfig": {"tools": definitions}} if family == "bedrock" else {"tools": definitions}


def _renamed(body: dict[str, Json], schema_key: str) -> dict[str, Json]:
    return {schema_key if key == "parameters" else key: value for key, value in body.items()}
