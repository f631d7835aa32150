import json

import pytest

from inspector.model.calls import Input
from inspector.readers import read

ID = "toolu_01AbCdEfGhIjKlMnOpQr"
REJECTED = {"permissionDecision": {"decision": "reject", "ruleSource": "projectSettings"}}
ACCEPTED = {"permissionDecision": {"decision": "accept"}}


def call(arguments, name="Bash", id=ID, **more):
    block = {"type": "tool_use", "id": id, "name": name, "input": arguments}
    return {"type": "assistant", "sessionId": "s", "message": {"content": [block]}, **more}


def result(text, is_error=False, id=ID, **more):
    block = {"type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error}
    return {"type": "user", "sessionId": "s", "message": {"content": [block]}, **more}


def shape(digest, *names):
    tools = [{"name": name, "input_schema": {"type": "object"}} for name in names]
    return {"type": "api-request-shape", "sessionId": "s", "shapeHash": digest, "shape": {"tools": tools}}


def streamed(record, **more):
    return {key: value for key, value in record.items() if key != "sessionId"} | {"session_id": "s"} | more


def fragments(*texts):
    start = {"type": "content_block_start", "content_block": {"type": "tool_use", "id": ID, "name": "Bash"}}
    events = [start, *({"type": "content_block_delta", "delta": {"partial_json": text}} for text in texts)]
    return [{"type": "stream_event", "session_id": "s", "event": event | {"index": 0}} for event in events]


@pytest.mark.parametrize(
    ("text", "more", "expected"),
    [
        ("Exit code 2\nboom", ACCEPTED, ("error", "execute", "exit code 2")),
        ("Exit code 0", {}, ("error", "execute", "Exit code 0")),
        ("<tool_use_error>Error: No such tool available: x</tool_use_error>", {}, ("error", "emit", "unknown tool")),
        (
            "<tool_use_error>InputValidationError: Bash failed due to the following issue:\nNo `x`</tool_use_error>",
            {},
            ("error", "validate", "No `x`"),
        ),
        (
            "Permission to use Bash with command rm has been denied.",
            REJECTED,
            ("denied", "gate", "denied by a rule in the project's settings"),
        ),
        ("Permission to use Bash has been denied.", {}, ("denied", "gate", "denied by a rule")),
        ("PreToolUse:Bash hook error: not here", REJECTED, ("denied", "gate", "blocked by a hook: not here")),
        ("The user doesn't want to proceed with this tool use.", {}, ("denied", "gate", "refused by the user")),
        ("Use the staging server.", REJECTED, ("denied", "gate", "Use the staging server.")),
        # The tool's own words, after the gate let it run.
        (
            "Permission to use it has been denied",
            ACCEPTED,
            ("error", "execute", "Permission to use it has been denied"),
        ),
    ],
)
def test_a_failure_is_put_at_its_hop(read_log, ending, text, more, expected):
    (found,) = read_log([call({}), result(text, True, **more)]).calls
    assert ending(found) == expected
    assert found.result.text() == text


def test_output_that_only_looks_like_a_failure_is_ok(read_log, ending):
    (found,) = read_log([call({}), result("Exit code 1")]).calls
    assert ending(found) == ("ok", None, "")


def test_an_interrupted_command_failed(read_log, ending):
    (found,) = read_log([call({}), result("", toolUseResult={"interrupted": True})]).calls
    assert ending(found) == ("error", "execute", "interrupted")


def test_the_setting_duration_and_size_are_kept(read_log):
    prompt = {"type": "user", "sessionId": "s", "message": {"content": "Go"}, "permissionMode": "plan"}
    sent = call({}, cwd="/shop", timestamp="2026-01-05T09:00:00.000Z")
    (found,) = read_log([prompt, sent, result("four", timestamp="2026-01-05T09:00:01.250Z")]).calls
    assert (found.harness, found.cwd, found.permission_mode) == ("claude-code", "/shop", "plan")
    assert (found.result.duration_ms, found.result.size) == (1250, 4)


def test_arguments_come_out_as_written_and_placed():
    written = '{"n": 1.50, "n":18446744073709551616}'
    line = json.dumps(call("HERE")).replace('"HERE"', written)
    (found,) = read([Input("log", f"{json.dumps(shape('a', 'Bash'))}\n{line}\n".encode())]).calls
    passage = found.arguments.exact()
    assert (passage.text, passage.place().line, passage.place().column) == (written, 2, line.index(written) + 1)


def test_unparsed_input_is_recovered(read_log):
    (found,) = read_log([call({"__unparsedToolInput": {"raw": '{"é": 1,', "len": 9}})]).calls
    assert (found.arguments.form, found.arguments.exact().text) == ("text", '{"é": 1,')


def test_input_that_the_log_shortened_is_not_taken_for_cut_off(read_log):
    (found,) = read_log([call({"__unparsedToolInput": {"raw": '{"a": "x', "len": 5000}})]).calls
    assert (found.arguments.form, [f.code for f in found.findings]) == ("lost", ["arguments-not-logged"])


def test_each_call_has_the_tools_of_its_request(read_log):
    back = {"type": "api-request", "sessionId": "s", "shapeHash": "a"}
    reading = read_log([shape("a", "Bash"), shape("b", "Read"), shape("c"), call({}, id="1"), back, call({}, id="2")])
    assert [list(found.tools) for found in reading.calls] == [["Read"], ["Bash"]]


def test_a_request_goes_unparsed_only_if_it_keeps_its_tools():
    def request(digest):
        return {"type": "api-request", "sessionId": "s", "shapeHash": digest}

    records = [shape("a", "Bash"), shape("b", "Read")]
    for number, digest in enumerate("baab"):
        records += request(digest), call({}, id=str(number))
    log = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)
    assert [list(found.tools) for found in read([Input("log", log)]).calls] == [["Read"], ["Bash"], ["Bash"], ["Read"]]


def test_a_record_written_twice_is_one_call(read_log):
    assert len(read_log([call({}), result("x"), call({}), result("x")]).calls) == 1


def test_a_counter_id_may_be_used_again(read_log):
    calls = read_log([call({}, id="c0"), result("x", True, id="c0"), call({}, id="c0"), result("y", id="c0")]).calls
    assert [found.result.outcome for found in calls] == ["error", "ok"]


@pytest.mark.parametrize("details", [{"agentId": "a1"}, "Error: it crashed"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_subagent_follows_the_call_that_started_it(read_log, details, order):
    prompt = "Count" if isinstance(details, str) else "Reworded"
    main = [call({"prompt": "Count"}, "Agent"), result("2", toolUseResult=details), call({}, "Read", id="last")]
    asked = {"type": "user", "parentUuid": None, "agentId": "a1", "message": {"content": prompt}}
    calls = read_log(*[main, [asked, call({}, id="inner", agentId="a1")]][::order]).calls
    assert [(found.id, found.parent) for found in calls] == [(ID, None), ("inner", ID), ("last", None)]


def test_a_hooks_rewrite_is_read_from_what_it_printed(read_log):
    printed = json.dumps({"hookSpecificOutput": {"updatedInput": {"command": "ls docs"}}})
    hook = {"type": "attachment", "sessionId": "s", "attachment": {"type": "hook_success", "toolUseID": ID}}
    hook["attachment"]["stdout"] = printed
    (found,) = read_log([call({"command": "ls"}), hook, result("", executedInput={})]).calls
    assert (found.rewritten.exact().text, found.findings) == ('{"command": "ls docs"}', ())


@pytest.mark.parametrize("order", [1, -1])
def test_hook_events_supply_the_rewrite_that_a_transcript_lacks(read_log, order):
    event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_use_id": ID, "tool_input": {"command": "ls"}}
    asked = {"hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_input": {"command": "ls docs"}}
    events = [event, asked, event | asked | {"hook_event_name": "PostToolUse"}]
    (found,) = read_log(*[[call({"command": "ls"}), result("", executedInput={})], events][::order]).calls
    assert (found.arguments.quick, found.rewritten.quick) == ({"command": "ls"}, {"command": "ls docs"})
    assert found.findings == ()


def test_a_stream_names_tools_and_nests_subagents(read_log):
    init = {"type": "system", "subtype": "init", "session_id": "s", "tools": ["Task"], "permissionMode": "auto"}
    reading = read_log([init, streamed(call({}, "Agent")), streamed(call({}, id="in"), parent_tool_use_id=ID)])
    assert [(tool.name, tool.schema) for tool in reading.tools] == [("Task", None)]
    assert [(found.parent, found.all_tools_known) for found in reading.calls] == [(None, False), (ID, False)]


@pytest.mark.parametrize("order", [1, -1])
def test_a_stream_of_the_same_run_does_not_hide_the_transcripts_schemas(read_log, order):
    init = {"type": "system", "subtype": "init", "session_id": "s", "tools": ["Bash"]}
    (found,) = read_log(*[[shape("a", "Bash"), call({})], [init, streamed(call({}))]][::order]).calls
    assert found.tools["Bash"].schema == {"type": "object"}


def test_fragments_show_a_conversion(read_log):
    (found,) = read_log([*fragments('{"timeout":', ' "50"}'), streamed(call({"timeout": 50}))]).calls
    assert found.arguments.quick == {"timeout": 50}
    assert [(f.code, f.pointer) for f in found.findings] == [("converted-by-harness", "/timeout")]


def test_fragments_stand_in_for_a_message_that_never_came(read_log):
    (found,) = read_log(fragments('{"command":', ' "l')).calls
    assert found.arguments.exact().text == '{"command": "l'


def test_a_closing_record_alone_gives_its_denials(read_log, ending):
    denial = {"tool_name": "Bash", "tool_use_id": ID, "tool_input": {"command": "rm x"}}
    (found,) = read_log([{"type": "result", "session_id": "s", "permission_denials": [denial]}]).calls
    assert (found.arguments.quick, ending(found)) == ({"command": "rm x"}, ("denied", "gate", "permission denied"))


def notices(status, summary):
    text = (
        f"<task-notification>\n<tool-use-id>{ID}</tool-use-id>\n<status>{status}</status>\n<summary>{summary}</summary>"
    )
    return [
        {"type": "queue-operation", "sessionId": "s", "content": text},
        {"type": "attachment", "sessionId": "s", "attachment": {"type": "queued_command", "prompt": text}},
        streamed({"type": "system"}, subtype="task_notification", tool_use_id=ID, status=status, summary=summary),
    ]


@pytest.mark.parametrize("form", range(3))
@pytest.mark.parametrize("early", [False, True])
@pytest.mark.parametrize(
    ("status", "summary", "expected"),
    [
        ("completed", "Done", ("ok", None, "")),
        ("failed", 'Background command "make" failed with exit code 4', ("error", "execute", "exit code 4")),
        ("killed", "", ("unknown", None, "it was stopped in the background before it ended")),
        ("running", "", ("unknown", None, "it went on in the background, and the log does not show its end")),
    ],
)
def test_a_background_command_ends_as_its_notice_says(read_log, ending, form, early, status, summary, expected):
    records = [call({}), result("Started.", toolUseResult={"backgroundTaskId": "b1"})]
    records = [streamed(record) for record in records] if form == 2 else records
    records.insert(1 if early else 2, notices(status, summary)[form])
    (found,) = read_log(records).calls
    assert (ending(found), found.result.text()) == (expected, "Started.")


@pytest.mark.parametrize(
    ("ended", "expected"),
    [
        ("stopped_during_run", ("error", "execute", "interrupted")),
        ("stopped_before_run", ("denied", "gate", "refused by the user")),
        ("end_unknown", ("unknown", None, "the session ended before its result was recorded")),
    ],
)
def test_an_interruption_is_no_denial(read_log, ending, ended, expected):
    refusal = result("The user doesn't want to proceed with this tool use.", True)
    logged = [call({}), refusal | {"toolDenialKind": "user-rejected", "toolCallEnded": ended}]
    printed = [streamed(call({})), streamed(refusal, tool_result_meta=[{"id": ID, "call_ended": ended}])]
    assert [ending(read_log(records).calls[0]) for records in (logged, printed)] == [expected, expected]


def test_a_denied_kind_of_subagent_is_stopped_at_the_gate(read_log, ending):
    denial = result("Agent type 'Plan' has been denied by permission rule 'Agent(Plan)'", True, **ACCEPTED)
    (found,) = read_log([call({}, "Agent"), denial]).calls
    assert ending(found) == ("denied", "gate", "denied by permission rule 'Agent(Plan)'")


@pytest.mark.parametrize(("name", "outcome"), [("SendMessage", "error"), ("mcp__ci__status", "ok")])
def test_a_builtin_tool_may_report_failure_without_the_flag(read_log, name, outcome):
    (found,) = read_log([call({}, name), result("{}", toolUseResult={"success": False, "message": "Nobody"})]).calls
    assert found.result.outcome == outcome


def test_keys_that_the_harness_adds_to_a_message_are_not_the_models(read_log):
    sent = {"to": "tester", "message": "go", "colour": 1}
    logged = sent | {"type": "message", "recipient": "tester", "content": "go"}
    event = {"hook_event_name": "PreToolUse", "tool_name": "SendMessage", "tool_input": logged}
    for record in (call(logged, "SendMessage"), event):
        arguments = read_log([record]).calls[0].arguments
        assert arguments.quick == json.loads(arguments.exact().text) == sent
    mistaken = {"type": "message", "recipient": "tester", "content": "go"}
    assert read_log([call(mistaken, "SendMessage")]).calls[0].arguments.quick == mistaken


def test_what_was_changed_before_logging_is_pointed_out(read_log):
    logged, sent = {"command": "ls", "timeout": 5, "a": "b"}, {"command": "cd /shop && ls", "timeout": "5", "a": "b"}
    for records in ([call(logged, wireToolInputs={ID: sent})], [*fragments(json.dumps(sent)), streamed(call(logged))]):
        (found,) = read_log(records).calls
        assert [(note.pointer, note.severity) for note in found.findings] == [
            ("/command", "note"),
            ("/timeout", "warning"),
        ]
        assert "cd /shop && ls" in found.findings[0].message
