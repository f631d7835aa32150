import json

import pytest

from inspector.model.text import Span
from tests.readers.traffic import (
    OSLO,
    assistant,
    chat_call,
    faults,
    gemini_turn,
    lines,
    reading,
    sent,
    tool_use,
)

HEAD, TAIL = '{"city": ', '"Oslo"}'
WHOLE = HEAD + TAIL


def chunk(*fragments, finish=None, response_id="r", **delta):
    delta = {"tool_calls": list(fragments), **delta}
    return {"id": response_id, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def piece(arguments, name=None, **marks):
    return {**marks, "function": {"name": name, "arguments": arguments}}


def anthropic(*fragments, stop="tool_use", first=None):
    deltas = [{"type": "input_json_delta", "partial_json": fragment} for fragment in fragments]
    return [
        {"type": "content_block_start", "index": 1, "content_block": tool_use(arguments=first or {})},
        *({"type": "content_block_delta", "index": 1, "delta": delta} for delta in deltas),
        *([{"type": "message_delta", "delta": {"stop_reason": stop}}] if stop else []),
    ]


def vertex(**call):
    return {"candidates": [{"content": gemini_turn("model", {"functionCall": call})}]}


def each(build):
    return [build(HEAD), build(TAIL)]


END = chunk(finish="tool_calls")
ITEM = {"type": "function_call", "id": "fc", "call_id": "a", "name": "weather", "arguments": ""}
RESPONSES = [
    {"type": "response.output_item.added", "output_index": 0, "item": ITEM},
    *each(lambda text: {"type": "response.function_call_arguments.delta", "item_id": "fc", "delta": text}),
]
DONE = {**ITEM, "arguments": WHOLE}

ONE_CALL = {
    "Chat": [chunk(piece("", "weather", index=0, id="a")), *each(lambda text: chunk(piece(text, index=0))), END],
    "no index": [chunk(piece(HEAD, "weather", id="a")), chunk(piece(TAIL)), END],
    "empty ids and names": [
        chunk(piece(HEAD, "weather", index=1, id="a")),
        chunk(piece(TAIL, "", index=1, id="")),
        END,
    ],
    "id and name repeated": [*each(lambda text: chunk(piece(text, "weather", index=0, id="a"))), END],
    "a new id each time": [*each(lambda text: chunk(piece(text, "weather", index=0, id=text))), END],
    "a new response id each time": [
        chunk(piece(HEAD, "weather", index=0, id="a")),
        chunk(piece(TAIL, index=0), response_id="s"),
        END,
    ],
    "a finish reason each time": [
        chunk(piece(HEAD, "weather", index=0, id="a"), finish="tool_calls"),
        chunk(piece(TAIL, index=0), finish="tool_calls"),
    ],
    "the name in pieces": [chunk(piece("", "wea", index=0, id="a")), chunk(piece(WHOLE, "ther", index=0)), END],
    "legacy": [
        chunk(function_call={"name": "weather"}),
        *each(lambda text: chunk(function_call={"arguments": text})),
        END,
    ],
    "then its message": [chunk(piece(WHOLE, "weather", index=0, id="call_Ab")), END, assistant(chat_call())],
    "after its message": [assistant(chat_call()), chunk(piece(WHOLE, "weather", index=0, id="call_Ab")), END],
    "Anthropic": anthropic(HEAD, TAIL),
    "Anthropic, whole at the start": anthropic("", first=OSLO),
    "Responses": [
        *RESPONSES,
        {"type": "response.output_item.done", "output_index": 0, "item": DONE},
        {"type": "response.completed", "response": {"object": "response", "output": [DONE]}},
    ],
    "Responses, without its end": RESPONSES,
    "Bedrock": [
        {"contentBlockStart": {"contentBlockIndex": 1, "start": {"toolUse": {"toolUseId": "a", "name": "weather"}}}},
        *each(lambda text: {"contentBlockDelta": {"contentBlockIndex": 1, "delta": {"toolUse": {"input": text}}}}),
        {"messageStop": {"stopReason": "tool_use"}},
    ],
    "Interactions": [
        {
            "event_type": "step.start",
            "index": 0,
            "step": {"type": "function_call", "id": "a", "name": "weather", "arguments": {}},
        },
        *each(lambda text: {"event_type": "step.delta", "index": 0, "delta": {"arguments": text}}),
        {"event_type": "step.stop", "index": 0},
    ],
    "Vertex": [
        vertex(name="weather", willContinue=True),
        *(
            vertex(partialArgs=[{"jsonPath": "$.city", "stringValue": text}], willContinue=True)
            for text in ("Os", "lo")
        ),
        vertex(),
    ],
    "Vercel": [
        {"type": "tool-input-start", "toolCallId": "a", "toolName": "weather"},
        *each(lambda text: {"type": "tool-input-delta", "toolCallId": "a", "inputTextDelta": text}),
        {"type": "tool-input-available", "toolCallId": "a", "toolName": "weather", "input": OSLO},
    ],
    "LangChain": [
        {"id": "run", "tool_call_chunks": [{"name": "weather", "args": HEAD, "id": "a", "index": 0}]},
        {"id": "run", "tool_call_chunks": [{"name": None, "args": TAIL, "id": None, "index": 0}]},
    ],
    "Cohere": [
        {"type": "tool-call-start", "index": 0, "delta": {"message": {"tool_calls": chat_call(arguments="")}}},
        *each(lambda text: {"type": "tool-call-delta", "index": 0, "delta": {"message": {"tool_calls": piece(text)}}}),
    ],
}


@pytest.mark.parametrize("events", ONE_CALL.values(), ids=ONE_CALL)
def test_a_stream_in_any_container(events):
    for text in (lines(*events), json.dumps(events), "".join(f"data: {json.dumps(event)}\n\n" for event in events)):
        found = reading(text)
        assert (sent(found), faults(found)) == ([("weather", WHOLE)], [])


TWO_CALLS = {
    "interleaved": [
        chunk(piece(HEAD, "weather", index=0, id="a"), piece(HEAD, "weather", index=1, id="b")),
        chunk(piece(TAIL, index=1), piece(TAIL, index=0)),
    ],
    "one index": [chunk(piece(WHOLE, "weather", index=0, id=call_id)) for call_id in "ab"],
    "neither index nor id": [chunk(piece(WHOLE, "weather"), piece(WHOLE, "weather"))],
    "two replies at once": [
        *(chunk(piece(HEAD, "weather", index=0, id=name), response_id=name) for name in "ab"),
        *(chunk(piece(TAIL, index=0), response_id=name) for name in "ab"),
    ],
    "two replies at once, with one call id": [
        *(chunk(piece(HEAD, "weather", index=0, id="call_0"), response_id=name) for name in "ab"),
        *(chunk(piece(TAIL, index=0), response_id=name) for name in "ab"),
    ],
}


@pytest.mark.parametrize("events", TWO_CALLS.values(), ids=TWO_CALLS)
def test_parallel_calls(events):
    assert sent(reading(lines(*events, END))) == [("weather", WHOLE)] * 2


@pytest.mark.parametrize(
    ("events", "reason"),
    [
        ([chunk(piece(HEAD, "weather", index=0, id="a")), chunk(finish="length")], "length"),
        (anthropic(HEAD, stop="max_tokens"), "max_tokens"),
        (
            [
                *RESPONSES[:2],
                {"type": "response.incomplete", "response": {"incomplete_details": {"reason": "max_output_tokens"}}},
            ],
            "max_output_tokens",
        ),
    ],
)
def test_a_stream_that_ran_out_says_so(events, reason):
    found = reading(lines(*events))
    assert (sent(found), found.calls[0].cut_off_by, faults(found)) == ([("weather", HEAD)], reason, [])


@pytest.mark.parametrize(
    ("events", "name", "form"),
    [
        (anthropic(HEAD, stop=None), "weather", "text"),
        (anthropic(stop=None), "weather", "lost"),
        (anthropic(HEAD, TAIL)[2:], None, "lost"),
        (ONE_CALL["Vertex"][:2], "weather", "lost"),
    ],
)
def test_part_of_a_stream(events, name, form):
    found = reading(lines(*events))
    assert [(call.name, call.arguments.form) for call in found.calls] == [(name, form)]
    assert faults(found) == [(0, "incomplete-stream", "warning")]


def test_no_fragments_mean_no_arguments():
    assert sent(reading(lines(*anthropic("")))) == [("weather", "{}")]


def test_a_fragment_is_placed_on_its_own_line():
    (call,) = reading(lines(*anthropic(HEAD, TAIL))).calls
    place = call.arguments.exact().place(Span(WHOLE.index("Oslo"), WHOLE.index("Oslo") + 4))
    assert (place.line, place.marked) == (3, "Oslo")


def test_vertex_builds_nested_values():
    paths = {
        "$.stops[0].city": {"stringValue": "Oslo"},
        "$.stops[1]": {"nullValue": None},
        "$['a.b']": {"boolValue": False},
    }
    pieces = [{"jsonPath": path, **value} for path, value in paths.items()]
    (call,) = reading(vertex(name="route", partialArgs=pieces)).calls
    assert call.arguments.quick == {"stops": [{"city": "Oslo"}, None], "a.b": False}


def test_a_call_spread_over_a_replys_text():
    texts = ["<tool_", 'call>{"name": "weather", "arguments": ', WHOLE, "}</tool_call>"]
    found = reading(lines(*(chunk(content=text) for text in texts), chunk(finish="stop")))
    assert (sent(found), faults(found)) == ([("weather", WHOLE)], [(0, "call-left-in-text", "error")])


@pytest.mark.parametrize("printed", [lambda part: [part], lambda part: {"content": None, "tool_calls": [part]}])
def test_deltas_without_their_chunks(printed):
    parts = [
        {"index": 0, "id": "a", "function": {"name": "weather", "arguments": ""}},
        {"index": 1, "id": "b", "function": {"name": "weather", "arguments": HEAD}},
        *({"index": index, "function": {"arguments": text}} for index, text in ((0, HEAD), (1, TAIL), (0, TAIL))),
        {"index": 0, "id": "c", "function": {"name": "time", "arguments": "{}"}},
    ]
    assert sent(reading(lines(*map(printed, parts)))) == [("weather", HEAD + TAIL)] * 2 + [("time", "{}")]


@pytest.mark.parametrize("before", [[], RESPONSES[1:], RESPONSES])
def test_the_event_that_ends_the_arguments_is_enough(before):
    done = {
        "type": "response.function_call_arguments.done",
        "item_id": "fc",
        "name": "weather",
        "arguments": HEAD + TAIL,
    }
    assert sent(reading(lines(*before, done))) == [("weather", HEAD + TAIL)]


def test_events_logged_as_strings_all_count():
    records = [{"level": "debug", "msg": json.dumps(event)} for event in anthropic(HEAD, TAIL)]
    assert sent(reading(lines(*records))) == [("weather", HEAD + TAIL)]
