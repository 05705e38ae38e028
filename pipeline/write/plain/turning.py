"""Turns "ask her to update her standing order" toward the reader."""

import re

from pipeline.notes.lexicon import has, is_a, mask, pattern, trim
from pipeline.notes.people import is_among, is_group, read_people
from pipeline.request import Note, Request
from pipeline.write.plain.pronouns import has_plural, second_person
from pipeline.write.plain.wording import spelt_out, substitute, wording

_READER = "\ue000"
_VERB = (
    r"(?:ask|tell|remind|invite|thank|congratulate|warn|welcome|chase(?: up)?|nudge|wish|offer"
    r"|(?:re)?assure|inform|let|send|give|get|urge|reject|turn down"
    r"|(?:say )?(?:apologi[sz]e|sorry|thanks|thank you|congrat\w+) to"
    r"|(?:confirm|check|check in|follow[- ]up|book) with|confirm to) "
)
_LEAD = (
    r"(?:(?:also|and|then|so|please|just|{tone_word}(?<=ly)|(?:can|could) you"
    r"|(?:i )?(?:need|want) to|remember to|make sure to|be sure to"
    r"|to(?= (?:ask|tell|remind|thank|let|apolog|invite|say))),? )*"
)
_GERUND = {
    "asking": "ask",
    "telling": "tell",
    "reminding": "remind",
    "thanking": "thank",
    "inviting": "invite",
    "letting": "let",
    "apologizing": "apologize",
    "apologising": "apologise",
    "offering": "offer",
    "congratulating": "congratulate",
}
_SPLICE = (
    r", (?=(?:(?:i|we|he|she|they)(?:'\w+)? (?!mean|think|guess|hope|know)"
    r"|please |(?-i:[A-Z])\w+'s \w+ed ))"
)
_PLURAL_HANDED = (
    r"\b(here) is(?= (?:the|our|my) (?:(?!{function_word})\w+ ){0,2}\w+[^su\W]s"
    r"(?: {function_word}|[,.:]|$))"
)
_AFTER_QUESTION = r", (?!{conjunction}|{question_word})(?=[^,?]*{finite_verb}[^?]*\?$)(.*)\?$"
_META = (
    r",? (?:so |and )?(?:can|could) you (?:please )?(?:write|reply|e-?mail"
    r"|message)(?: to)? {third_person} and (?=ask|tell|say|let)"
    r"|^(?:(?:ok|okay|right),? )?so,? |^(?:(?:hi|hey),? )?hop\w+ you can help(?: me)?[,.] "
    r"| etc\.?$(?<=sorry etc)"
)


class Turner:
    """Goes through the notes in order, since a pronoun depends on who was named before it."""

    def __init__(self, request: Request) -> None:
        self.readers = [person for person in request.recipients if person.field == "to"]
        names = [person.name for person in self.readers]
        self.one_person = len(names) == 1 and (
            not is_group(names[0]) or is_a("role", names[0].split()[-1])
        )
        self.someone_else = False
        # "They" may be a firm that the request line brings up: "about the job at Heron Labs".
        firm = pattern(r"{topic_word}.*|\bfor an? .*").search(request.line)
        self.previous = firm[0] if firm and re.search(r" (?:at|from|with) [A-Z]", firm[0]) else ""

    def sentences(self, note: Note) -> tuple[list[str], bool]:
        """The note as it is said to the reader, and whether it was an instruction."""
        if note.origin in ("quoted", "thread") or "\n" in note.text:
            return [note.text], False
        text = substitute(
            _META,
            lambda found: ". " if found.start() and "you" in found[0] else "",
            spelt_out(note.text),
        )
        text = substitute(
            r" and that (?=(?:he|she|they|we|i|the|\w+s(?= are)) )", lambda _: " and ", text
        )
        opening = note.origin == "request_line" or (note.id == 1 and not note.mark)
        said: list[str] = []
        turned = False
        for at, clause in enumerate(_clauses(text, split_splices=not note.mark)):
            new = self._turned(clause, opening=opening and at == 0)
            if new is not None or not said or not note.mark:
                said.append(self._pronouns(clause if new is None else new))
            else:
                said[-1] += f", {self._pronouns(clause)}"
            turned |= new is not None
        said = [pattern(_PLURAL_HANDED).sub(r"\1 are", sentence) for sentence in said]
        return [sentence for sentence in map(trim, said) if sentence] if turned else said, turned

    def _turned(self, clause: str, *, opening: bool) -> str | None:
        lead = pattern(_LEAD).match(clause)
        text = (
            clause[lead.end() :]
            if (lead and not pattern("please (?:ask|say|mention|let|tell|remind)").match(clause))
            or (lead and opening)
            else clause
        )
        first, space, rest = text.partition(" ")
        rest = (
            pattern(r"^((?:[^,]{1,30}, ){1,2})((?:if|whether) .+?)\.?$").sub(r"\2", rest)
            if first == "ask,"
            else rest
        )
        text = self._with_reader(
            _GERUND.get(first.lower(), first.replace("ask,", "ask")) + space + rest
        ).rstrip(". ")
        rules = [*wording()["turns"], *(wording()["opening_turns"] if opening else ())]
        if " they" in text and not self._they_is_reader(self.previous):
            rules = [rule for rule in rules if "they" not in rule[0]]
        for template, said in rules:
            words = (
                clause.rstrip(". ")
                if template.startswith("(need") or template.startswith("to ")
                else text
            )
            if _may_match(template, words) and (
                found := pattern(template.replace("READER", _READER)).fullmatch(words)
            ):
                new = re.sub(r"\?\?$", "?", found.expand(said)).strip()
                new = pattern(r"^(?:is|has)(?= you )").sub(
                    lambda verb: wording()["agreement"][verb[0].lower()], new
                )
                new = pattern(_AFTER_QUESTION).sub(r"? \1.", new)
                return re.sub(r"(?<=[.!?] )[a-z](?=[a-z']* )", lambda c: c[0].upper(), new, count=1)
        return None

    def _with_reader(self, text: str) -> str:
        verb = pattern(_VERB).match(text)
        if not verb:
            return text
        pronoun = pattern(
            r"(?:{third_person}(?: all)?|everyone|everybody|people)(?: {tone_word}(?<=ly))?(?!\w)"
        ).match(text, verb.end())
        if pronoun:
            return verb[0] + _READER + text[pronoun.end() :]
        found = read_people(text, verb.end())
        if found and all(
            is_among(p.name or p.address.partition("@")[0], self.readers) for p in found.people
        ):
            return (
                verb[0]
                + _READER
                + pattern(
                    r"^ {tone_word}(?<=ly)|^(?:, who [^,\d]+)?,(?= (?:to|if|whether|for|that) )"
                ).sub("", text[found.end :])
            )
        return text

    def _pronouns(self, text: str) -> str:
        """Only while the reader is the one person, or the one plural, that it could mean."""
        plain = mask(text)
        other = 0 if self.someone_else else self._first_other(plain)
        self.someone_else = other < len(text)
        previous, self.previous = self.previous, plain

        def turn(found: re.Match[str]) -> str:
            word = found["pronoun"].lower()
            if word.startswith("the"):
                near = f"{previous[-80:]} {plain[max(0, found.start() - 120) : found.start()]}"
                mine = self._they_is_reader(near if word != "their" else near[-40:])
            else:
                mine = self.one_person and found.start() < other
            asked = pattern(r"\b(?:is|was|has|does)(?:n't)? $").search(plain[: found.start()][-9:])
            subject = word in ("he", "she")
            return second_person(found) if mine and not (asked and subject) else found[0]

        return (
            substitute(
                (
                    r"\b(?P<pronoun>he|she|they|him|them|his|hers?|their|himself|herself"
                    r"|themselves)\b(?P<short>'\w+)?(?P<verb>(?: {adverb})? [\w'$]+)?"
                ),
                turn,
                text,
            )
            if self.readers
            else text
        )

    def _they_is_reader(self, before: str) -> bool:
        """Not after a plural, nor, when writing to one person, after any noun with "the"."""
        named = pattern(r"\b(?:the|an?|our|my) \w|{group}").search(before) or self.someone_else
        return not has_plural(before) and not (self.one_person and named)

    def _first_other(self, text: str) -> int:
        for found in pattern(r"(?-i:\b[A-Z][a-z]+\b)|{role}|{relative}").finditer(text):
            word, before = found[0], text[max(0, found.start() - 12) : found.start()]
            if is_among(word, self.readers) or pattern("{calendar_word}|{function_word}").fullmatch(
                word
            ):
                continue
            if word.islower():
                person = pattern(r"\b(?:the|my|our|his|her|an?) $").search(before) and not pattern(
                    r"'s| (?!{function_word})\w+[^s\W]\b"
                ).match(text, found.end())
            elif not before:
                person = pattern(r"'s|(?: [A-Z]\w+)? (?:{finite_verb}|and|\w+(?:s|ed)\b)").match(
                    text, found.end()
                ) and not has("common_opener", word)
            else:
                person = not pattern(
                    r"(?:\b(?:the|an?|in|at|on|via|through|room)|\d|(?-i:[A-Z])\w+) $"
                ).search(before)
            if person:
                return found.start()
        return len(text)


def _may_match(template: str, text: str) -> bool:
    return _READER in text or "READER" not in re.sub(r"\(\?[:=][^()]*READER[^()]*\)", "", template)


def _clauses(text: str, *, split_splices: bool) -> list[str]:
    """Cuts before each instruction, and in prose between sentences that a comma joins."""
    joint = rf"(?:[,;]? and|[,;]| [-–—]+|\.)(?: also| then)? (?=(?:{wording()['instruction']}))"
    joint += r"|,? (?:so|but) (?=(?:i (?:need|want) to|(?:can|could) you) (?:tell|ask) )"
    conditional = pattern(
        r"\b(?:if|when|once|since|because|as|although|while|after|before|unless)\b"
    ).match(text)
    if split_splices and not conditional and len(text) < 240:
        joint += f"|{_SPLICE}"
    clauses, done = [], 0
    for found in pattern(joint).finditer(mask(text)):
        clause = text[done : found.start()]
        reader_asked = (
            "and" in found[0]
            and pattern(r"(?:ask for|say|mention|explain) ").match(text, found.end())
            and pattern(r"\bto {bare_verb}|^{bare_verb}").search(clause)
            and not pattern("say|tell").match(clause)
        )
        if (
            len(clause.split())
            > (found[0] == ", " and not pattern(wording()["instruction"]).match(text, found.end()))
            * 2
            and not reader_asked
        ):
            clauses.append(clause)
            done = found.end()
    return [*clauses, text[done:]]
