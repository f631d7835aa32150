"""What a repair says, and where it points."""

import pytest

from inspector.model.findings import Edit, Finding, Hop
from inspector.model.text import Derived, Source, Span
from inspector.syntax.repair import repair


def test_a_fault_has_a_span_a_pointer_and_a_named_edit():
    result = repair('{"jobs": [{"done": True}]}')
    message = "`True` is Python; JSON writes `true`"
    assert result.faults == (
        Finding("python-literal", "error", Hop.PARSE, message, "/jobs/0/done", Span(19, 23), label="Python, not JSON"),
    )
    assert result.edits == (Edit("Use JSON's own literals", "safe", "/jobs/0/done"),)


def test_repeats_of_a_fault_make_one_finding():
    result = repair("[" + ", ".join(["None"] * 500) + "]")
    assert [fault.message for fault in result.faults] == ["`None` is Python; JSON writes `null` (and 499 more like it)"]
    assert result.edits == (Edit("Use JSON's own literals (500 places)", "safe"),)


def test_tokens_that_were_not_edited_keep_their_spelling():
    text = '{"a": 19.90, "a":1E2, "b": "\\u00e9", "c": 18446744073709551616,}'
    assert repair(text).repaired == text[:-2] + "}"


def test_marks_lead_back_to_the_text_as_sent():
    text = "```json\n{path: 'C:\\Docs', // here\n limit: 12,}\n```"
    result = repair(text)
    start = result.repaired.index("12")
    place = Derived(result.repaired, Source(text, "call"), result.marks).place(Span(start, start + 2))
    assert (place.line, place.column) == (3, 9)


@pytest.mark.parametrize(
    ("text", "place", "arrived"),
    [
        ("{", "after an opening bracket", "{}"),
        ('{"a": 1, "b', "inside a key", '{"a": 1}'),
        ('{"a": 1, "b": ', "before the value of `b`", '{"a": 1}'),
        ('{"a": 1, "b": 2', "at `b`, whose number may have had more digits", '{"a": 1}'),
        ('{"a": 1, "b": tr', "inside `b`", '{"a": 1}'),
        ('{"a": [1], "b": [{"c": "d', "inside `b[0].c`", '{"a": [1]}'),
        ('{"a": "b}', "inside `a`, unless its last `}` ends the JSON and a quote is missing", "{}"),
        ("```\n{'a': None, ", "after `a`", '{"a": null}'),
        ('[{"a": 1}, {"a"', "before the value of `[1].a`", '[{"a": 1}]'),
    ],
)
def test_a_cut_off_text_says_where_and_what_arrived(text, place, arrived):
    result = repair(text)
    assert (result.cut_off, result.repaired, result.arrived) == (True, None, arrived)
    assert result.faults[-1].message == f"The text is cut off {place}"


def test_text_that_cannot_be_read_says_what_was_expected():
    (fault,) = repair('{"a": [1] ? 2}').faults
    assert (fault.message, fault.span) == ("Expected `,` or `}`, but found `?`", Span(10, 11))


@pytest.mark.parametrize("text", ["[" * 201 + "]" * 201, '{"a":' * 100_000])
def test_nesting_is_limited(text):
    assert [fault.code for fault in repair(text).faults] == ["too-deep"]


def test_nesting_at_the_limit_is_repaired():
    assert repair("[" * 200 + "1," + "]" * 200).repaired == "[" * 200 + "1" + "]" * 200


def test_the_user_s_text_cannot_hide_in_a_message():
    (fault,) = repair('{"a": 1} say `x`\x1b[2J\u202e').faults
    assert fault.message == "`say ˋxˋ⟨U+001B⟩[2J⟨U+202E⟩` stands outside the JSON"


def test_the_schema_is_followed_through_references_and_unions():
    schema = {
        "properties": {"to": {"anyOf": [{"$ref": "#/$defs/a%20place"}, {"type": "null"}]}},
        "$defs": {"a place": {"allOf": [{"$ref": "#/$defs/a%20place"}], "properties": {"zip": {"type": "string"}}}},
    }
    assert repair('{"to": {"zip": 0150}}', schema).repaired == '{"to": {"zip": "0150"}}'
    assert repair('{"to": {"zip": 0150}}').repaired == '{"to": {"zip": 150}}'
