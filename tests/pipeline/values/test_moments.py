from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.values import find_moment

ZONE = "America/Los_Angeles"
# A Tuesday. The clocks there go forward on the Sunday, and in Europe two weeks later.
MIRA = Author(now=datetime(2027, 3, 9, 13, tzinfo=ZoneInfo(ZONE)), timezone=ZONE)


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("Monday 9am", "15 09:00"),
        ("Monday", "15 09:00"),
        ("Monday 9", "15 09:00"),
        ("next week", "15 09:00"),
        ("tomorrow at 3", "10 15:00"),
        ("tomorrow at 9.30", "10 09:30"),
        ("8am", "10 08:00"),
        ("tuesday 8pm", "09 20:00"),
        ("in 2 hours", "09 15:00"),
        ("in half an hour", "09 13:30"),
        ("in 1 hour 30 minutes", "09 14:30"),
        ("in 120 hours", "14 14:00"),
        ("in 5 days", "14 13:00"),
        ("sunday 2:30am", "14 03:30"),
        ("tonight at 9", "09 21:00"),
        ("9 tonight", "09 21:00"),
        ("tonight", "09 20:00"),
        ("tonight at 1", "10 01:00"),
        ("midnight tonight", "10 00:00"),
        ("tomorrow evening at 7:30", "10 19:30"),
        ("tomorrow morning at 6", "10 06:00"),
        ("Friday afternoon", "12 14:00"),
        ("end of day", "09 17:00"),
        ("EOD Friday", "12 17:00"),
        ("Monday 9am EST", "15 06:00"),
        ("Monday 9am (Eastern time)", "15 06:00"),
        ("tomorrow 9am CST", "10 07:00"),
        ("tomorrow 14:00 Berlin time", "10 05:00"),
        ("Monday 14:00 Germany time", "15 06:00"),
        ("tomorrow 14:00 UTC+2", "10 04:00"),
        ("tomorrow 20:00 GMT+5:30", "10 06:30"),
        ("9am Tokyo", "09 16:00"),
        ("tomorrow 9am my time", "10 09:00"),
    ],
)
def test_moments(text, moment):
    assert f"{find_moment(text, MIRA):%Y-%m-%d %H:%M}" == f"2027-03-{moment}"


@pytest.mark.parametrize(
    "text",
    [
        "February 30",
        "31 April 9am",
        "30/2 9am",
        "tomorrow 25:00",
        "Friday 11 March",
        "Monday or Tuesday",
        "in April",
        "in 3 business days",
        "9am IST",
        "9am WIT",
        "9am her time",
        "9am Australia time",
    ],
)
def test_what_names_no_one_moment_gets_a_question(text):
    with pytest.raises(UserError, match=r"\?"):
        find_moment(text, MIRA)


def test_no_moment():
    assert find_moment("whenever", MIRA) is None


PIECES = "0|9|12|31|99|9999999999|2027|:|/|.| | at |pm|in |days|hours|feb|fri|tonight|UTC|+|ist"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=8).map("".join))
def test_any_text_gives_a_moment_nothing_or_a_question(text):
    with suppress(UserError):
        moment = find_moment(text, MIRA)
        assert moment is None or moment.tzinfo == ZoneInfo(ZONE)
