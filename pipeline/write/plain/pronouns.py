"""The grammar of turning "he" and "they" into "you"."""

import re

from pipeline.notes.lexicon import pattern
from pipeline.write.plain.wording import wording


def has_plural(text: str) -> bool:
    return any(
        not pattern(
            r"{function_word}|{finite_verb}|{weekday}s?|thanks|days|weeks|months|years"
            r"|hours|minutes|always|\w+(?:ss|us|is)"
        ).fullmatch(word)
        for word in re.findall(r"\b[A-Za-z]{3,}s\b|\bpeople\b|\bteam\b", text)
    )


def second_person(found: re.Match[str]) -> str:
    word, short, rest = found["pronoun"].lower(), found["short"] or "", found["verb"] or ""
    adverb, _, following = rest.rpartition(" ")
    inverted = pattern(r"\b(?:{modal}|did) $").search(found.string[: found.start()][-8:])
    if word in ("he", "she") and not short and following and not inverted:
        agreeing = wording()["agreement"].get(following) or re.sub(
            r"(?:(?<=ch|sh|ss)es|(?<![su'])s)$", "", re.sub(r"(?<=\w\w)ies$", "y", following)
        )
        rest = f"{adverb} {agreeing}"
    if short == "'s":
        short = (
            "'ve"
            if re.fullmatch(r"been|got|had|done|\w+ed", following)
            and not pattern(
                "invited|booked|approved|interested|covered|scheduled|expected|needed|registered"
            ).fullmatch(following)
            else "'re"
        )
    owns = word in ("his", "their") or (
        word == "her"
        and following
        and not pattern(
            r"(?!first|last|own){function_word}|know|{relative_day}|back|[\d$].*"
        ).fullmatch(following)
    )
    new = {"hers": "yours", "themselves": "yourselves"}.get(word) or (
        "yourself" if word.endswith("self") else "your" if owns else "you"
    )
    return (new.capitalize() if found[0][0].isupper() else new) + short + rest
