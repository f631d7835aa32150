import json
import pprint

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspector.model.text import Source, Span
from inspector.syntax.prints import NoPrint, Print, holds_lost, translate
from inspector.syntax.strict import is_strict


def printed(text):
    return translate(Source(text, "paste"))


def value_of(text):
    return json.loads(printed(text).passage.text)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (
            "Call(id='a', args={'n': (1, -2.5e-06), 3: None}, ok=True,)",
            {"id": "a", "args": {"n": [1, -2.5e-06], "3": None}, "ok": True},
        ),
        ("role='user' parts=[Part(\n  text='a=b'\n)] n=1", {"role": "user", "parts": [{"text": "a=b"}], "n": 1}),
        ("Reply[NoneType](why=<Reason.STOP: 'STOP'>, n=<Level.LOW: 1>)", {"why": "STOP", "n": 1}),
        ('Part(text="""C:\\new\n"x" y""")', {"text": 'C:\\new\n"x" y'}),
        (
            "Link(uri=AnyUrl('a://b'), tags={'x'}, o=OrderedDict({'k': 1}))",
            {"uri": "a://b", "tags": ["x"], "o": {"k": 1}},
        ),
        ("Call(\n│   id='a',\n│   data=b'caf\\xc3\\xa9'\n)", {"id": "a", "data": "café"}),
        (
            "{ a: 'x\\n' +\n    \"it's\", 'b-c': `'\"`, u: undefined, n: 12n, l: [ undefined ] }",
            {"a": "x\nit's", "b-c": "'\"", "n": 12, "l": [None]},
        ),
        (
            "<ref *1> Reply { o: [Object: null prototype] { k: null }, m: Map(1) { 'k' => true } }",
            {"o": {"k": None}, "m": {"k": True}},
        ),
        ("{ e: '\\x1B[0m \\ud83d\\ude00' }", {"e": "\x1b[0m 😀"}),
        ("{ e: TypeError: no {x}\n    at f (a.js:1:2) {\n  code: 1 }, n: 2 }", {"e": {"code": 1}, "n": 2}),
        ("{'a': [None], 'b': [True]}", {"a": [None], "b": [True]}),
    ],
)
def test_prints(text, value):
    assert value_of(text) == value


@pytest.mark.parametrize(
    ("text", "placeholder"),
    [
        ("{ a: 1, b: [Object] }", "[Object]"),
        ("{ a: 1, b: [ [Array] ] }", "[Array]"),
        ("{ a: 1, b: [ 1, ... 25 more items ] }", "... 25 more items"),
        ("{ a: 1, b: 'xx'... 9 more characters }", "... 9 more characters"),
        ("{ a: 1, b: [Circular *1] }", "[Circular *1]"),
        ("{a: 1, b: {…}}", "…"),
        ("C(a=1, b=<... Max depth ...>)", "<... Max depth ...>"),
        ("C(a=1, b=[1, <... 3 more items ...>,])", "<... 3 more items ...>"),
        ("C(a=1, b={'k': <dict len=2>})", "<dict len=2>"),
        ("{'a': 1, 'b': {...}}", "..."),
    ],
)
def test_dropped_data_is_marked(text, placeholder):
    value = value_of(text)
    assert [text[start:end] for start, end in printed(text).dropped] == [placeholder]
    assert (holds_lost(value["a"]), holds_lost(value["b"])) == (False, True)


@pytest.mark.parametrize(
    "text",
    [
        "datetime.datetime(2026, 1, 2, tzinfo=datetime.timezone.utc)",
        "Decimal('1.5')",
        "b\"it's...'\n",
        "<a.B object at 0x1>",
        "nan",
        "[Function: run]",
        "2026-01-02T00:00:00.000Z",
        "__import__('os')",
    ],
)
def test_what_has_no_json_form_is_not_made_up(text):
    value = value_of(f"{{'a': {text}, 'b': 1}}")
    assert (holds_lost(value["a"]), value["b"]) == (True, 1)


def test_a_cut_print_marks_all_that_was_open():
    text = "Reply(first={'a': 1}, second={'key': ['text', 12], 'why': <R.STOP: 'STOP'>, 'o': C(b=None)})"
    for length in range(text.index("second={") + 8, len(text) - 1):
        value = value_of(text[:length])
        assert (value["first"], holds_lost(value["second"])) == ({"a": 1}, True), text[:length]


def test_classes_and_places_are_kept():
    result = printed("[Call(args='{\"k\": \\'x\\', \"n\": 7}')] and more")
    start = result.passage.text.index("7")
    assert (result.classes, result.end) == ({1: "Call"}, 35)
    assert result.passage.place(Span(start, start + 1)).marked == "7"


def test_nesting_is_limited():
    assert isinstance(printed("[" * 200 + "]" * 200), Print)
    assert isinstance(printed("C(a=" * 999), NoPrint)
    assert isinstance(printed("[" * 201 + "]" * 201), NoPrint)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=10,
)


@given(st.lists(VALUES, max_size=3), st.sampled_from([repr, ascii, lambda value: pprint.pformat(value, width=12)]))
def test_what_python_prints_comes_back(value, printer):
    assert value_of(printer(value)) == value


FRAGMENTS = [
    *"{}[]()<>'\"`\\,:=+ \n1a…",
    "C(",
    "a=",
    "'k'",
    "None",
    "...",
    "<E.A: ",
    "\\x",
    "\\u{",
    '"""',
    "a: undefined",
]


@settings(max_examples=400)
@given(st.text() | st.lists(st.sampled_from(FRAGMENTS)).map("".join))
def test_any_text_is_strict_json_or_no_print(text):
    result = printed(text)
    assert isinstance(result, NoPrint) or is_strict(result.passage.text)
