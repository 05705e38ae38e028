"""The conversation in a terminal."""

import mimetypes
import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Protocol
from uuid import uuid4

from adapters.cards import Button, Card, Input, Link
from adapters.events import Click, File, Message, Person, Place
from adapters.local import local_person
from adapters.outgoing import Handed
from adapters.ports import Channel, ChannelError, Handover, Inbox, Preview, View
from adapters.streaming import STAGES
from adapters.terminal.keyboard import Command, Keyboard, Piped, Typing
from adapters.terminal.preview import last_lines
from adapters.terminal.screen import Screen
from pipeline.errors import UserError
from pipeline.limits import MAX_ATTACHMENT_BYTES

WELCOME = """\
Type or paste notes, and end them with an empty line. For example:

  Email ana@example.com a payment reminder
  - invoice 1042 for $900 is still open
"""
HELP = """\
A card lists its commands, such as /approve or /1. Nothing else approves.
/revise TEXT   a command's question, answered on the same line
/attach PATH   add a file to your next message
/new           start another request
/back #3       return to the request of card 3
/approve #3    use a button of card 3
/quit          finish what is pending, and leave
Alt-Enter adds an empty line to a message."""

STILL_WAITING = (
    "An approved message is still waiting. It goes out only while `draftgate chat` runs."
)


class Idle(Protocol):
    async def __call__(self, *, timers: bool) -> None:
        """Returns once nothing is being decided, drafted or sent. `timers` waits out Undo too."""


@dataclass
class _UnderThePrompt(Preview):
    keyboard: Keyboard
    screen: Screen

    async def write(self, text: str, stage: str) -> None:
        self.keyboard.preview(last_lines(text, self.screen.console))


class TerminalChannel(Channel):
    name = "terminal"

    def __init__(
        self,
        inbox: Inbox,
        view: View,
        *,
        keyboard: Keyboard | None = None,
        screen: Screen | None = None,
    ) -> None:
        self._inbox, self._view = inbox, view
        self._keyboard = keyboard or _standard_input()
        self._screen = screen or Screen()
        self._person = local_person(self.name)
        self._place = _new_place()
        self._files: list[File] = []

    @property
    def thread(self) -> str:
        """Where the next message goes."""
        return self._place.thread

    async def run(self, idle: Idle) -> None:
        """Until the end of input, and then until pending work is done."""
        if self._keyboard.live:
            self._screen.say(WELCOME)
        await idle(timers=False)
        await self._resume()
        with self._keyboard.sharing_the_screen(), suppress(KeyboardInterrupt):
            while await self._take_entry():
                if not self._keyboard.live:
                    await idle(timers=False)
            if self._files:
                await self._say("")
            await idle(timers=True)
        if self._screen.offers("undo"):
            self._screen.say(STILL_WAITING, "yellow")

    async def show(self, place: Place, card: Card, replaces: str | None) -> str:
        reference = replaces or _new_id()
        self._keyboard.announce("")
        self._screen.show(card, place, reference)
        return reference

    async def show_ephemeral(self, person: Person, place: Place | None, card: Card) -> None:
        await self.show(place or self._place, card, None)

    async def open_private(self, person: Person, card: Card) -> tuple[Place, str]:
        return self._place, await self.show(self._place, card, None)

    async def person(self, person_id: str) -> Person | None:
        return self._person if person_id == self._person.id else None

    async def hand_over(self, handover: Handover) -> Handed:
        try:
            return Handed(where=f"The file is {_write_file(handover.file)}")
        except OSError as error:
            reason = f"this folder cannot be written to ({error.strerror})"
            raise ChannelError(reason, passing=False) from None

    async def progress(self, place: Place, stage: str) -> None:
        self._keyboard.announce(f"{STAGES.get(stage, stage)}…")

    async def open_preview(self, place: Place) -> Preview:
        return _UnderThePrompt(self._keyboard, self._screen)

    async def remove_preview(self, place: Place, reference: str) -> None:
        self._keyboard.preview("")

    async def _resume(self) -> None:
        """Takes up the latest thread if its request is still open."""
        for latest in (await self._view.threads(self._person.id))[:1]:
            transcript = await self._view.transcript(self._person.id, latest.thread)
            cards = [(post.id, post.card) for post in transcript.posts if post.card]
            for reference, card in [pair for pair in cards if pair[1].kind != "notice"][-1:]:
                is_open = any(each.action.verb != "save" for each in card.buttons)
                if is_open and card.title and card.kind != "earlier":
                    self._place = self._place.but(thread=latest.thread)
                    self._screen.say("This is still open. /new starts another request.")
                    self._screen.show(card, self._place, reference)

    async def _take_entry(self) -> bool:
        try:
            entry = await self._keyboard.entry(lambda: [f"/{n}" for n in self._screen.commands()])
        except EOFError:
            return False
        try:
            match entry:
                case Command("quit" | "exit"):
                    return False
                case Command():
                    await self._obey(entry)
                case _ if entry.strip() or (self._files and self._keyboard.live):
                    await self._say(entry)
        except UserError as error:
            self._screen.say(str(error), "red")
        return True

    async def _obey(self, command: Command) -> None:
        match command:
            case Command("help"):
                self._screen.say(HELP)
                await self._say("help")
            case Command("attach", path):
                self._files.append(_read_file(path))
                self._screen.say(f"{self._files[-1].name} goes with your next message.")
            case Command("new", notes):
                self._place = _new_place()
                if notes:
                    await self._say(notes)
            case Command("back", number):
                self._place = self._screen.numbered(number).place or self._place
            case _:
                if self._files:
                    raise UserError("A file is waiting for your next message. Send that first.")
                printed, target, argument = self._screen.find(*command)
                if isinstance(target, Link):
                    self._screen.say(target.url, "")
                else:
                    self._place = printed.place or self._place
                    await self._press(target, argument)

    async def _press(self, button: Button, argument: str) -> None:
        if not button.opens:
            if argument:
                raise UserError("That command takes nothing after it, so nothing was done.")
            await self._click(button, self._place, {})
            return
        dialog = await self._view.dialog(self._person.id, button.action)
        fields = [block for block in dialog.blocks if isinstance(block, Input)]
        if not (fields and dialog.buttons):
            self._screen.show(dialog, self._place, _new_id())
        elif argument and len(fields) == 1:
            await self._click(dialog.buttons[0], None, {fields[0].name: argument})
        else:
            self._screen.show(dialog.but(buttons=()), self._place, _new_id())
            values = {field.name: await self._fill(field) for field in fields}
            await self._click(dialog.buttons[0], None, values)

    async def _fill(self, field: Input) -> str:
        if field.picks_time:
            form = f"YYYY-MM-DD HH:MM; {field.hint}"
            field = field.but(value=" ".join(field.clock_time).strip(), hint=form)
        about = "; ".join(filter(None, [field.hint, ", ".join(field.choices)]))
        self._screen.say(f"{field.label} ({about})" if about else field.label, "bold")
        try:
            value = await self._keyboard.fill(field)
        except EOFError:
            raise UserError("Cancelled. Nothing was changed.") from None
        if field.required and not value.strip():
            raise UserError(f"“{field.label}” was left empty, so nothing was changed.")
        return value

    async def _say(self, text: str) -> None:
        key, files, self._files = _new_id(), tuple(self._files), []
        await self._inbox.submit(
            Message(
                key=key,
                at=datetime.now(UTC),
                actor=self._person,
                place=self._place,
                message_id=key,
                text=text,
                files=files,
            )
        )

    async def _click(self, button: Button, place: Place | None, values: dict[str, str]) -> None:
        await self._inbox.submit(
            Click(
                key=_new_id(),
                at=datetime.now(UTC),
                actor=self._person,
                place=place,
                action=button.action,
                values=values,
            )
        )


def _standard_input() -> Keyboard:
    if sys.stdin.isatty() and sys.stdout.isatty():
        return Typing()
    # A reader of its own: Python aborts at exit if a thread is still waiting in sys.stdin.
    return Piped(os.fdopen(sys.stdin.fileno(), "rb", closefd=False))


def _new_id() -> str:
    return f"terminal:{uuid4().hex}"


def _new_place() -> Place:
    return Place(thread=_new_id(), threaded=False)


def _write_file(file: File) -> Path:
    """Into the current folder, for its owner alone, and never over another file."""
    path = first = Path(file.name).absolute()
    for number in count(2):
        with suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)
            break
        path = first.with_stem(f"{first.stem}-{number}")
    path.write_bytes(file.content)
    return path


def _read_file(typed: str) -> File:
    path = Path(typed.strip("'\" ")).expanduser()
    if not path.is_file():
        raise UserError(f"There is no file at “{typed}”. Use /attach PATH.")
    try:
        size = path.stat().st_size
        content = path.read_bytes() if size <= MAX_ATTACHMENT_BYTES else b""
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    media_type = mimetypes.guess_type(path.name)[0] or ""
    return File(name=path.name, media_type=media_type, size=size, content=content)
