import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector.syntax.encoding import decode

TEXT = '{"a": "café €"}\r\n'


@pytest.mark.parametrize(
    ("codec", "layers"),
    [
        ("utf-8", ()),
        ("utf-8-sig", ("byte order mark",)),
        ("cp1252", ("Windows-1252",)),
        *((f"utf-{bits}{order}", (f"UTF-{bits}",)) for bits in (16, 32) for order in ("", "-le", "-be")),
    ],
)
def test_encodings(codec, layers):
    assert decode(TEXT.encode(codec)) == (TEXT, layers)


def test_a_stray_byte_does_not_spoil_the_rest():
    assert decode("é ".encode() + b"\xe9 \x81 ") == ("é é \x81 ", ("UTF-8 mixed with Windows-1252",))


def test_a_file_cut_within_a_character_is_still_utf8():
    assert decode("é€".encode()[:-1]) == ("é\ufffd", ())


@given(st.binary())
def test_any_bytes_become_text_that_can_be_written_again(data):
    text, _ = decode(data)
    assert text.encode().decode() == text
