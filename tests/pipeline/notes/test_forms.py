import pytest

from pipeline.notes.forms import without_private


@pytest.mark.parametrize("gap", [". ", " • ", " / "])
@pytest.mark.parametrize("above", ["", "\n\n"])
def test_a_private_label_inside_a_line_takes_the_line(above, gap):
    text = f"{above}the price is 40 dollars{gap}private: our floor is 30"

    assert without_private(text) == ""


@pytest.mark.parametrize("gap", [". ", " • ", " / "])
def test_the_lines_around_it_stay(gap):
    text = f"We open at nine.\nThe price is 40 dollars{gap}private: our floor is 30\nWe ship free."

    assert without_private(text) == "We open at nine.\n\nWe ship free."


def test_the_word_alone_is_no_mark():
    text = "We have a room. Private dining costs more • private hire too"

    assert without_private(text) == text
