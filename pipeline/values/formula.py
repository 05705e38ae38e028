"""Arithmetic on numbers, days and times of day: `2*350 + 24*15`, `2027-03-04 + 14 days`."""

import ast
import operator
import re
from calendar import monthrange
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from simpleeval import InvalidExpression, SimpleEval

from pipeline.text.words import any_of
from pipeline.values.numbers import SECONDS

DAY, _HOUR, _MONTH = SECONDS["day"], SECONDS["hour"], SECONDS["month"]
_LONGEST = 400  # characters
_OPERAND = re.compile(
    r"(?P<date>\d{4}-\d\d-\d\d)|(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"|[$€£¥₹]?(?P<number>\d+(?:,\d{3})*(?:\.\d+)?)"
    rf"(?: ?(?P<percent>%)| ?(?P<working>business |working )?(?P<unit>{any_of(SECONDS)})\b)?"
)
_SIGNS = str.maketrans("×÷−", "*/-")


@dataclass(frozen=True)
class Amount:
    number: Decimal
    unit: int = 0  # in seconds, for a length of time
    working_days: bool = False


Result = Amount | date | time


class Operand(NamedTuple):
    meaning: Result
    text: str
    before: str  # the signs and brackets between it and the operand before
    after: str


class Formula(NamedTuple):
    operands: list[Operand]
    result: Result


def read_formula(text: str) -> Formula | None:
    """None for anything but + - * / and brackets on operands that fit together."""
    text = text.translate(_SIGNS).lower().strip()
    signs = _OPERAND.sub("\0", text).split("\0")
    if len(text) > _LONGEST or "".join(signs).strip("+-*/() "):
        return None
    try:
        operands = [
            Operand(_meaning(match), match[0], before.strip(), after.strip())
            for match, before, after in zip(_OPERAND.finditer(text), signs, signs[1:], strict=False)
        ]
        names = {f"n{at}": operand.meaning for at, operand in enumerate(operands)}
        expression = signs[0] + "".join(f" n{at} {sign}" for at, sign in enumerate(signs[1:]))
        result = SimpleEval(_OPERATORS, {}, names).eval(expression)
    except (InvalidExpression, SyntaxError, ArithmeticError, TypeError, ValueError):
        return None
    return Formula(operands, result)


def _meaning(match: re.Match[str]) -> Result:
    if match["date"]:
        return date.fromisoformat(match["date"])
    if match["hour"]:
        return time(int(match["hour"]), int(match["minute"]))
    number = Decimal(match["number"].replace(",", "")) / (100 if match["percent"] else 1)
    return Amount(number, SECONDS.get(match["unit"], 0), bool(match["working"]))


def _add(sign: int, a: Result, b: Result) -> Result:
    match a, b:
        case Amount(), Amount() if a.unit and b.unit:
            unit = min(a.unit, b.unit)
            return Amount((a.number * a.unit + sign * b.number * b.unit) / unit, unit)
        case Amount(), Amount():
            return Amount(a.number + sign * b.number, a.unit or b.unit)
        case date(), Amount():
            return _shifted(a, sign * b.number, b)
        case time(), Amount() if b.unit:
            shift = timedelta(seconds=float(sign * b.number * b.unit))
            return (datetime.combine(date(2000, 1, 1), a) + shift).time()
        case date(), date() if sign < 0:
            return Amount(Decimal((a - b).days), DAY)
        case time(), time() if sign < 0:
            minutes = 60 * (a.hour - b.hour) + a.minute - b.minute
            return Amount(Decimal(minutes % (24 * 60)) / 60, _HOUR)
    raise TypeError


def _shifted(day: date, number: Decimal, by: Amount) -> date:
    if by.working_days:
        roll: Any = "backward" if number > 0 else "forward"
        return date.fromisoformat(str(np.busday_offset(day, int(number), roll)))
    if by.unit < _MONTH:
        return day + timedelta(seconds=float(number * (by.unit or DAY)))
    year, month = divmod(12 * day.year + day.month - 1 + round(number * by.unit / _MONTH), 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _scale(by: Callable[[Decimal, Decimal], Decimal], a: Result, b: Result) -> Amount:
    if not (isinstance(a, Amount) and isinstance(b, Amount)):
        raise TypeError
    if a.unit and b.unit and by is operator.truediv:
        return Amount(a.number * a.unit / (b.number * b.unit))
    return Amount(by(a.number, b.number), a.unit or b.unit)


_OPERATORS = {
    ast.Add: partial(_add, 1),
    ast.Sub: partial(_add, -1),
    ast.Mult: partial(_scale, operator.mul),
    ast.Div: partial(_scale, operator.truediv),
    ast.USub: partial(_add, -1, Amount(Decimal(0))),
}
