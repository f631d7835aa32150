import io
import tracemalloc

import pytest

from inspector.model.calls import Input
from inspector.readers import read
from tests.readers.traffic import (
    faults,
    lines,
    mcp_tool,
    outcomes,
    reading,
    request,
    rpc,
    told,
    tool_result,
    tool_use,
    turn,
)


def call(request_id, name="weather", **more):
    return rpc(request_id, "tools/call", params={"name": name, **more})


def says(request_id, text, **more):
    return rpc(request_id, result={"content": [{"type": "text", "text": text}], **more})


def listing(request_id, *names, **more):
    return rpc(request_id, result={"tools": [mcp_tool(name) for name in names], **more})


def test_responses_find_their_requests():
    failure = rpc("x", error={"code": -32602, "message": "Unknown tool"})
    found = reading(lines(call(1), call(2), call("x"), call(4), says(2, "b", isError=True), failure, says(1, "a")))
    assert (outcomes(found), told(found)) == (["ok", "error", "error", None], ["a", "b", "Unknown tool", None])
    assert [call.result.from_mcp for call in found.calls[:3]] == [True, True, False]


def test_a_whole_number_is_one_id_however_it_is_spelt():
    assert told(reading(lines(call(4), says(4.0, "a")))) == ["a"]


def test_structured_content_keeps_its_spelling():
    result = '{"jsonrpc": "2.0", "id": 1, "result": {"content": [], "structuredContent": {"n": 1.50}}}'
    found = reading(f"{lines(call(1), call(2), says(2, 'a'))}\n{result}")
    assert (found.calls[0].result.structured().text, found.calls[1].result.structured) == ('{"n": 1.50}', None)


def test_the_server_numbers_its_own_requests():
    found = reading(lines(call(1), rpc(1, "elicitation/create"), rpc(1, result={"action": "accept"}), says(1, "a")))
    assert (told(found), faults(found)) == (["a"], [])


def test_a_call_repeated_with_the_input_that_was_required_is_one_call():
    asked = rpc(1, result={"resultType": "input_required"})
    assert told(reading(lines(call(1), asked, call(2, inputResponses={}), says(2, "a")))) == ["a"]


def test_each_session_numbers_afresh():
    found = reading(lines(call(1), rpc(0, "initialize"), call(1), says(1, "a")))
    assert (told(found), faults(found)) == ([None, "a"], [])


def test_ids_in_flight_and_results_without_calls():
    found = reading(lines(call(1), call(1, "clock"), says(1, "a"), says(7, "b")))
    assert faults(found) == [(1, "duplicate-call-id", "warning"), (None, "orphan-result", "warning")]


def test_a_message_that_was_logged_twice_counts_once():
    found = reading(lines(call(1), call(1), says(1, "a"), says(1, "a")))
    assert (told(found), faults(found)) == (["a"], [])


def test_pages_make_one_list_with_the_servers_instructions():
    hello = rpc(0, result={"capabilities": {}, "instructions": "Be brief"})
    more = rpc(2, "tools/list", params={"cursor": ""})
    (listed,) = reading(lines(hello, listing(1, "a", nextCursor=""), more, listing(2, "b", nextCursor="3"))).tool_lists
    assert ([tool.name for tool in listed.tools], listed.next_cursor, listed.instructions) == (
        ["a", "b"],
        "3",
        "Be brief",
    )


def test_a_new_listing_replaces_only_its_own_servers():
    found = reading(lines(listing(1, "a", "b"), listing(1, "x"), call(2), listing(3, "a"), call(4)))
    assert [sorted(call.tools) for call in found.calls] == [["a", "b", "x"], ["a", "x"]]


def test_calls_within_sampling():
    sampled = rpc(1, result={"role": "assistant", "model": "m", "content": [tool_use()]})
    again = rpc(2, "sampling/createMessage", params=request(turn("assistant", tool_use()), turn("user", tool_result())))
    assert told(reading(lines(sampled, again))) == ["sunny"]


def test_a_result_on_a_line_is_read_again_and_not_kept():
    text = lines(*(each for number in range(50) for each in (call(number), says(number, f"{number:<100000}"))))
    source = Input("log", text.encode())
    tracemalloc.start()
    found = read([source])
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < len(text) / 5
    assert found.calls[7].result.text() == f"{7:<100000}"


@pytest.mark.parametrize("replacement", [b"", b'{"a": "x' * 100])
def test_a_log_that_is_overwritten_while_open_loses_only_its_text(replacement):
    stream = io.BytesIO(lines(listing(0), call(1, arguments={"a": 1}), says(1, "a")).encode())
    (found,) = read([Input("log", stream)]).calls
    stream.truncate(stream.seek(0))
    stream.write(replacement)
    assert (found.result.text(), found.arguments.exact().text) == ("", "null")
