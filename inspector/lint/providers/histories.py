"""Rules about the conversation in a request. Those with a `meaning` and no check are only recognised in errors."""

from inspector.lint.checks import history
from inspector.lint.checks.history import holds, ids_match, select
from inspector.lint.providers.sources import ANTHROPIC_SDK, BEDROCK_SDK, MCP_SPEC, OPENAI_SDK, REPORTS
from inspector.lint.rules import Rule

_UNANSWERED = "a call has no result directly after it"
_ORPHAN = "a result answers no call directly before it"
_REPEATED = "two calls or results have the same id"

_CHAT_CALLS = select("messages", "tool_calls")
_ITEMS = select("input", kinds=("function_call", "function_call_output", "custom_tool_call", "custom_tool_call_output"))
_TOOL_USE_BLOCKS = select("messages", "content", kinds=("tool_use",))
_TOOL_USES = select("messages", "content", inside="toolUse")

# fmt: off
OPENAI = (
    Rule("oa-unanswered", "unanswered-call", "seen", REPORTS, meaning=_UNANSWERED,
         says=r"must be followed by tool messages responding to each"),
    Rule("oa-orphan", "orphan-result", "seen", REPORTS, meaning=_ORPHAN,
         says=r"must be a response to a precee?ding message"),
    Rule("oa-duplicate", "duplicate-call-id", "seen", REPORTS, meaning=_REPEATED,
         says=r"duplicate value for tool_call_id"),
    Rule("oa-id", "history-refused", "weak", REPORTS,
         across=ids_match(_CHAT_CALLS, ("id",), r".{0,40}", "at most 40 characters"),
         says=r"tool_calls\[\d+\]\.id: string too long", doubt="This rests on few reports."),
    Rule("oa-empty", "history-refused", "seen", REPORTS, across=history.tool_calls_not_empty,
         says=r"tool_calls: empty array"),
    Rule("oa-arguments", "history-refused", "spec", OPENAI_SDK,
         across=holds(select("messages", "tool_calls", kinds=("function",), inside="function"), "arguments", str,
                      "JSON text in a string")),
    Rule("or-arguments", "history-refused", "spec", OPENAI_SDK,
         across=holds(_ITEMS, "arguments", str, "JSON text in a string")),
    Rule("or-unanswered", "unanswered-call", "seen", REPORTS, meaning="a call has no output",
         says=r"no tool output found for"),
    Rule("or-orphan", "orphan-result", "seen", REPORTS, meaning="an output answers no call",
         says=r"no tool call found for function call output"),
    Rule("or-duplicate", "history-refused", "seen", REPORTS, across=history.item_ids_unique,
         says=r"duplicate item found with id"),
    Rule("or-id", "history-refused", "seen", REPORTS,
         across=ids_match(_ITEMS, ("call_id", "id"), r".{0,64}", "at most 64 characters"),
         says=r"input\[\d+\]\.(call_)?id: string too long"),
    Rule("or-reasoning", "history-refused", "seen", REPORTS, says=r"provided without its required reasoning item",
         meaning="a call was replayed with its `id`, but without the reasoning item that came before it"),
)

ANTHROPIC = (
    Rule("an-unanswered", "unanswered-call", "seen", REPORTS, meaning=_UNANSWERED,
         says=r"ids were found without tool_result blocks immediately after"),
    Rule("an-orphan", "orphan-result", "seen", REPORTS, meaning=_ORPHAN,
         says=r"unexpected tool_use_id found in tool_result blocks"),
    Rule("an-duplicate", "duplicate-call-id", "seen", REPORTS, meaning=_REPEATED, says=r"tool_use ids must be unique"),
    Rule("an-duplicate-result", "duplicate-result", "seen", REPORTS, meaning="a call has more than one result",
         says=r"each tool_use must have a single result"),
    Rule("an-id", "history-refused", "seen", REPORTS,
         across=ids_match(_TOOL_USE_BLOCKS, ("id",), r"[a-zA-Z0-9_-]+", "only letters, digits, `_` and `-`"),
         says=r"tool_use\.id: string should match pattern"),
    Rule("an-input", "history-refused", "spec", ANTHROPIC_SDK,
         across=holds(_TOOL_USE_BLOCKS, "input", dict, "an object"), says=r"tool_use\.input: input should be"),
    Rule("an-status", "history-refused", "spec", ANTHROPIC_SDK, across=history.one_error_flag),
)

GEMINI = (
    Rule("ge-unanswered", "unanswered-call", "seen", REPORTS, says=r"number of function response parts is equal to",
         meaning="a turn holds more or fewer responses than the turn before it has calls"),
    Rule("ge-orphan", "orphan-result", "seen", REPORTS, meaning=_ORPHAN,
         says=r"function response turn comes immediately after a function call"),
    Rule("ge-order", "history-refused", "seen", REPORTS, across=history.calls_follow_user,
         says=r"function call turn comes immediately after a user turn",
         meaning="a turn with calls does not directly follow a user's turn or a turn of responses"),
    Rule("ge-signature", "history-refused", "seen", REPORTS, across=history.calls_keep_signatures,
         says=r"function call is missing a thought_signature", doubt="Only some turns are checked for it.",
         meaning="a call was replayed without the `thoughtSignature` that came with it"),
)

BEDROCK = (
    Rule("be-unanswered", "unanswered-call", "seen", REPORTS, meaning=_UNANSWERED,
         says=r"expected toolresult blocks at"),
    Rule("be-orphan", "orphan-result", "seen", REPORTS, meaning=_ORPHAN,
         says=r"exceeds the number of tooluse blocks of previous turn"),
    Rule("be-duplicate", "duplicate-call-id", "seen", REPORTS, meaning=_REPEATED, says=r"contain duplicate ids"),
    Rule("be-id", "history-refused", "spec", BEDROCK_SDK,
         across=ids_match(_TOOL_USES, ("toolUseId",), r"[a-zA-Z0-9_.:-]{1,64}",
                          "1 to 64 letters, digits, `_`, `.`, `:` and `-`")),
    Rule("be-input", "history-refused", "seen", REPORTS, across=holds(_TOOL_USES, "input", dict, "an object"),
         says=r"tooluse\.input is invalid"),
    Rule("be-config", "history-refused", "seen", REPORTS, says=r"the toolconfig field must be defined",
         meaning="the conversation holds calls or results, so the request needs its `toolConfig` too"),
)

MCP = (
    Rule("mcp-output", "missing-structured-content", "spec", MCP_SPEC,
         says=r"has an output schema but did not return structured content",
         meaning="a tool that declares `outputSchema` gave a result without `structuredContent`"),
    Rule("mcp-unknown", "unknown-tool", "spec", MCP_SPEC, says=r"unknown tool\b",
         meaning="a call names a tool that the server does not list"),
)
# fmt: on
