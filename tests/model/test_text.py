from inspector.model.text import Derived, Joined, Passage, Place, Source, Span


def test_lines_end_in_any_of_the_three_ways():
    source = Source("a\r\nb\rc\nd 🍵 e\nf", "log", first_line=10)
    assert source.place(Span(9, 10)) == Place("log", 13, 3, 13, 4, "d ", "🍵", " e")


def test_a_range_over_several_lines_shows_its_first():
    assert Source("ab\ncd", "call").place(Span(1, 4)) == Place("call", 1, 2, 2, 2, "a", "b", "")


def test_a_long_line_is_cut_short():
    place = Source("x" * 5000, "call").place(Span(2000, 3000))
    assert (place.column, len(place.before), len(place.marked), len(place.after)) == (2001, 120, 120, 120)


def test_text_that_we_wrote_has_no_place():
    assert Passage("{}").slice(Span(0, 1)).place() is None


def test_slices_keep_their_place_and_name_their_layers():
    inner = Source("0123456789", "call").slice(Span(2, 9), "fence").slice(Span(3, 5), "quotes")
    assert (inner.text, inner.layers, inner.place().marked) == ("56", ("fence", "quotes"), "56")


def test_inserted_text_is_placed_where_it_was_inserted():
    derived = Derived("a+++b", Source("ab", "call"), [(0, 0), (4, 1)])
    assert [derived.in_parent(offset) for offset in range(6)] == [0, 1, 1, 1, 1, 2]


def test_joined_text_is_placed_in_the_fragment_where_it_starts():
    joined = Joined([Source("ab", "log", 1), Source("", "log", 2), Source("cd", "log", 3)])
    assert joined.text == "abcd"
    assert [(place.line, place.marked) for place in map(joined.place, [Span(1, 4), Span(2, 3)])] == [(1, "b"), (3, "c")]
    assert Joined([]).place() is None
