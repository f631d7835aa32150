import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from inspector.model.text import Derived, Source
from inspector.syntax.repair import repair
from inspector.syntax.strict import is_strict, load

PIECES = [
    *"{}[](),:;=\"'`“”‘’\\/*#+-. \n\t\x00\xa0\ud800", '"a"', '"b"', "a", "b", "1", "0.5", "true", "None", "NaN", "\\n",
    '\\"', "\\u00", "//", "/*", "*/", "```", '"""', "...", "C:\\", "</tool_call>", "<think>",
    '<|"|>', '{"a": ', '", "b": "',
]  # fmt: skip
SCHEMA = {"properties": {"a": {"type": "string"}, "b": {"type": "array"}}, "required": ["a"]}

soup = st.lists(st.sampled_from(PIECES), max_size=16).map("".join)
strings = soup | st.text(max_size=8)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | strings,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(strings, inner, max_size=3),
    max_leaves=6,
)
objects = st.dictionaries(st.sampled_from(["a", "b"]) | strings, values, min_size=1, max_size=3)


@st.composite
def written(draw, source):
    return json.dumps(draw(source), indent=draw(st.sampled_from([None, 1])), ensure_ascii=draw(st.booleans()))


@st.composite
def damaged(draw):
    text = draw(written(objects))
    start = draw(st.integers(0, len(text)))
    return text[:start] + draw(soup)[:6] + text[start + draw(st.integers(0, 3)) :]


any_text = soup | damaged() | st.text()


@given(written(values))
def test_valid_json_has_no_faults_and_the_standard_library_s_value(text):
    result = repair(text)
    assert (result.faults, result.edits, result.repaired) == ((), (), text)
    assert load(text) == json.loads(text)


@given(written(objects))
def test_the_tolerant_parser_reads_valid_json_as_the_standard_library_does(text):
    """The trailing comma keeps the text off the fast path."""
    result = repair(text[:-1] + ",}", SCHEMA)
    assert [fault.code for fault in result.faults] == ["trailing-comma"]
    assert result.repaired == text


@given(objects)
def test_a_python_dict_keeps_its_value(value):
    assert json.loads(repair(ascii({"a": value})).repaired) == json.loads(json.dumps({"a": value}))


@given(any_text, st.none() | st.just(SCHEMA) | values)
def test_any_text_gets_a_sound_answer(text, schema):
    result = repair(text, schema)
    assert bool(result.faults) != is_strict(text)
    assert all(0 <= fault.span.start <= fault.span.end <= len(text) for fault in result.faults)
    assert result.arrived is None or (result.cut_off and is_strict(result.arrived))
    if result.repaired is None:
        assert result.edits == ()
    else:
        assert len(result.edits) == len(result.faults)
        assert repair(result.repaired, schema).faults == ()
        back = Derived(result.repaired, Source(text, "call"), result.marks)
        offsets = [back.in_parent(offset) for offset in range(len(result.repaired) + 1)]
        assert offsets == sorted(offsets)


# A prefix that ends `”}`, in a string with no `“`, is taken for a whole call with a curly closing quote.
unambiguous = written(objects).filter(lambda text: not re.search(r"[“”]\s*[,}\]]", text))


@settings(max_examples=40)
@given(unambiguous)
def test_every_proper_prefix_is_cut_off_and_gets_no_fix(text):
    whole = json.loads(text)
    for length in range(1, len(text)):
        result = repair(text[:length])
        assert ([fault.code for fault in result.faults], result.repaired) == (["cut-off"], None), text[:length]
        assert all(whole[key] == value for key, value in json.loads(result.arrived).items())


@settings(max_examples=25)
@given(unambiguous)
def test_with_a_schema_only_the_last_brace_is_ever_supplied(text):
    whole = json.loads(text)
    schema = {"properties": {key: {} for key in whole}}
    for length in range(1, len(text)):
        result = repair(text[:length], schema)
        assert result.cut_off, text[:length]
        if result.repaired is not None:
            assert text[length:].strip() == "}"
            assert [edit.certainty for edit in result.edits] == ["guess"]
            assert json.loads(result.repaired) == whole
