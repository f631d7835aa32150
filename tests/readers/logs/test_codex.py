import json

import pytest

PARSE = "failed to parse function arguments: "


def response(**payload):
    return {"timestamp": "2026-01-05T09:00:00Z", "type": "response_item", "payload": payload}


def call(name="exec_command", id="c1", **arguments):
    return response(type="function_call", name=name, call_id=id, arguments=json.dumps(arguments))


def script(id):
    return response(type="custom_tool_call", name="exec", call_id=id, input="await tools.x()")


def output(text, id="c1"):
    return response(type="function_call_output", call_id=id, output=text)


def item(type="CommandExecution", id="c1", **more):
    return {"type": "event_msg", "payload": {"type": "item_completed", "item": {"type": type, "id": id, **more}}}


def headed(state, body=""):
    return f"Chunk ID: 1a\nWall time: 0.1 seconds\nProcess {state}\nOutput:\n{body}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (headed("exited with code 0", "Process exited with code 1\n"), ("ok", None, "")),
        (headed("exited with code 0", "approval request failed"), ("ok", None, "")),
        (headed("exited with code -1"), ("error", "execute", "exit code -1")),
        (headed("running with session ID 7"), ("unknown", None, "still running when it answered")),
        ('{"output": "", "metadata": {"exit_code": 3}}', ("error", "execute", "exit code 3")),
        (PARSE + "missing field `cmd` at line 1 column 2", ("error", "validate", "missing field `cmd`")),
        (PARSE + "trailing comma at line 1 column 9", ("error", "parse", "the arguments are not JSON")),
        ("unsupported call: exec_command", ("error", "emit", "unknown tool")),
        (
            r'exec_command failed: CreateProcess { message: "Rejected(\"`rm -f x` rejected: not here\")" }',
            ("denied", "gate", "not here"),
        ),
        (
            r'exec_command failed for `ls`: CreateProcess { message: "Rejected(\"rejected by user\")" }',
            ("denied", "gate", "refused by the user"),
        ),
        ("Command blocked by PreToolUse hook: no. Command: ls", ("denied", "gate", "blocked by a hook: no")),
        (
            "approval policy is Never; reject command — do not escalate",
            ("denied", "gate", "approval policy is Never; reject command"),
        ),
        ("aborted by user after 2.0s", ("error", "execute", "interrupted")),
        ("some new complaint", ("error", None, "some new complaint")),
    ],
)
def test_a_result_is_judged_by_its_text(read_log, ending, text, expected):
    (found,) = read_log([call(cmd="ls"), output(text)]).calls
    assert ending(found) == expected


@pytest.mark.parametrize(("status", "outcome"), [("failed", "error"), ("completed", "ok"), (None, "unknown")])
def test_only_its_item_tells_how_an_mcp_call_ended(read_log, status, outcome):
    items = [item("McpToolCall", status=status, result={"content": [{"type": "text", "text": "no"}]})] if status else []
    (found,) = read_log([call("get_issue"), *items, output("Wall time: 0.1 seconds\nOutput:\nno")]).calls
    assert found.result.outcome == outcome


@pytest.mark.parametrize(
    "later",
    [
        [item(status="failed", exit_code=1)],
        [call("write_stdin", "c2", session_id=7), output(headed("exited with code 1"), "c2")],
    ],
)
def test_a_long_command_gets_its_later_exit_code(read_log, ending, later):
    found = read_log([call(cmd="make"), output(headed("running with session ID 7")), *later]).calls[0]
    assert ending(found) == ("error", "execute", "exit code 1")
    assert "running" in found.result.text()


def test_inner_commands_follow_their_script(read_log):
    done = "Script completed\nWall time 0.4 seconds\nOutput:\n"
    records = [
        script("s1"),
        output("Script running with cell ID 4\nWall time 9 seconds\nOutput:\n", "s1"),
        script("s2"),
        output(done, "s2"),
        call("wait", "w", cell_id="4"),
        item(id="exec-1", command=["sh", "-c", "make"], status="failed", exit_code=2, aggregated_output="no"),
        output(done, "w"),
    ]
    calls = read_log(records).calls
    assert [(found.id, found.parent, found.result.outcome) for found in calls] == [
        ("s1", None, "ok"),
        ("exec-1", "s1", "error"),
        ("s2", None, "ok"),
        ("w", None, "ok"),
    ]
    assert (calls[1].arguments.exact().text, calls[1].result.text()) == ('{"command": ["sh", "-c", "make"]}', "no")


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        ("TypeError: x\n at y", ("error", "execute", "TypeError: x")),
        ("patch rejected: outside the project", ("denied", "gate", "patch rejected: outside the project")),
    ],
)
def test_a_failed_script_gives_its_error(read_log, ending, error, expected):
    parts = ["Script failed\nWall time 0.0 seconds\nOutput:\n", f"Script error:\n{error}"]
    (found,) = read_log([script("c1"), output([{"type": "input_text", "text": part} for part in parts])]).calls
    assert (found.arguments.form, ending(found)) == ("free", expected)


@pytest.mark.parametrize(("ran", "rewritten"), [("ls", None), ("ls docs", {"cmd": "ls docs"})])
def test_another_script_in_the_item_is_a_rewrite(read_log, ran, rewritten):
    (found,) = read_log([call(cmd="ls"), item(command=["bash", "-lc", ran], status="completed")]).calls
    assert (found.rewritten and found.rewritten.quick) == rewritten


def test_a_subagents_rollout_follows_its_spawn(read_log):
    child = [{"type": "session_meta", "payload": {"id": "t2", "source": {"subagent": {}}}}, call(id="inner")]
    calls = read_log([call("spawn_agent"), output('{"agent_id": "t2"}'), call(id="last")], child).calls
    assert [(found.id, found.parent) for found in calls] == [("c1", None), ("inner", "c1"), ("last", None)]


def test_exec_output_pairs_starts_with_ends_and_may_be_resumed(read_log, ending):
    def event(type, **more):
        return {"type": f"item.{type}", "item": {"id": "item_0", "type": "command_execution", "command": "ls", **more}}

    passed, refused = event("completed", status="completed", exit_code=0), event("completed", status="declined")
    calls = read_log([event("started"), passed, event("started"), refused, event("started")]).calls
    assert list(map(ending, calls)) == [("ok", None, ""), ("denied", "gate", "declined"), None]
    assert calls[0].arguments.quick == {"command": "ls"}


def test_an_item_left_open_is_not_the_resumed_runs(read_log):
    def event(type, command, **more):
        return {"type": f"item.{type}", "item": {"id": "i", "type": "command_execution", "command": command, **more}}

    ran = [event("started", "ls"), event("completed", "ls", status="completed")]
    calls = read_log([event("started", "make"), {"type": "thread.started"}, *ran]).calls
    assert [(found.arguments.quick["command"], bool(found.result)) for found in calls] == [
        ("make", False),
        ("ls", True),
    ]


def test_a_process_that_cannot_start_was_not_refused(read_log, ending):
    text = r'exec_command failed: CreateProcess { message: "Rejected(\"Failed to create unified exec process: no\")" }'
    (found,) = read_log([call(), output(text)]).calls
    assert ending(found) == ("error", "execute", "Failed to create unified exec process: no")


def test_a_hook_may_put_its_own_words_in_place_of_a_result(read_log, ending):
    (found,) = read_log([call(), item(status="completed", exit_code=0), output("Too secret")]).calls
    assert ending(found) == ("error", "feedback", "a hook withheld the result: Too secret")


def test_an_mcp_error_is_told_by_its_cause(read_log, ending):
    error = {"message": "tool call error: tool call failed for `a/b`\n\nCaused by:\n    Mcp error: -32603: down"}
    (found,) = read_log([item("McpToolCall", tool="b", status="failed", error=error)]).calls
    assert ending(found) == ("error", "execute", "Mcp error: -32603: down")


@pytest.mark.parametrize(
    ("namespace", "text", "outcome"),
    [("collaboration", "no such agent", "error"), ("collaboration", "", "ok"), ("chat", "Sent", "unknown")],
)
def test_prose_from_a_terse_tool_is_a_complaint(read_log, namespace, text, outcome):
    sent = response(type="function_call", name="send_message", namespace=namespace, call_id="c1", arguments="{}")
    assert read_log([sent, output(text)]).calls[0].result.outcome == outcome


def test_an_inner_call_belongs_to_the_script_that_started_it(read_log):
    def source(id, command, time):
        return response(type="custom_tool_call", name="exec", call_id=id, input=json.dumps(command)) | {
            "timestamp": time
        }

    def inner(id, command, started):
        record = item(id=id, command=["sh", "-c", command], status="completed")
        record["payload"]["started_at_ms"] = started
        return record

    records = [
        source("slow", "make", 100),
        output("Script completed\nWall time", "slow") | {"timestamp": 200},
        source("left", 'echo "a"', 300),
        source("right", "make", 300),
        inner("exec-1", 'echo "a"', 310),
        inner("exec-2", "make", 320),
        inner("exec-3", "make", 110),
    ]
    parents = {found.id: found.parent for found in read_log(records).calls if found.parent}
    assert parents == {"exec-1": "left", "exec-2": "right", "exec-3": "slow"}


@pytest.mark.parametrize("order", [1, -1])
def test_a_fork_repeats_its_parents_calls_and_changes_none(read_log, order):
    id = "call_0123456789abcdef"
    asked, answer = call("get_issue", id), output("Wall time: 0.1 seconds\nOutput:\nno", id)
    started = item("SubAgentActivity", kind="started", agent_thread_id="t2")
    parent = [asked, item("McpToolCall", id, status="failed"), answer, call("spawn_agent"), started, output("{}")]
    meta = {"type": "session_meta", "payload": {"id": "t2", "source": {"subagent": {}}}}
    calls = read_log(*[parent, [meta, asked, answer, call(id="inner")]][::order]).calls
    assert [(found.id, found.parent) for found in calls] == [(id, None), ("c1", None), ("inner", "c1")]
    assert calls[0].result.outcome == "error"
