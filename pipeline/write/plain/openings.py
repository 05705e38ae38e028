"""Turns an opening such as "ask her to" toward the reader. The rest stays as it was typed."""

from pipeline.notes.request_line import read_request_line
from pipeline.text.wordlists import pattern

_PRONOUN = r"(?:he|she|they)"
_THANK = r"(?:thank|(?:say |an? )?(?:thanks|thank[- ]you)(?: {plain_kind})? to)"
_BREAK = r"(?:[,:]| [-–—]+)"
# "her" stands for the reader. The first that fits wins, and the rest of the note follows it.
_TURNS = (
    (rf"ask(?:ing)? her (?:if|whether) {_PRONOUN} (can|could|would|will) ", r"\1 you ", "?"),
    (rf"ask(?:ing)? her (?:if|whether) {_PRONOUN}'d ", "would you ", "?"),
    (rf"ask(?:ing)? her (?:if|whether) {_PRONOUN}(?: is| are|'re) ", "are you ", "?"),
    (r"ask(?:ing)? her (?:if|whether) (we|i) (can|could|may|should) ", r"\2 \1 ", "?"),
    (r"ask(?:ing)? her ((?:if|whether|{question_word}) )", r"please let me know \1", ""),
    (r"(?:ask|tell|warn) her not to ", "please don't ", ""),
    (r"(?:ask|asking|tell|nudge|chase) her to (?:please )?", "please ", ""),
    (r"ask(?:ing)? her (for|about) ", r"I'd like to ask \1 ", ""),
    (r"remind her (not )?to ", r"please remember \1to ", ""),
    (r"remind her (?:about|of|re) ", "a reminder about ", ""),
    (rf"remind her(?: again)?(?: that|{_BREAK})? ", "a reminder: ", ""),
    (r"invite her (to|for) ", r"you're invited \1 ", ""),
    (rf"{_THANK} her for (?:his|her|their) ", "thank you for your ", ""),
    (rf"{_THANK} her(?= for |\W\W|\W?$|,|:)", "thank you", ""),
    (r"(?:congratulate|(?:say )?congrat\w+ to) her", "congratulations", ""),
    (
        r"(?:apologi[sz]e|(?:say )?sorry) to her(?= for | about | that |\W\W|\W?$|,|:)",
        "I'm sorry",
        "",
    ),
    (r"(?:apologi[sz]e|say sorry)(?= for | about |\W?$)", "I'm sorry", ""),
    (r"say (thanks|thank you|congrat\w+)", r"\1", ""),
    (r"welcome her", "welcome", ""),
    (
        r"(?:chase(?: up)?|nudge|(?:follow[- ]up|check in) (?:with|w/)) her (?:for|about|on|re) ",
        "I'm following up on ",
        "",
    ),
    (rf"confirm (?:with|w/) her(?: that|{_BREAK})? ", "to confirm: ", ""),
    (r"check (?:with|w/) her ((?:if|whether|{question_word}) )", r"please let me know \1", ""),
    (r"(?:send|e-?mail) her (?=the |our )", "I'm sending ", ""),
    (
        rf"(?:tell her|let her know|warn her|(?:say|mention)(?= that |:| (?:we|i)\b))"
        rf"(?: that|{_BREAK})? (?!{{question_word}}|about |the (?:new|correct) )",
        "",
        "",
    ),
    (rf"(?:ask|invite|chase|nudge) her{_BREAK} ", "", ""),
    (r"say (no|yes) to her(?=\W\W|\W?$|,|:)", r"the answer is \1", ""),
)
_FOR_YOU = {
    "is": "are", "was": "were", "has": "have", "does": "do", "isn't": "aren't", "hasn't": "haven't",
    "doesn't": "don't", "needs": "need", "wants": "want", "owes": "owe", "gets": "get",
    "are": "are", "have": "have", "need": "need", "don't": "don't",
}  # fmt: skip


def turned(text: str, readers: set[str], *, told: bool, many: bool, alone: bool) -> str:
    """A note is `told` if it follows "tell Ana". The reader is `alone` until another is named."""
    said = _with_her(text, readers)
    for opening, words, mark in _TURNS:
        if found := pattern(opening).match(said):
            rest = said[found.end() :]
            rest = _as_you(rest, many) if not words or words.endswith(": ") else rest
            ends = mark if mark and not pattern(r"[,;?]| [-–—] ").search(rest) else ""
            return found.expand(words) + (rest.rstrip(".") + ends if ends else rest)
    if told:
        return _as_you(text, many)
    if alone and (asks := pattern(r"(can|could|would) (?:he|she) ").match(text)):
        return f"{asks[1]} you {text[asks.end() :]}"
    return _as_you(text, many) if alone and pattern("(?:his|her) ").match(text) else text


def _with_her(text: str, readers: set[str]) -> str:
    line = read_request_line(text)
    if line and line.people and all((p.name or p.address).lower() in readers for p in line.people):
        verb = pattern(r"(?:{act_verb}|tell|let|send|e-?mail) ").match(text)
        if verb and line.act is not None:
            return f"{verb[0]}her{text[line.end :]}"
        if verb and not line.about and not line.kind:
            return f"tell her {text[line.end :].lstrip(' ,:')}"
    text = pattern(r"^(?:also |and )?({act_verb}|tell|let) {third_person}\b").sub(r"\1 her", text)
    return pattern(r"^(?:also |and )?ask (?=if |whether )").sub("ask her ", text)


def _as_you(text: str, many: bool) -> str:
    """Only where the verb after it is sure to fit."""
    subject, owner = ("he|she|they", "his|her|their") if many else ("he|she", "his|her")
    if found := pattern(rf"(?:{owner}) ").match(text):
        return f"your {text[found.end() :]}"
    if found := pattern(rf"(?:{subject})('ll|'d|'re|'ve| {{same_for_you}})").match(text):
        return f"you{text[found.start(1) :]}"
    if found := pattern(r"(?:he|she)'s (?:(?=got |been )()|(?=\w+ing |not |in |on ))").match(text):
        return ("you're " if found[1] is None else "you've ") + text[found.end() :]
    found = pattern(rf"(?:{subject}) ([\w']+)").match(text)
    verb = _FOR_YOU.get(found[1].lower().replace("’", "'")) if found else None
    return f"you {verb}{text[found.end() :]}" if found and verb else text
