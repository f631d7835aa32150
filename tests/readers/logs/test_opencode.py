import json

import pytest

from inspector.model.calls import Input
from inspector.readers import read


def part(tool="bash", id="c1", session="ses_1", **state):
    state = {"status": "error" if "error" in state else "completed", "input": {"command": "ls"}} | state
    return {"type": "tool", "tool": tool, "callID": id, "sessionID": session, "state": state}


def run(*parts):
    return [{"type": "tool_use", "timestamp": 1, "sessionID": "ses_1", "part": part} for part in parts]


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ({"metadata": {"exit": 0}}, ("ok", None, "")),
        ({"metadata": {"exit": 1}}, ("error", "execute", "exit code 1")),
        ({"metadata": {"exit": None}, "output": "exceeding timeout 5 ms"}, ("error", "execute", "timed out")),
        ({"metadata": {}}, ("unknown", None, "")),
        ({"error": "The user has specified a rule which prevents you"}, ("denied", "gate", "denied by a rule")),
        ({"error": "The user rejected permission to use this"}, ("denied", "gate", "refused by the user")),
        ({"error": "The bash tool was called with invalid arguments: no"}, ("error", "validate", "no")),
        (
            {"error": 'The bash tool was called with invalid arguments: SchemaError(Missing key\n  at ["a"][0]).'},
            ("error", "validate", "a.0: Missing key"),
        ),
        ({"error": "File not found: x"}, ("error", "execute", "File not found: x")),
        ({"status": "running"}, None),
    ],
)
def test_a_part_is_judged(read_log, ending, state, expected):
    (call,) = read_log(run(part(**state))).calls
    assert ending(call) == expected


@pytest.mark.parametrize("raw", ['{"command": "ls",}', '{"a": "x.\nError message: y'])
def test_broken_text_is_recovered_from_the_invalid_tool(read_log, ending, raw):
    error = f"Invalid input for tool bash: JSON parsing failed: Text: {raw}.\nError message: JSON Parse error"
    (call,) = read_log(run(part("invalid", input={"tool": "bash", "error": error}))).calls
    assert (call.name, call.arguments.quick, call.arguments.exact().text) == ("bash", raw, raw)
    assert ending(call) == ("error", "parse", "the arguments are not JSON")


def test_an_unknown_tools_arguments_are_lost(read_log, ending):
    error = "Model tried to call unavailable tool 'run_tests'."
    (call,) = read_log(run(part("invalid", input={"tool": "run_tests", "error": error}))).calls
    assert (call.name, call.arguments.form, ending(call)) == ("run_tests", "lost", ("error", "emit", "unknown tool"))


def test_exports_nest_a_child_session():
    def export(*parts):
        return json.dumps({"info": {"directory": "/shop"}, "messages": [{"info": {}, "parts": parts}]}, indent=2)

    parent = export(part("task", metadata={"sessionId": "ses_2"}, time={"start": 5, "end": 45}), part(id="last"))
    calls = read([Input("a.json", parent), Input("b.json", export(part(id="inner", session="ses_2")))]).calls
    assert [(call.id, call.parent) for call in calls] == [("c1", None), ("inner", "c1"), ("last", None)]
    assert (calls[0].cwd, calls[0].result.duration_ms) == ("/shop", 40)


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (
            ["ls"],
            'The bash tool was called with invalid arguments: SchemaError(Expected object, got ["ls"]).',
            '["ls"]',
        ),
        ("{'a': 1}", "Invalid input for tool bash: JSON parsing failed: Text: {'a': 1}.", "{'a': 1}"),
        ("ls", "The bash tool was called with invalid arguments: SchemaError(Missing key).", '{"value": "ls"}'),
    ],
)
def test_arguments_that_are_no_object_are_unwrapped(read_log, value, error, text):
    (found,) = read_log(run(part(input={"value": value}, error=error))).calls
    assert found.arguments.exact().text == text


def test_a_resumed_subagents_calls_follow_each_task(read_log):
    tasks = [part("task", f"t{start}", metadata={"sessionId": "ses_2"}, time={"start": start}) for start in (10, 20)]
    inner = [part(id=f"c{start}", session="ses_2", time={"start": start}) for start in (11, 21)]
    calls = read_log(run(*tasks), run(*inner)).calls
    assert [(found.id, found.parent) for found in calls] == [
        ("t10", None),
        ("c11", "t10"),
        ("t20", None),
        ("c21", "t20"),
    ]


def test_subagents_follow_their_own_task_though_ids_recur(read_log):
    tasks = [part("task", metadata={"sessionId": session}) for session in ("ses_2", "ses_3")]
    first = [part("read", session="ses_2"), part("glob", "c2", session="ses_2")]
    calls = read_log(run(*tasks), run(*first), run(part("grep", session="ses_3"))).calls
    assert [found.name for found in calls] == ["task", "read", "glob", "task", "grep"]
