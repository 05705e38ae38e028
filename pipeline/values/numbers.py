"""Numbers in digits or words, and what they measure: money, shares, lengths of time, things."""

import re
from dataclasses import replace
from datetime import time, timedelta
from decimal import Decimal

from text_to_num import alpha2digit

from pipeline.author import Author
from pipeline.text.words import any_of
from pipeline.values.value import Meaning, Value
from pipeline.values.words import WORDS, named, numbered

SCALES: dict[str, int] = WORDS["scales"]
SECONDS = {word: length for row, length in WORDS["seconds"].items() for word in row.split()}
CURRENCIES = {word: code for code, words in WORDS["currencies"].items() for word in words}
RATES = named(WORDS["rates"])
NOT_UNITS = frozenset(WORDS["not_units"].split())

SMALL = any_of(WORDS["numbers"].split())
ORDINAL = rf"(?:(?:twenty|thirty)[- ])?{any_of(WORDS['ordinals'].split())}"
_DIGIT_WORDS = numbered(WORDS["numbers"].split()[:10], 0) | {"oh": 0}
_BIG = "(?:hundred|thousand|million|billion)"
_TENS = rf"(?:{SMALL}(?:(?<=ty)[- ]{SMALL})?\b)"
_SPELLED = rf"\b(?:{_TENS}|a(?= {_BIG}))(?: {_BIG}\b(?:(?: and)? {_TENS})?){{0,6}}"
_SPELLED += rf"(?: point(?: {SMALL}\b){{1,4}})?"
_DIGITS = (
    r"(?<![\d.])(?:\d{1,3}(?:,\d\d){0,3}(?:,\d{3}){1,5}(?:\.\d+)?"
    r"|\d{1,3}(?:[.']\d{3}){1,5}(?:,\d\d?)?"
    r"|\d{1,3}(?:(?: \d{3}){2,4}| \d00| \d{3}(?=(?:,\d\d)? ?(?:€|eur)))\b(?:[.,]\d\d)?"
    r"|(?<!,)\d{1,18},\d\d?(?!,\d)|\d{1,18}(?:\.\d{1,9})?|(?<!\w)\.\d{1,9})(?!\d)"
)
_PART = r"\b(?:half(?: an?)?|a quarter(?: of an?)?|a(?= dozen))"
_LONG_SCALE = any_of(scale for scale in SCALES if len(scale) > 2)
_BARE = (
    rf"(?P<number>{_DIGITS}|{_SPELLED}|{_PART}(?= {_LONG_SCALE}))(?P<half>(?<!\d\d) and a half)?"
)
_AMOUNT = rf"{_BARE}(?: ?(?P<scale>{any_of(SCALES)})\b(?<!grand(?= total)))?"
_SIGN = r"(?P<minus>(?<=[ (])(?<!\d )(?<!  )[-−]|\bminus )?"
_DASH_OR_SIGN = re.compile(r"(?<!\S)[-−]$")  # what opens a line may be a list mark or a minus
_CURRENCY = rf"(?<![a-z])(?P<currency>{any_of(CURRENCIES)})(?![a-z])"
_CURRENCY_NAMES = CURRENCIES | named(WORDS["maybe_currencies"])
_CURRENCY_NAME = re.compile(rf"(?<![a-z])(?:{any_of(_CURRENCY_NAMES)})(?![a-z])", re.IGNORECASE)
_LEADING = any_of(each for each in CURRENCIES if len(each) <= 3 or each.endswith("$"))
_CENTS = rf"(?:(?: and)? (?P<cents>\d\d?|{_TENS}) cents\b)?"
_UNIT = any_of(SECONDS)
_RATE = re.compile(
    rf"(?: ?/ ?[a-z]+| per [a-z]+)??(?: ?/ ?| per | an? | each | (?=[a-z]+ly\b))({any_of(RATES)})\b"
)
_NOUN = re.compile(r"[ -]?([^\W\d_]+)")


def currencies_in(text: str) -> dict[str, str]:
    """The spelling of each by its code, also where it stands beside no figure."""
    found = (each for each in _CURRENCY_NAME.findall(text) if each.lower() in _CURRENCY_NAMES)
    return {_CURRENCY_NAMES[each.lower()]: each for each in found}


def read_number(words: str) -> list[Decimal]:
    """The likeliest reading first. "4.200" is a little over four here, and thousands in Berlin."""
    if words[0].isalpha():
        if words == "a" or words.startswith(("half", "a quarter")):
            return [Decimal(1 if words == "a" else "0.5" if words[0] == "h" else "0.25")]
        digits = re.findall(r"\d+(?:\.\d+)?", alpha2digit(re.sub("^a ", "one ", words), "en", 0))
        return [Decimal(digits[0])] if digits else [Decimal(0)]
    digits_only = re.sub(r"[^\d.,]", "", words)
    european = digits_only.replace(".", "").replace(",", ".")
    if re.search(r",\d\d?$", digits_only) or digits_only.count(".") > 1:
        return [Decimal(european)]
    plain = Decimal(digits_only.replace(",", ""))
    return [plain, Decimal(european)] if re.fullmatch(r"[1-9]\d*\.\d{3}", words) else [plain]


def _amount(match: re.Match[str]) -> Value:
    found = match.groupdict()
    half = Decimal("0.5") if found.get("half") else 0
    scale = SCALES.get(found.get("scale") or "", 1) * (-1 if found.get("minus") else 1)
    cents = read_number(found["cents"])[0] / 100 if found.get("cents") else 0
    first, *others = [(number + half + cents) * scale for number in read_number(found["number"])]
    if _DASH_OR_SIGN.search(match.string, max(0, match.start() - 2), match.start()):
        others.append(-first)
    return Value("count", *match.span(), "", first, tuple(others), figure=first)


def money(match: re.Match[str], author: Author) -> Value:
    rate = _RATE.match(match.string, match.end())
    value = replace(_amount(match), kind="money", per=RATES[rate[1]] if rate else "")
    if re.fullmatch(r"[1-9]\d*\.\d{3}", match["number"]) and match["currency"] in "€ euros":
        value = replace(value, meaning=value.also[0], also=(value.meaning,))
    return replace(value, unit=CURRENCIES[match["currency"]])


def cents(match: re.Match[str], author: Author) -> Value:
    amount = read_number(match["number"])[0] / 100
    return Value("money", *match.span(), "", amount, figure=amount)


def percent(match: re.Match[str], author: Author) -> Value:
    value = _amount(match)
    # "-5%" is written out as "down 5%".
    return replace(value, kind="percent", also=(abs(value.figure or Decimal(0)),))


def duration(match: re.Match[str], author: Author) -> Value | None:
    if re.fullmatch(ORDINAL, match[0]) and not match.string.endswith("a ", 0, match.start()):
        return None  # "the twenty second"
    found = match.groupdict()
    figure = _amount(match).figure if found.get("number") else read_number(match["part"] or "a")[0]
    if figure is None or figure > 100_000:
        return None
    figure += Decimal("0.5") if found.get("and_half") else 0
    seconds = float(figure) * SECONDS[match["unit"]] + 60 * int(found.get("minutes") or 0)
    length = timedelta(seconds=round(seconds))
    also: list[Meaning] = []
    if match["unit"].startswith("m") and length.days >= 30:
        also.append(timedelta(days=30 * float(figure)))
    if 0 < length.days < 1000:
        ago = match.string.startswith(" ago", match.end())
        if ago or match.string.endswith(("in ", "within "), 0, match.start()):
            also.append((author.now + (-length if ago else length)).date())
    loose = found.get("part") == "a" and not found.get("and_half")
    return Value("duration", *match.span(), "", length, tuple(also), figure=figure, loose=loose)


def count(match: re.Match[str], author: Author) -> Value:
    noun = _NOUN.match(match.string, match.end())
    unit = noun[1] if noun and noun[1] not in NOT_UNITS else ""
    value = replace(_amount(match), unit=unit, loose=match[0] in WORDS["loose_numbers"])
    if match["scale"] in ("m", "mm", "b", "k"):  # or metres, minutes, a flat's letter, a resolution
        bare = read_number(match["number"])[0]
        minutes = [timedelta(minutes=float(bare))] if match["scale"] == "m" and bare < 999 else []
        return replace(value, also=(bare, *minutes))
    if clock := re.fullmatch(r"(1?\d|2[0-3])\.([0-5]\d)", match[0]):  # "table at 7.30"
        hour, minute = int(clock[1]), int(clock[2])
        return replace(value, also=(time(hour, minute), time((hour + 12) % 24, minute)))
    return value


def dictated(match: re.Match[str], author: Author) -> Value:
    """ "Five eight zero three"."""
    figure = Decimal("".join(str(_DIGIT_WORDS[word]) for word in match[0].split()))
    return Value("count", *match.span(), "", figure, figure=figure)


def ten_thousands(match: re.Match[str], author: Author) -> Value:
    figure = Decimal(match[1]) * 10_000 + Decimal((match[2] or "0").replace(",", ""))
    return Value("count", *match.span(), "", figure, figure=figure)


def loose_number(match: re.Match[str], author: Author) -> Value:
    if match[0] == "half":
        return Value("percent", *match.span(), "", Decimal(50), (Decimal("0.5"),), loose=True)
    figure = Decimal(WORDS["loose_numbers"][match[0]])
    return Value("count", *match.span(), "", figure, figure=figure, loose=True)


_WORKING = r"(?:(?:business|working|work|calendar|biz|full|more|extra|additional)[- ]?)?"
MEASURES = [
    (r"(?<![\d.,])(\d{1,4}(?:\.\d{1,4})?) ?[万萬만](\d,?\d{0,3})?", ten_thousands),
    (rf"{_SIGN}(?<![a-z])(?P<currency>{_LEADING}) ?{_AMOUNT}", money),
    (rf"{_SIGN}{_AMOUNT}[ -]?{_CURRENCY}{_CENTS}", money),
    (rf"{_BARE}[ -]?(?:cents?\b|pence\b|¢)", cents),
    (rf"{_SIGN}{_BARE} ?(?:%|(?:percent|per cent|pct)\b)", percent),
    (
        rf"{_BARE}[- ]?{_WORKING}(?P<unit>{_UNIT})(?:(?<=[hrs])(?: and)? ?(?P<minutes>\d\d?) ?"
        r"(?:m|mins?|minutes))?\b(?P<and_half> and a half)?",
        duration,
    ),
    (
        rf"\b(?P<part>half|a quarter|a|(?=fortnight))"
        rf"(?:(?:n| an?| of an)?[- ]|(?=fortnight)){_WORKING}"
        r"(?P<unit>hour|day|week|fortnight|month|year|decade)\b(?P<and_half> and a half)?",
        duration,
    ),
]
COUNTS = [
    (rf"\b{any_of(_DIGIT_WORDS)}(?: {any_of(_DIGIT_WORDS)}\b){{2,17}}", dictated),
    (rf"{_SIGN}{_AMOUNT}", count),
    (rf"\b(?:half|{any_of(WORDS['loose_numbers'])})\b", loose_number),
]
