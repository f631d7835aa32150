import pytest

BLOCKED = "sandbox: file access denied under read-only mode"


def record(type, **data):
    return {"type": type, "seq": 1, "time": 1, "data": data}


def call(name="bash", id="c1", arguments="{}"):
    return record("tool/call", callId=id, name=name, arguments=arguments)


def result(text, is_error=False, code=None, id="c1", version=4):
    message = {"toolCallId": id, "content": [{"type": "text", "text": text}], "isError": is_error}
    message = message if version == 4 else {"content": [message | {"type": "tool-result"}]}
    return record("tool/result", message=message, error=code and {"code": code})


def chunks(*texts):
    return [{"type": "tool-call-chunks", "index": 0, "id": "c1", "name": "bash", "args": texts}]


def approval(outcome):
    return [record("approval/asked", id="a", callId="c1"), record("approval/decided", id="a", outcome=outcome)]


@pytest.mark.parametrize("version", [3, 4])
@pytest.mark.parametrize(
    ("name", "answer", "expected"),
    [
        ("bash", ("no\n[exit code: 1]",), ("error", "execute", "exit code 1")),
        ("bash", ("[exit code: 1]\nwas in the file",), ("ok", None, "")),
        ("read", ("[exit code: 1]",), ("ok", None, "")),
        ("bash", ("[timed out after 5ms]\n[killed by signal: SIGTERM]",), ("error", "execute", "timed out")),
        ("bash", (f"[{BLOCKED}]\n[exit code: 1]",), ("denied", "execute", BLOCKED)),
        ("write", (f"Error: [{BLOCKED}]", True, "FS_SANDBOX_DENIED"), ("denied", "gate", BLOCKED)),
        ("read", ("Error: invalid arguments: no", True, "INVALID_ARGS"), ("error", "validate", "no")),
        ("x", ("Error: reworded", True, "UNKNOWN_TOOL"), ("error", "emit", "unknown tool")),
        ("read", ("Error: not found", True, "FS_NOT_FOUND"), ("error", "execute", "not found")),
        ("bash", ("Error: a guard, or not", True), ("error", None, "a guard, or not")),
    ],
)
def test_a_result_is_judged(read_log, ending, version, name, answer, expected):
    (found,) = read_log([call(name), result(*answer, version=version)]).calls
    assert (ending(found), found.result.text()) == (expected, answer[0])


@pytest.mark.parametrize(
    ("between", "expected"),
    [
        ([record("hook/result", point="PreToolUse", decision="block")], ("denied", "gate", "blocked by a hook: no")),
        (
            [record("hook/result", point="PostToolUse", decision="block")],
            ("error", "feedback", "a hook withheld the result: no"),
        ),
        (approval("rejected"), ("denied", "gate", "refused by the user")),
        (
            [record("approval/policy", policy="never"), *approval("rejected")],
            ("denied", "gate", "needed approval, and the approval policy is `never`"),
        ),
        (approval("allowed-once"), ("error", None, "no")),
    ],
)
def test_records_between_call_and_result_give_the_reason(read_log, ending, between, expected):
    (found,) = read_log([call(), *between, result("Error: no", True)]).calls
    assert ending(found) == expected


def test_the_stream_has_what_was_replaced_by_an_empty_object(read_log, ending):
    block = {"type": "tool-call", "id": "c1", "name": "bash", "arguments": "{}"}
    message = record("assistant/message", message={"content": [block]}, stream=chunks('{"a":', " 1,}"))
    (found,) = read_log([message, call(), result("Error: invalid arguments: x", True, "INVALID_ARGS")]).calls
    assert (found.arguments.exact().text, ending(found)[1]) == ('{"a": 1,}', "parse")
    assert [finding.code for finding in found.findings] == ["replaced-by-harness"]


def test_a_failed_attempt_gives_its_calls(read_log):
    (found,) = read_log([record("assistant/attempt", stream=chunks("{", ","))]).calls
    assert (found.name, found.arguments.exact().text, found.result) == ("bash", "{,", None)


@pytest.mark.parametrize("kind", ["ptc", "code"])
def test_sub_calls_follow_their_script(read_log, kind):
    sub = {"parentCallId": "c1", "subCallId": "c1:1", "name": "read", "arguments": {"path": "x"}}
    records = [
        call("run_code"),
        call("run_code", "c2"),
        record(f"tool/{kind}-dispatch-start", **sub),
        record(f"tool/{kind}-dispatch", **sub, isError=True, error={"code": "INVALID_ARGS"}),
        result("caught"),
    ]
    calls = read_log(records).calls
    assert [(found.id, found.parent) for found in calls] == [("c1", None), ("c1:1", "c1"), ("c2", None)]
    assert (calls[0].result.outcome, calls[1].result.stopped_at) == ("ok", "validate")


def test_a_subagent_is_found_by_its_prompt(read_log):
    header = {"type": "session", "version": 4, "createdAt": 1, "id": "s2", "parentSession": "s1"}
    child = [header, record("user/message", content=[{"type": "text", "text": "Count"}]), call(id="inner")]
    calls = read_log([call("subagent", arguments='{"prompt": "Count"}')], child).calls
    assert [found.parent for found in calls] == [None, "c1"]


def test_headless_output(read_log, ending):
    reading = read_log(
        [
            {"type": "session", "sessionId": "s", "cwd": "/shop"},
            {"type": "tool_call", "callId": "c1", "tool": "bash", "input": {"command": "make"}},
            {"type": "tool_result", "callId": "c1", "status": "completed", "result": "[exit code: 2]"},
            {"type": "final", "text": "Done."},
        ]
    )
    assert [(found.cwd, ending(found)) for found in reading.calls] == [("/shop", ("error", "execute", "exit code 2"))]
    assert not reading.findings


@pytest.mark.parametrize(
    "answer", ["started background job b-1", "so far\n[still running after 5ms; moved to background job b-1]\nWait."]
)
@pytest.mark.parametrize(
    ("status", "detail", "outcome"),
    [
        ("completed", "exit code: 0", "ok"),
        ("completed", "exit code: 9", "error"),
        ("killed", "", "unknown"),
        (0, 0, "unknown"),
    ],
)
def test_a_background_command_ends_as_its_job_does(read_log, answer, status, detail, outcome):
    settled = record("job/settled", toolCall={"callId": "c1"}, status=status, detail=detail)
    assert read_log([call(), result(answer), settled]).calls[0].result.outcome == outcome


def test_a_call_that_outlived_its_session_has_no_outcome(read_log):
    lost = result("The tool call was interrupted after it was recorded, but ...", True, "TOOL_OUTCOME_UNKNOWN")
    assert read_log([call(), lost]).calls[0].result.outcome == "unknown"


def test_a_call_dropped_at_the_token_limit_is_recovered(read_log):
    stream = [*chunks('{"command"', ': "l'), {"chunk": {"type": "finish", "reason": {"kind": "max-tokens"}}}]
    (found,) = read_log([record("assistant/message", message={"content": []}, stream=stream)]).calls
    assert (found.arguments.quick, found.cut_off_by) == ('{"command": "l', "max-tokens")


def test_null_is_json(read_log, ending):
    (found,) = read_log([call(arguments="null"), result("Error: invalid arguments: no", True)]).calls
    assert ending(found) == ("error", "validate", "no")


@pytest.mark.parametrize(("prompt", "answer"), [("other", "started subagent s2"), ("Look", "Error")])
def test_a_subagent_is_known_by_its_id_or_the_start_of_its_prompt(read_log, prompt, answer):
    header = {"type": "session", "version": 4, "createdAt": 1, "id": "s2", "parentSession": "s1"}
    child = [header, record("user/message", content=[{"text": prompt}, {"text": "Report back."}]), call(id="inner")]
    calls = read_log([call("subagent", arguments='{"prompt": "Look"}'), result(answer)], child).calls
    assert [found.parent for found in calls] == [None, "c1"]


def test_an_exit_code_is_found_before_the_notice_of_a_shortened_result(read_log, ending):
    (found,) = read_log([call(), result("a\n[exit code: 1]\n\n(Omitted 9 bytes. Stored at: /tmp/a.)")]).calls
    assert ending(found) == ("error", "execute", "exit code 1")


@pytest.mark.parametrize(("kept", "text"), [({}, ""), ({"input": {"command": "ec"}}, '{"command": "ec"}')])
def test_what_headless_output_cut_is_not_judged(read_log, kept, text):
    sent = {"type": "tool_call", "callId": "c1", "tool": "bash", "truncated": True, **kept}
    answer = {"type": "tool_result", "callId": "c1", "status": "completed", "result": "a", "truncated": True}
    (found,) = read_log([sent, answer]).calls
    assert (found.arguments.form, found.arguments.exact().text, found.result.outcome) == ("lost", text, "unknown")


@pytest.mark.parametrize("order", [1, -1])
def test_the_session_log_wins_over_headless_output_and_a_forks_copy(read_log, order):
    id = "call_0123456789abcdef"
    own = [call(id=id, arguments="{,"), result("Error: invalid arguments: no", True, id=id)]
    fork = [{"type": "session", "version": 4, "createdAt": 1, "id": "s2", "parentSession": "s1"}, *own]
    printed = [
        {"type": "tool_call", "callId": id, "tool": "bash", "input": {}},
        {"type": "tool_result", "callId": id, "status": "error", "result": "Error: invalid arguments: no"},
    ]
    for other in (printed, fork):
        found, _ = read_log(*[[*own, call("subagent_fork"), result("started subagent s2")], other][::order]).calls
        assert (found.arguments.quick, found.result.stopped_at, found.parent) == ("{,", "parse", None)
