import json

import pytest

from inspector.model.calls import Input
from inspector.readers.containers import as_written, holds_lost, pieces


def read(text):
    *findings, document = pieces(Input("paste", text))
    return [(finding.code, finding.severity) for finding in findings], document


def test_damage_around_a_call_is_reported_where_it_is():
    fault, document = pieces(Input("paste", '{"type": "tool_use", "name": "f",\n "input": {"a": 1},}'))
    assert (fault.code, fault.severity, fault.place.line, fault.place.column) == ("damaged-json", "error", 2, 19)
    assert document.value == {"type": "tool_use", "name": "f", "input": {"a": 1}}
    assert as_written(document.root["input"]) is None


@pytest.mark.parametrize(
    "arguments", ['{"a": 1,}', "{'a': True}", '{"a": 1 + 2}', '{"a": "x\ny"}', '{"p": "C:\\Users"}', '{a: "b"}']
)
def test_broken_arguments_are_kept_as_the_model_wrote_them(arguments):
    findings, document = read(f'{{"type": "tool_use", "input": {arguments}, "name": "f"}}')
    assert findings == [("damaged-json", "note")]
    assert document.value["name"] == "f"
    assert as_written(document.root["input"]).text == arguments


def test_a_string_that_lost_its_escapes():
    findings, document = read('{"name": "f", "arguments": "{"a": "b", "c": {"d": 1}}"}')
    assert findings == [("damaged-json", "warning")]
    assert document.value == {"name": "f", "arguments": '{"a": "b", "c": {"d": 1}}'}


def test_python_source_is_no_damage():
    findings, document = read('{"type": "function",  # ours\n "name": "f", "strict": True,}')
    assert (findings, document.value) == ([], {"type": "function", "name": "f", "strict": True})


def test_a_cut_leaves_what_came_before_sound():
    first = {"type": "tool_use", "name": "f", "input": {"a": 1}}
    arguments = '{"text": "caf\\u00e9", "n": [12, true], "o": {}}'
    head = f'{{"content": [{json.dumps(first)}, {{"type": "tool_use", "name": "g", "input": '
    for length in range(1, len(arguments)):
        findings, document = read(head + arguments[:length])
        sound, cut, _ = document.root["content"]
        assert findings == [("input-cut-off", "error")]
        assert (sound.value, as_written(sound["input"])) == (first, None)
        assert as_written(cut["input"]).text == arguments[:length].rstrip()


def test_arguments_that_end_at_the_cut_are_sound():
    _, document = read('{"type": "tool_use", "name": "f", "input": {"a": 1}')
    assert (document.value["input"], as_written(document.root["input"])) == ({"a": 1}, None)


def test_a_cut_string_of_arguments_is_not_completed():
    _, document = read('{"name": "f", "arguments": "{\\"a\\": \\"b\\')
    assert document.value["arguments"] == '{"a": "b'


def test_a_cut_schema_is_not_taken_for_the_whole():
    _, document = read('{"name": "f", "inputSchema": {"type": "object", "properties": {"a": {"type": "string"}}')
    assert holds_lost(document.value["inputSchema"])
