"""Each cause of a failed validation: the findings that it gets, and its fix."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector.diagnosis import Triager, diagnose
from inspector.schema.validators import accepts

TEXT, INTEGER, BOOLEAN = {"type": "string"}, {"type": "integer"}, {"type": "boolean"}


def opened(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def closed(*required, **properties):
    return {**opened(*required, **properties), "additionalProperties": False}


def array(items, **keywords):
    return {"type": "array", "items": items, **keywords}


def shape(kind, size):
    return closed("type", size, type={"const": kind}, **{size: {"type": "number"}})


READ = closed("file_path", file_path=TEXT, offset=INTEGER, limit=INTEGER)
EDIT = closed("oldString", "newString", oldString=TEXT, newString=TEXT, replaceAll=BOOLEAN)
GREP = opened("pattern", pattern=TEXT, folder=TEXT, ignore_case=BOOLEAN, globs=array(TEXT))
NOTE = opened("body", title=TEXT, body=TEXT, tags=array(TEXT, uniqueItems=True))
TODO = closed("tasks", tasks=array(closed("state", state={"enum": ["in_progress", "done"]}, who=TEXT)))
DRAW = closed("it", it={"oneOf": [shape("circle", "radius"), shape("square", "side")]})
LIST = opened(
    since={"type": "string", "pattern": "^[0-9]{4}$"},
    page={"anyOf": [INTEGER, {"type": "null"}]},
    size={"anyOf": [{"const": "auto"}, {"type": "integer", "maximum": 9}]},
    unit={"type": "string", "enum": ["celsius", "fahrenheit"]},
    day={"type": "string", "format": "date"},
    id=TEXT,
)
EITHER = {**opened(a=TEXT, b=TEXT, c=TEXT), "oneOf": [{"required": ["a"]}, {"required": ["b"]}]}
PAIRED = {**opened(a=TEXT, b=TEXT), "dependentRequired": {"a": ["b"]}}
MERGED = {"allOf": [opened(name=TEXT)], "unevaluatedProperties": False}
NONE = closed()
WRITE = closed("path", "content", path=TEXT, content=TEXT)
POST = closed(body=TEXT, cmd=array(TEXT), lines=array(INTEGER), weight_kg={"type": "number"})

# The schema; what was sent; each finding as "code pointer", with "?" for a warning; the fix and its grade.
CASES = [
    # Sound calls that only look wrong
    (READ, '{"file_path": "2024", "limit": 3.0}', "", None),
    (READ, '{"file_path": "null", "offset": 9007199254740993}', "", None),
    (EDIT, """{"oldString": "{'a': 1,}", "newString": ""}""", "", None),
    (EDIT, '{"oldString": "</parameter>", "newString": "x</parameter>"}', "", None),
    (NOTE, '{"body": "<body>Hello</body>"}', "", None),
    (NOTE, '{"body": "End it with </parameter>"}', "", None),
    (NOTE, r'{"body": "<parameter name=\"a\">1</parameter><parameter name=\"tags\">"}', "", None),
    (NOTE, '{"body": "[1, 2]", "tags": ["007"]}', "", None),
    (GREP, '{"pattern": "a", "note": "b"}', "?undeclared-key /note", None),
    (LIST, '{"day": "1 May"}', "?format-mismatch /day", None),
    (EDIT, '{"oldString": "1</parameter>", "newString": "2</parameter>"}', "", None),
    (WRITE, '{"path": "a", "content": "end<|im_end|>"}', "", None),
    # What a hasty fix would invent, lose or change
    (WRITE, '{"path": "a", "encoding": "utf-8"}', "missing-required /content, undeclared-key /encoding", None),
    (WRITE, '{"path": {}, "content": "a"}', "wrong-type /path", None),
    (WRITE, r'{"raw": "{\"path\": \"a"}', "wrapper-key /raw", None),
    (WRITE, r'{"path=\"a\"": "", "content": "b"}', 'missing-required /path, undeclared-key /path="a"', None),
    (EDIT, '{"newString": "a", "new_string": "b"}', "missing-required /oldString, undeclared-key /new_string", None),
    (LIST, '{"id": {"type": "string", "description": "Its id"}}', "wrong-type /id", None),
    (LIST, '{"unit": "celsius|fahrenheit"}', "not-in-enum /unit", None),
    (TODO, '{"tasks": [{"state": "almost done"}]}', "not-in-enum /tasks/0/state", None),
    (TODO, '{"tasks": "[object Object]"}', "wrong-type /tasks", None),
    (POST, '{"cmd": "ls | wc"}', "wrong-type /cmd", None),
    (POST, '{"weight_lb": 3}', "undeclared-key /weight_lb", "guess {}"),
    (POST, '{"cmd": "ls -l"}', "scalar-for-array /cmd", 'guess {"cmd": ["ls", "-l"]}'),
    (POST, '{"cmd": "<item>a</item><item>b</item>"}', "scalar-for-array /cmd", 'guess {"cmd": ["a", "b"]}'),
    (POST, '{"cmd": "a，b"}', "scalar-for-array /cmd", 'guess {"cmd": ["a", "b"]}'),
    (POST, '{"cmd": "N/A"}', "blank-for-optional /cmd", "guess {}"),
    (POST, '{"lines": "1, 9"}', "scalar-for-array /lines", 'guess {"lines": [1, 9]}'),
    (POST, '{"lines": ["1.000"]}', "stringified-value /lines/0", 'guess {"lines": [1]}'),
    (POST, '{"weight_kg": "2 kg"}', "stringified-value /weight_kg", 'guess {"weight_kg": 2}'),
    (POST, '{"body": {"value": "a"}}', "string-expected /body", r'guess {"body": "{\"value\": \"a\"}"}'),
    (POST, '{"body": {}}', "string-expected /body", 'guess {"body": "{}"}'),
    (READ, '{"dry_run": {"file_path": "a"}}', "wrapper-key /dry_run", 'guess {"file_path": "a"}'),
    (READ, """{"args": "{'file_path': 'a'}"}""", "wrapper-key /args", 'guess {"file_path": "a"}'),
    (READ, '{"file_path": "a<|im_end|>"}', "?markup-in-arguments /file_path", 'guess {"file_path": "a"}'),
    (
        GREP,
        r'{"globs": "[\"a\"], \"pattern\": \"b\"}"}',
        "stringified-value /pattern",
        'guess {"globs": ["a"], "pattern": "b"}',
    ),
    # Values in quotes
    (READ, '{"file_path": "1", "limit": "80"}', "stringified-value /limit", 'safe {"file_path": "1", "limit": 80}'),
    (READ, '{"file_path": "a", "limit": "007"}', "stringified-value /limit", 'guess {"file_path": "a", "limit": 7}'),
    (
        READ,
        '{"file_path": "a", "limit": "1,000"}',
        "stringified-value /limit",
        'guess {"file_path": "a", "limit": 1000}',
    ),
    (READ, '{"file_path": "a", "limit": "2.5"}', "wrong-type /limit", None),
    (READ, '{"file_path": "a", "limit": "NaN"}', "wrong-type /limit", None),
    (READ, '{"file_path": "a", "limit": "30s"}', "wrong-type /limit", None),
    (
        GREP,
        '{"pattern": "a", "ignore_case": "False"}',
        "stringified-value /ignore_case",
        'safe {"pattern": "a", "ignore_case": false}',
    ),
    (
        GREP,
        '{"pattern": "a", "ignore_case": "yes"}',
        "stringified-value /ignore_case",
        'guess {"pattern": "a", "ignore_case": true}',
    ),
    (LIST, '{"page": "null"}', "stringified-value /page", 'safe {"page": null}'),
    (LIST, '{"page": "None"}', "stringified-value /page", 'guess {"page": null}'),
    (LIST, '{"size": "3"}', "stringified-value /size", 'safe {"size": 3}'),
    (LIST, '{"size": "30"}', "stringified-value /size, out-of-range /size", None),
    (
        TODO,
        r'{"tasks": "[{\"state\": \"Done\"}]"}',
        "stringified-value /tasks, not-in-enum /tasks/0/state",
        'safe {"tasks": [{"state": "done"}]}',
    ),
    (TODO, """{"tasks": "[{'state': 'done'}]"}""", "stringified-value /tasks", 'guess {"tasks": [{"state": "done"}]}'),
    (
        TODO,
        r'{"tasks": ["{\"state\": \"done\"}"]}',
        "stringified-value /tasks/0",
        'safe {"tasks": [{"state": "done"}]}',
    ),
    # What is cut off is never completed
    (TODO, r'{"tasks": "[{\"state\": \"done\"}, {\"sta"}', "stringified-value /tasks", None),
    (TODO, r'{"tasks": "[{\"state\": \"done\"}"}', "stringified-value /tasks", None),
    (GREP, r'{"pattern": "a", "globs": "[\"a\", \"b"}', "stringified-value /globs", None),
    (READ, r'"{\"file_path\": \"a"', "double-encoded", None),
    # The arguments as a whole
    (READ, r'"{\"file_path\": \"caf\\u00e9\"}"', "double-encoded", r'safe {"file_path": "caf\u00e9"}'),
    (NONE, r'"\"{}\""', "double-encoded", "safe {}"),
    (NONE, '""', "arguments-not-object", "safe {}"),
    (NONE, "[]", "arguments-not-object", "safe {}"),
    (LIST, "null", "arguments-not-object", "guess {}"),
    (READ, "null", "arguments-not-object, missing-required /file_path", None),
    (READ, '"a.txt"', "arguments-not-object", 'guess {"file_path": "a.txt"}'),
    (READ, '[{"file_path": "a"}]', "arguments-not-object", 'safe {"file_path": "a"}'),
    (READ, '[{"file_path": "a"}, {"file_path": "b"}]', "arguments-not-object", None),
    # Wrappers
    (READ, '{"args": {"file_path": "a"}}', "wrapper-key /args", 'safe {"file_path": "a"}'),
    (READ, r'{"input": "{\"file_path\": \"a\"}"}', "wrapper-key /input", 'safe {"file_path": "a"}'),
    (READ, '{"name": "run", "arguments": {"file_path": "a"}}', "wrapper-key /arguments", 'guess {"file_path": "a"}'),
    (READ, '{"run": {"path": "a"}}', "wrapper-key /run, misspelt-key /run/path", 'guess {"file_path": "a"}'),
    (
        READ,
        '{"file_path": "a", "options": {"limit": 3}}',
        "wrapper-key /options",
        'guess {"file_path": "a", "limit": 3}',
    ),
    (GREP, '{"params": {"pattern": "a"}}', "wrapper-key /pattern", 'safe {"pattern": "a"}'),
    (LIST, '{"params": {"page": 2}}', "?wrapper-key /params", 'guess {"page": 2}'),
    (
        TODO,
        '{"state": "done", "who": "me"}',
        "misplaced-key /state",
        'guess {"tasks": [{"state": "done", "who": "me"}]}',
    ),
    # Keys
    (READ, '{"filePath": "a"}', "misspelt-key /filePath", 'safe {"file_path": "a"}'),
    (
        READ,
        '{"path": "a", "limt": 1}',
        "misspelt-key /path, misspelt-key /limt",
        'guess {"file_path": "a", "limit": 1}',
    ),
    (
        EDIT,
        '{"old_str": "a", "new_text": "b"}',
        "misspelt-key /old_str, misspelt-key /new_text",
        'guess {"oldString": "a", "newString": "b"}',
    ),
    (GREP, '{"query": "a"}', "misspelt-key /pattern", 'guess {"pattern": "a"}'),
    (GREP, '{"wanted": "a"}', "misspelt-key /pattern", 'guess {"pattern": "a"}'),
    (
        GREP,
        '{"pattern": "a", "ignoreCase": true}',
        "?misspelt-key /ignoreCase",
        'guess {"pattern": "a", "ignore_case": true}',
    ),
    (MERGED, '{"Name": "a"}', "misspelt-key /Name", 'safe {"name": "a"}'),
    (
        READ,
        '{"why": 1, "file_path": "a", "path": "a"}',
        "undeclared-key /why, undeclared-key /path",
        'guess {"file_path": "a"}',
    ),
    (NONE, '{"007": 1, "": 2}', "undeclared-key /007, undeclared-key /", "guess {}"),
    # Nothing is invented
    (READ, "{}", "missing-required /file_path", None),
    (READ, '{"file_path": null}', "missing-required /file_path", None),
    (READ, '{"reason": "to see"}', "missing-required /file_path, undeclared-key /reason", None),
    (PAIRED, '{"a": "x"}', "missing-required /b", None),
    # Nulls and blanks
    (
        READ,
        '{"limit": null, "offset": null, "file_path": "a"}',
        "null-for-optional /limit, null-for-optional /offset",
        'guess {"file_path": "a"}',
    ),
    (READ, '{"file_path": "a", "limit": "undefined"}', "blank-for-optional /limit", 'guess {"file_path": "a"}'),
    (LIST, '{"since": "", "unit": ""}', "blank-for-optional /since, blank-for-optional /unit", "guess {}"),
    # Listed values
    (
        TODO,
        '{"tasks": [{"state": "In Progress"}]}',
        "not-in-enum /tasks/0/state",
        'safe {"tasks": [{"state": "in_progress"}]}',
    ),
    (TODO, '{"tasks": [{"state": "not done"}]}', "not-in-enum /tasks/0/state", None),
    (LIST, '{"unit": "farenheit"}', "not-in-enum /unit", 'guess {"unit": "fahrenheit"}'),
    (LIST, '{"unit": "C"}', "not-in-enum /unit", 'guess {"unit": "celsius"}'),
    (LIST, '{"unit": "kelvin"}', "not-in-enum /unit", None),
    (LIST, '{"unit": 3}', "not-in-enum /unit", None),
    # Arrays
    (closed("ids", ids=array(TEXT)), '{"ids": "None"}', "wrong-type /ids", None),
    (closed("ids", ids=array(INTEGER)), '{"ids": 7}', "scalar-for-array /ids", 'safe {"ids": [7]}'),
    (NOTE, '{"body": "", "tags": "a"}', "scalar-for-array /tags", 'safe {"body": "", "tags": ["a"]}'),
    (NOTE, '{"body": "", "tags": "a, b"}', "scalar-for-array /tags", 'guess {"body": "", "tags": ["a", "b"]}'),
    (NOTE, '{"body": "", "tags": "*.{c,h}"}', "scalar-for-array /tags", 'guess {"body": "", "tags": ["*.{c,h}"]}'),
    (NOTE, '{"body": "", "tags": "[a-z]*"}', "scalar-for-array /tags", 'guess {"body": "", "tags": ["[a-z]*"]}'),
    (NOTE, '{"body": "", "tags": {"0": "a"}}', "wrong-type /tags", 'guess {"body": "", "tags": ["a"]}'),
    (NOTE, '{"body": "", "tags": [["a", "b"]]}', "wrong-type /tags/0", 'guess {"body": "", "tags": ["a", "b"]}'),
    (NOTE, '{"body": "", "tags": ["a", "a"]}', "repeated-item /tags", 'guess {"body": "", "tags": ["a"]}'),
    (TODO, '{"tasks": {"state": "done"}}', "scalar-for-array /tasks", 'safe {"tasks": [{"state": "done"}]}'),
    # Strings and long numbers
    (LIST, '{"id": 1234567890123456789}', "string-expected /id", 'safe {"id": "1234567890123456789"}'),
    (LIST, '{"id": 4109}', "string-expected /id", 'guess {"id": "4109"}'),
    (LIST, '{"id": 1234567890123456800}', "lost-digits /id", None),
    (LIST, '{"id": 1.2e18}', "lost-digits /id", None),
    (LIST, '{"page": 1.2345678901234568e+18}', "?lost-digits /page", None),
    (LIST, '{"page": "1.2345678901234568e+18"}', "lost-digits /page", None),
    (NOTE, '{"body": {"a": 1.50}}', "string-expected /body", r'guess {"body": "{\"a\": 1.50}"}'),
    (NOTE, '{"body": ["a"]}', "wrong-type /body", 'guess {"body": "a"}'),
    (NOTE, '{"body": ["a", "b"]}', "wrong-type /body", None),
    (NOTE, '{"body": {"type": "string", "value": "a"}}', "wrong-type /body", 'guess {"body": "a"}'),
    # Unions
    (
        DRAW,
        '{"it": {"type": "square", "side": "2"}}',
        "stringified-value /it/side",
        'safe {"it": {"type": "square", "side": 2}}',
    ),
    (
        DRAW,
        '{"it": {"type": "Square", "side": 2}}',
        "not-in-enum /it/type",
        'safe {"it": {"type": "square", "side": 2}}',
    ),
    (
        DRAW,
        '{"it": {"kind": "square", "side": 2}}',
        "misspelt-key /it/type",
        'guess {"it": {"type": "square", "side": 2}}',
    ),
    (DRAW, '{"it": {"type": "circle", "side": 2}}', "missing-required /it/radius, undeclared-key /it/side", None),
    (DRAW, '{"it": {"type": "star", "side": 2}}', "not-in-enum /it/type", None),
    (DRAW, '{"it": {"side": 2}}', "missing-required /it/type", None),
    (EITHER, '{"c": "x"}', "union-mismatch", None),
    (EITHER, '{"a": "x", "b": "x"}', "union-mismatch", None),
    # Leaked markup
    (
        NOTE,
        r'{"title": "a</title>\n<parameter name=\"body\">b"}',
        "markup-in-arguments /body",
        'guess {"title": "a", "body": "b"}',
    ),
    (
        NOTE,
        r'{"body": "a</parameter><parameter=tags>[\"b\"]</parameter>"}',
        "?markup-in-arguments /body",
        'guess {"body": "a", "tags": ["b"]}',
    ),
    (
        NOTE,
        '{"body": "a</arg_value><arg_key>title</arg_key><arg_value>7"}',
        "?markup-in-arguments /body",
        'guess {"body": "a", "title": "7"}',
    ),
    (NOTE, r'{"body": "a</body>\n</invoke>"}', "?markup-in-arguments /body", 'guess {"body": "a"}'),
    (
        NOTE,
        r'{"body": "a</body><parameter name=\"tags\">[\"b"}',
        "?markup-in-arguments /body",
        None,
    ),
    (READ, '{"file_path<arg_key": "limit</arg_key><arg_value>9"}', "markup-in-arguments /file_path<arg_key", None),
    (READ, '{"file_path</arg_key>": "a"}', "markup-in-arguments /file_path<~1arg_key>", 'guess {"file_path": "a"}'),
    # Faults of parsing and of validation together
    (
        READ,
        '{"file_path": "a", "limit": "3",}',
        "trailing-comma, stringified-value /limit",
        'safe {"file_path": "a", "limit": 3}',
    ),
    (
        READ,
        r'{"file_path": "D:\temp", "limit": "3"}',
        "stringified-value /limit, ?corrupting-escape /file_path",
        r'guess {"file_path": "D:\\temp", "limit": 3}',
    ),
]


@pytest.mark.parametrize(("schema", "sent", "findings", "fix"), CASES, ids=[case[1] for case in CASES])
def test_cause(make_call, schema, sent, findings, fix):
    call = make_call(sent, schema)
    found = diagnose(call)
    named = [f"{'' if f.severity == 'error' else '?'}{f.code} {f.pointer or ''}".strip() for f in found.findings]
    assert ", ".join(named) == findings
    assert (found.fix and f"{found.fix.certainty} {found.fix.arguments}") == fix
    assert Triager()(call).failed_hop == found.failed_hop


@pytest.mark.parametrize(
    ("schema", "sent", "message"),
    [
        (READ, '{"file_path": "a", "limit": "3"}', '`limit` is the string "3"; the schema wants the integer 3'),
        (READ, '{"filePath": "a"}', "`filePath` is not declared; did you mean `file_path`?"),
        (LIST, '{"page": true}', "`page` is true; the schema wants an integer or null"),
        (LIST, '{"size": "big"}', '`size` is "big"; the schema wants "auto" or an integer'),
        (LIST, '{"size": 1e400}', "`size` is 1e400; the schema wants at most 9"),
        (LIST, '{"since": "May"}', '`since` is "May", which does not match the pattern `^[0-9]{4}$`'),
        (DRAW, '{"it": {}}', '`it.type` is required, and is missing; the schema wants "circle" or "square"'),
        (
            EITHER,
            "{}",
            "The top level fits none of the schema's alternatives; the nearest want the key `a` or the key `b`",
        ),
    ],
)
def test_message(make_call, schema, sent, message):
    assert [finding.message for finding in diagnose(make_call(sent, schema)).findings] == [message]


def test_a_number_that_is_out_of_range_is_not_said_to_be_wanted(make_call):
    found = diagnose(make_call('{"n": "30"}', closed(n={**INTEGER, "maximum": 9})))
    assert [finding.message for finding in found.findings] == [
        '`n` is the string "30"; the schema wants an integer',
        "`n` is 30; the schema wants at most 9",
    ]


@pytest.mark.parametrize(
    ("schema", "sent", "marked"),
    [
        (READ, '{"path": "a", "limit": "3"}', ['"path"', '"3"']),
        (READ, "{'path': 'a', 'limit': '3'}", ["'path'", "'3'"]),
        (READ, '{"args": {"limit": "x", "offset": null, "file_path": "a"}}', ['"args"', '"x"', "null"]),
        (READ, r'"{\"file_path\": \"a\", \"limit\": 2.5}"', [r'"{\"file_path\": \"a\", \"limit\": 2.5}"', "2.5"]),
        (READ, "{}", ["{"]),
    ],
)
def test_spans_and_places_are_in_what_was_sent(make_call, schema, sent, marked):
    findings = [finding for finding in diagnose(make_call(sent, schema)).findings if finding.hop == "validate"]
    assert [sent[slice(*finding.span)] for finding in findings] == marked
    assert [finding.place.marked for finding in findings] == marked


def test_a_fix_keeps_the_spelling_of_what_it_does_not_touch(make_call):
    sent = '{\n  "offset" : 1E2,\n  "limit": "3",\n  "file_path": "\\u0061\\/"\n}'
    assert diagnose(make_call(sent, READ)).fix.arguments == sent.replace('"3"', "3")


def test_a_guess_about_a_warning_does_not_cost_the_fix_of_an_error(make_call):
    schema = opened(limit={"type": "integer", "maximum": 5}, page=INTEGER)
    assert diagnose(make_call('{"Limit": 9, "page": "2"}', schema)).fix.arguments == '{"Limit": 9, "page": 2}'


KEYS = st.sampled_from(["file_path", "path", "limit", "args", "tasks", "state", "it", "type", "tags", "body", ""])
SCALARS = st.sampled_from([None, True, 1, 2.5, 10**30, "", "3", "done", "Square", "a, b", "[1", "\ud800", "x</body>"])
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3) | inner.map(json.dumps),
    max_leaves=6,
)


@given(st.sampled_from([READ, NOTE, TODO, DRAW, LIST]), VALUES | st.dictionaries(KEYS, VALUES, max_size=3))
def test_a_fix_passes_and_needs_no_further_fix(make_call, schema, value):
    call = make_call(json.dumps(value), schema)
    found = diagnose(call)
    assert (found.failed_hop is None) == accepts(schema, value)
    assert Triager()(call).failed_hop == found.failed_hop
    if found.fix:
        again = diagnose(make_call(found.fix.arguments, schema))
        assert (again.failed_hop, again.fix) == (None, None)
