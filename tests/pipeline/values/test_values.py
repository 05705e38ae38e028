from datetime import date, datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.author import Author
from pipeline.values import find_values, same_value

ZONE = "America/Los_Angeles"
# A Tuesday evening, which is Wednesday in UTC. The clocks change on Sunday.
MIRA = Author(now=datetime(2027, 3, 9, 19, tzinfo=ZoneInfo(ZONE)), timezone=ZONE)


def one(text, author=MIRA):
    [value] = find_values(text, author)
    return value


@pytest.mark.parametrize(
    ("note", "written"),
    [
        ("$4.2k", "$4,200"),
        ("$4.2k/yr", "4,200 dollars a year"),
        ("4.200,50 €", "EUR 4,200.50"),
        ("$0.14", "14 cents"),
        ("$3.50", "three dollars and fifty cents"),
        ("fri", "Friday, March 12"),
        ("tmrw", "10 March"),
        ("3/26", "the 26th of March, 2027"),
        ("the 15th", "Monday, March 15"),
        ("by the twenty second", "22 March"),
        ("a twenty second clip", "20 seconds"),
        ("in 2 weeks", "March 23"),
        ("apr 5-9", "April 5 to April 9"),
        ("bis 31.3. bitte", "bis zum 31. März 2027"),
        ("2pm", "14:00"),
        ("9:30", "9:30 in the morning"),
        ("9-11am", "between 9:00 and 11:00"),
        ("90 min", "an hour and a half"),
        ("5-7 business days", "five to seven business days"),
        ("$5-7k", "$5,000 to $7,000"),
        ("62 students", "sixty-two"),
        ("1.5m users", "one and a half million"),
        ("40 doz eggs", "40 dozen eggs"),
        ("15%", "fifteen percent"),
        ("ticket 5520", "#5520"),
        ("v3.8", "version 3.8"),
        ("Q3", "the third quarter"),
        ("https://www.example.com/a/", "example.com/a"),
        ("+1 415 555 0101", "(415) 555-0101"),
    ],
)
def test_spellings_of_one_value(note, written):
    assert same_value(one(note), one(written))


@pytest.mark.parametrize(
    ("note", "written"),
    [
        ("$4.2k", "$42,000"),
        ("$40", "€40"),
        ("$40", "40%"),
        ("USD 40", "CAD 40"),
        ("$89/mo", "$89 a year"),
        ("fri", "March 19"),
        ("2pm", "2am"),
        ("9am ET", "9am PT"),
        ("6 weeks", "6 months"),
        ("5-7 days", "5-8 days"),
        ("OPS-12", "OPS-21"),
        ("v3.1", "v3.10"),
        ("example.com/a", "example.com/b"),
    ],
)
def test_different_values(note, written):
    assert not same_value(one(note), one(written))


def test_days_count_from_the_authors_clock_and_locale():
    assert one("tomorrow").meaning == date(2027, 3, 10)
    assert one("4/5").meaning == date(2027, 4, 5)
    assert one("4/5", MIRA.but(locale="en-GB")).meaning == date(2027, 5, 4)


def test_a_weekday_that_disagrees_with_its_date_is_kept():
    assert one("Friday 11 March").wrong_weekday
    assert not one("Thursday 11 March").wrong_weekday


def test_a_count_has_its_noun_and_a_room_is_no_time():
    assert (one("40 seats").kind, one("40 seats").unit) == ("count", "seats")
    assert one("room 3A").kind == "id"


@pytest.mark.parametrize(
    "text", ["one thing", "you may go", "it sat in a box", "1. go", "a second"]
)
def test_turns_of_phrase_are_no_values(text):
    assert find_values(text, MIRA) == []


PIECES = (
    "0|1|12|31|99|2027|0000|123456789012|,|.|/|-|:| | to |$|€|%|k|m|h|am|pm|th|v|#|one|twenty|half"
    "| hundred| million| point |a |and |may|feb|fri|next |week|days|years| ago|in |q|万|İ|ß|²|٣|\n"
)


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=14).map("".join))
def test_any_text_gives_values_that_are_in_it_and_apart(text):
    values = find_values(text, MIRA, loose=True)
    assert all(text[value.start : value.end] == value.text != "" for value in values)
    assert all(a.end <= b.start for a, b in pairwise(values))
    assert all(same_value(value, value) for value in values)


@pytest.mark.parametrize("text", ["17 april 10-4", "17 April 10 to 4", "open 17 Apr 9–5"])
def test_hours_after_a_day_are_not_its_date(text):
    assert find_values(text, MIRA)[0].meaning == date(2027, 4, 17)
