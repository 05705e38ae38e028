"""A day in words, the same for people and for models."""

from datetime import date


def long_day(day: date, *, year: bool = True) -> str:
    """Such as "Monday 4 January 2027"."""
    return f"{day:%A} {day.day} {day:%B}" + f" {day:%Y}" * year
