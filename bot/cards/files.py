"""Each file of a request: whether it is read or sent, and the buttons that change that."""

from adapters.cards import Item
from bot.cards.buttons import button
from bot.domain.state import Conversation
from pipeline.notes.files import given_files, is_text
from pipeline.request import FileUse, GivenFile, Request

_STATES: dict[FileUse, str] = {
    "send": "goes with it as an attachment",
    "both": "was read, and goes with it as an attachment",
    "read": "was read, and is not sent",
    "notes": "was taken as your notes, and is not sent",
    "removed": "is neither read nor sent",
    "open": "is neither read nor sent",
}


def file_items(conversation: Conversation) -> list[Item]:
    request = conversation.request
    return [
        Item(
            text=file_line(each, request),
            buttons=tuple(
                button(conversation, label, "file", f"{at}.{use}") for label, use in _switches(each)
            ),
            warning=_sends_private(each, request),
        )
        for at, each in enumerate(given_files(request))
    ]


def file_line(each: GivenFile, request: Request) -> str:
    private = "It has lines marked private." if each.has_private else ""
    if not private and _sends_private(each, request):
        private = "The reader will see in it what was left out of the message as private."
    parts = f"{each.file.name} {_STATES[each.use]}.", each.remark, each.problem, private
    return " ".join(filter(None, parts))


def _sends_private(each: GivenFile, request: Request) -> bool:
    withheld = {left.note.file for left in request.left_out if left.reason == "private"}
    return each.is_sent and (each.has_private or each.file.sha256 in withheld)


def _switches(each: GivenFile) -> list[tuple[str, FileUse]]:
    read: list[tuple[str, FileUse]] = [("Only read it", "read")]
    if is_text(each.file) and each.use != "both":
        read = [("Use as my notes", "notes")]
    send: tuple[str, FileUse] = ("Send as attachment", "both" if each.use == "read" else "send")
    switches = [send] * (not each.is_sent)
    switches += read * (each.use not in ("read", "notes") and not each.problem)
    return switches if each.use == "removed" else [*switches, ("Remove file", "removed")]
