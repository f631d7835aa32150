from inspector.model.findings import Edit, Finding, Fix, Hop
from inspector.model.text import Source, Span


def test_one_guess_makes_the_whole_fix_a_guess():
    safe, guess = Edit("Remove the comma", "safe"), Edit("Quote the value", "guess")
    assert Fix("run", "{}", (safe, safe), validated=True).certainty == "safe"
    assert Fix("run", "{}", (safe, guess), validated=True).certainty == "guess"


def test_only_a_finding_with_a_span_gets_a_place():
    source = Source("a\nbc", "call")
    place = Finding("comment", "error", Hop.PARSE, "", span=Span(3, 4)).placed_in(source).place
    assert (place.line, place.column) == (2, 2)
    assert Finding("comment", "error", Hop.PARSE, "").placed_in(source).place is None
