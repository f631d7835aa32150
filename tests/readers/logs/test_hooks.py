import pytest


def event(name, command="ls", **more):
    return {"hook_event_name": name, "tool_name": "Bash", "tool_input": {"command": command}, "cwd": "/shop", **more}


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        (event("PostToolUse", tool_response={"stdout": ""}), ("ok", None, "")),
        (event("PostToolUseFailure", error="Exit code 1\nno"), ("error", "execute", "exit code 1")),
        (event("PostToolUseFailure", error="x", is_interrupt=True), ("error", "execute", "interrupted")),
        (event("PermissionDenied", reason="Too risky"), ("denied", "gate", "Too risky")),
    ],
)
@pytest.mark.parametrize("id", [{"tool_use_id": "c1"}, {}])
@pytest.mark.parametrize("first", range(3))
def test_the_events_of_one_call_make_one_call(read_log, ending, last, expected, id, first):
    (call,) = read_log([event("PreToolUse", **id), event("PermissionRequest"), last | id][first:]).calls
    assert (ending(call), call.cwd, call.rewritten) == (expected, "/shop", None)


def test_requests_alone_are_each_a_call(read_log):
    calls = read_log([event("PermissionRequest", "a"), event("PermissionRequest", "b"), event("Stop")]).calls
    assert [(call.arguments.quick["command"], call.result) for call in calls] == [("a", None), ("b", None)]


def test_changed_arguments_are_a_rewrite(read_log):
    (call,) = read_log([event("PreToolUse", tool_use_id="c"), event("PostToolUse", "ls -a", tool_use_id="c")]).calls
    assert (call.arguments.quick, call.rewritten.quick) == ({"command": "ls"}, {"command": "ls -a"})


@pytest.mark.parametrize(
    ("tool", "response", "outcome"),
    [
        ("Bash", "1 test failed", "unknown"),
        ("apply_patch", "Exit code: 0\nWall time: 0 seconds\nOutput:\n", "ok"),
        ("mcp__a__b", {"content": [], "isError": True}, "error"),
        ("mcp__a__b", {"content": []}, "ok"),
    ],
)
def test_codex_reports_failures_with_the_same_event(read_log, tool, response, outcome):
    (call,) = read_log([event("PostToolUse", turn_id="t", tool_name=tool, tool_response=response)]).calls
    assert (call.harness, call.result.outcome) == ("codex", outcome)


def test_a_codex_subagents_events_follow_its_spawn(read_log):
    spawn = event("PostToolUse", tool_use_id="c1", turn_id="t", tool_response='{"agent_id": "a"}')
    inner = event("PreToolUse", tool_use_id="c2", turn_id="u", agent_id="a")
    assert [call.parent for call in read_log([spawn | {"tool_name": "spawn_agent"}, inner]).calls] == [None, "c1"]


def test_a_request_pairs_with_a_call_that_the_rollout_names_otherwise(read_log):
    id = "call_0123456789abcdef"
    rollout = [{"type": "response_item", "payload": {"type": "function_call", "name": "exec_command", "call_id": id}}]
    events = [event("PreToolUse", tool_use_id=id, turn_id="t"), event("PermissionRequest", turn_id="t")]
    assert [call.name for call in read_log(rollout, events).calls] == ["exec_command"]
