"""Splits "email Ana a friendly reminder that rent is due" into the instruction and its facts."""

import re
from dataclasses import dataclass, field

from pipeline.notes.addressee import addressed_within
from pipeline.notes.directions import options_in_kind, read_direction
from pipeline.notes.envelope import COPY
from pipeline.notes.lexicon import has, is_a, pattern, trim
from pipeline.notes.people import Found, at_boundary, is_group, read_people
from pipeline.request import Options, Recipient

_GAP = r"(?:[\s,!]|[^\w\x00-\u2100])*"
_KIND = (
    r"(?P<article>(?:an?|the|this|some|another) )?"
    r"(?P<words>(?:(?:{tone_word}(?:,| but| and| yet)|(?!{function_word})[\w.&'-]+) ){0,4}?"
    r"{message_noun}(?: {message_noun})*(?: (?:{tone_word}|short|quick)(?= to| for))?"
    r"(?: v?\d+(?:\.\d+)+(?=$|:))?)"
    r"(?=$|[:,.]| ?[^\w\s'#$]| (?:to|for|of(?= th)"
    r"|(?:an|à|a|para)(?= (?-i:[A-Z])| \S+@)|that|saying"
    r"|asking|telling|letting|on|in|{topic_word}|please|pls|with|from|\w+ing)\b)"
)
_TOPIC_END = (
    r"(?=$|:(?!\d)|;| ?\(|[,.!?](?: |$)| [-–—]+ "
    r"| (?:{connector}|and (?:ask|remind|thank)|asking|(?:and )?b?cc)\b)"
)
_ADDRESSEE_NEXT = (
    r"(?= (?:to|for) (?:#|\S+@|(?-i:[A-Z])\w+(?: \w+)?(?:$|[:,])"
    r"|(?:the |our |all )?(?:\w+ )?{group}(?:$|[:,])))"
)
_RELAY = (
    r"(?:{relay}|decline|accept|answer|reply to|respond to)(?: (?:this|these|it|the"
    r"|that)(?: (?:\w+ )??(?:{their_text}|thread|conversation|notes|below))?)"
    r"|summari[sz]e(?= for )|(?:pass|forward) this(?= on to | along to | to )"
)


@dataclass
class RequestLine:
    line: str = ""
    rest: str = ""  # its facts, which become notes
    people: list[Recipient] = field(default_factory=list)
    options: list[Options] = field(default_factory=list)
    kind: str = ""  # "payment reminder"
    topic: str = ""  # "about the audit"
    sender: str = ""


def read_request_line(text: str) -> RequestLine | None:
    """None where the text does not open with an instruction to write."""
    if found := _Scanner(text).scan():
        return found
    reader = addressed_within(text)
    return RequestLine(rest=text, people=[reader]) if reader else None


class _Scanner:
    """Takes the parts of an instruction in whatever order they come, until facts begin."""

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.found = RequestLine()
        self.verb = ""
        self.act = ""
        self.end = 0  # of the last part that was certainly an instruction

    def take(self, template: str) -> re.Match[str] | None:
        match = pattern(template).match(self.text, self.at)
        self.at = match.end() if match else self.at
        return match

    def scan(self) -> RequestLine | None:
        self.take(
            _GAP + rf"(?:(?:{{preamble}}|new(?=:)){_GAP}:? ?(?!{{message_noun}}\b ?[:,])){{0,6}}"
        )
        start = self.at
        parts = (
            self.acting,
            self.telling,
            self.relaying,
            self.making,
            self.kind,
            self.addressee,
            self.copy,
            self.sender,
            self.direction,
            self.topic,
        )
        while not self.act:
            before = self.at
            for part in parts:
                self.at = before
                if part():
                    break
            else:
                break
            self.end = self.end if part == self.making and self.verb == "make" else self.at
            self.take(
                _GAP + r"(?:(?:please|pls|for me|back)\b" + _GAP + r")*(?:[-–—:] (?=to |for |cc))?"
            )
        if not (
            self.found.people
            or self.found.kind
            or self.verb in ("relay", "tell")
            or self.found.topic
        ):
            return None
        self.found.line = trim(self.text[start : self.end])
        self.at = self.end
        self.take(
            _GAP
            + r"(?:(?:please|pls|for me)\b(?= ?[,.:]|$))?[\s,:;.–—]*(?:-+ )?(?:{connector}[ :,]*)?"
        )
        self.found.rest = self.act or trim(self.text[self.at :])
        return self.found

    def people(self, found: Found | None) -> bool:
        if found:
            self.found.people += found.people
            self.at = found.end
        return found is not None

    def acting(self) -> bool:
        start = self.at
        if (
            self.found.people
            or self.found.kind
            or not self.take(r"(?:{act_verb}|tell(?= .{1,60}? (?:not )?to )) ")
        ):
            return False
        if not self.people(read_people(self.text, self.at)):
            return False
        if self.text[start : start + 4].lower() == "tell" and not pattern(" (?:not )?to ").match(
            self.text, self.at
        ):
            self.found.people.clear()
            return False
        end = self.at
        opening = self.text[start:end]
        self.take(" ?")
        rest = self.at if self.copy() or self.direction() else end
        self.at, self.act = end, opening + self.text[max(rest, end) if rest == end else self.at :]
        return True

    def telling(self) -> bool:
        if self.found.people or self.found.kind or self.verb == "tell":
            return False
        verb = self.take(r"(?:{speech_verb}|let|write|send|shoot|drop|give|remind) ")
        found = verb and read_people(self.text, self.at)
        if not verb or not found:
            return False
        word, after = verb[0].strip().lower(), self.text[found.end : found.end + 8]
        if word == "let" and not after.startswith(" know"):
            return False
        # "update docs" and "send samples" name no one.
        plain = self.text[self.at].islower() and not found.people[0].address
        if (
            plain
            and not has("group", found.people[0].name)
            and not after.startswith(" a ")
            and is_a("takes_a_thing", word)
        ):
            return False
        self.people(found)
        self.verb = "tell"
        self.found.options.append(options_in_kind(word))
        self.take(" know")
        if word in ("send", "give") and not pattern(" " + _KIND).match(self.text, self.at):
            self.act = (
                pattern(r"^ (the|our|my|an?)\b")
                .sub(r"here is \1", self.text[self.at :])
                .strip(" :,")
            )
        return True

    def relaying(self) -> bool:
        start = self.at
        if self.verb or not (
            self.take(
                r"(?:turn|make) (?:this|these|that|it|the \w+)(?:(?: \w+){0,2} into"
                r"|(?= an? (?:\w+ ){0,2}{message_noun} (?:to|for)))"
            )
            or self.take(_RELAY)
        ):
            return False
        self.verb = "relay"
        if pattern("decline|accept").match(self.text, start):
            self.found.kind = self.text[start : self.at]
        self.take(r" (?:on|along|up)\b")
        return True

    def making(self) -> bool:
        if (
            self.verb
            or self.found.kind
            or not self.take(
                r"(?:{make_verb}|reply|respond|announce)(?: (?:this|it)(?= to))?(?= |$|[:,])"
            )
        ):
            return False
        replying = pattern("reply|respond").search(self.text[: self.at])
        self.verb = "tell" if replying else "make"
        return True

    def kind(self) -> bool:
        found = None if self.found.kind else self.take(_KIND)
        if not found:
            return False
        words = found["words"]
        if self.found.people and not found["article"] and not at_boundary(self.text, self.at):
            return False
        addressed = pattern(r"$|[:,.]| ?[^\w\s]| (?:to|for|on|an|à|a|para|{topic_word})\b").match(
            self.text, self.at
        )
        if not self.verb and not self.found.people and not addressed:
            return False
        handed = self.found.people and self.text[self.at :] in ("", ":")
        if (found["article"] or "").lower() in ("the ", "this ") and not (
            self.verb == "make" or handed
        ):
            return False
        # "Sent the report" and "fixed login alert" are notes.
        if (
            pattern(r"(?:{finite_verb}|{bare_verb}|\w\w+ed) (?!{message_noun}$)").match(words)
            and not self.verb
        ):
            return False
        self.found.kind = words
        self.found.options.append(options_in_kind(words))
        return True

    def addressee(self) -> bool:
        word = self.take(
            r"(?:(?:to|for|with|in(?= #)|(?<=\w )(?:an|à|a|para)(?= (?-i:[A-Z])"
            r"| \S+@))(?: ?: ?| )|(?=@\w)|(?:hi|hello|dear) )"
        )
        found = word and read_people(self.text, self.at)
        if not word or not found or (self.found.people and not found.people[0].address):
            return False
        first, led = found.people[0], bool(self.verb or self.found.kind)
        if not first.address and not first.name.startswith("#") and self.text[self.at] != "@":
            ends = pattern(r"$| ?[:,.–—-]").match(self.text, found.end)
            if not (
                ends or (led and (word[0].lower() == "to " or at_boundary(self.text, found.end)))
            ):
                return False
            if (
                first.name not in self.text
                and word[0].lower() != "to "
                and not pattern("{plain_kind}").fullmatch(self.found.kind)
            ):
                return False
            if pattern("release|change ?log|patch").search(self.found.kind) and not is_group(
                first.name
            ):
                return False
            if word[0].lower() == "with " and self.verb != "relay":
                return False
        return self.people(found)

    def copy(self) -> bool:
        label = self.take(r"\(?" + COPY) if self.found.people or self.found.kind else None
        found = label and read_people(self.text, self.at)
        if not label or not found:
            return False
        copied = tuple(person.but(field="bcc" if label["bcc"] else "cc") for person in found.people)
        self.people(Found(copied, found.end))
        self.take(r"\)")
        return True

    def sender(self) -> bool:
        found = self.take(r"(?:send (?:it )?)?from (\S+@\S*\w)") if self.end else None
        if found and not has(
            "their_text", self.text[: found.start()][-12:] if self.verb == "relay" else ""
        ):
            self.found.sender = found[1]
            return True
        return False

    def direction(self) -> bool:
        if (
            not self.end
            and not self.found.people
            and not pattern(r"\w+ly ").match(self.text, self.at)
        ):
            return False
        if found := self.take(
            r"(?:on|via|in|over|by) ({format_name})(?= ?[:,]|$| that| to| about)"
        ):
            self.found.options.append(options_in_kind(found[1]))
            return True
        found = self.take(
            r"\([^()]+\)|in {language}|(?=\w+ly\b){tone_word}(?<!friendly)|[^,.:;()]+(?=[,.:;]|$)"
        )
        options = found and read_direction(found[0], alone=True)
        if options:
            self.found.options.append(options)
        return bool(options)

    def topic(self) -> bool:
        if self.found.topic or not (self.verb or self.found.kind or self.found.people):
            return False
        leads = r"{topic_word}\.?:?" + ("|on|for|of" if self.found.kind else "")
        leads += (
            "|to(?= (?:the|our|your|his|her|their|\\w+'s) )"
            if self.found.kind and self.found.people
            else ""
        )
        end = _TOPIC_END if self.found.people else f"{_TOPIC_END}|{_ADDRESSEE_NEXT}"
        found = self.take(rf"(?:{leads}) (?!\d+ |{{calendar_word}}(?: \d|[,:]|$))\S.*?(?:{end})")
        if found:
            self.found.topic = found[0]
        return found is not None
