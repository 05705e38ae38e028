"""Where the terminal chat's input comes from: a person typing, or a pipe."""

import asyncio
import os
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from typing import BinaryIO, NamedTuple, Protocol

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.input import Input as Keys
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import Output
from prompt_toolkit.patch_stdout import patch_stdout
from prompt_toolkit.styles import Style

from adapters.cards import Input
from pipeline.limits import MAX_FILE_BYTES
from pipeline.text.decode import decode_text

COMMAND = re.compile(r"/([\w-]+)(?:[ \t]+(.*))?")
FENCE = '"""'


class Command(NamedTuple):
    name: str
    argument: str


def as_command(entry: str) -> Command | None:
    """Only a whole entry of one line is a command, so no line within notes can be one."""
    found = COMMAND.fullmatch(entry.strip())
    return Command(found[1].lower(), found[2] or "") if found else None


class Keyboard(Protocol):
    """Reading raises EOFError at the end of input."""

    live: bool  # a person is there, and can see a reply before going on

    async def entry(self, commands: Callable[[], list[str]]) -> str | Command: ...

    async def fill(self, field: Input) -> str: ...

    def announce(self, activity: str) -> None: ...

    def preview(self, text: str) -> None:
        """Shows text that leaves no trace on the screen."""
        return

    def sharing_the_screen(self) -> AbstractContextManager[None]: ...


class Typing:
    live = True

    def __init__(self, keys: Keys | None = None, output: Output | None = None) -> None:
        self._activity = self._preview = ""
        self._own_terminal = keys is None
        self._session: PromptSession[str] = PromptSession(
            input=keys,
            output=output,
            key_bindings=_enter_keys(lambda: bool(self._session.multiline)),
            prompt_continuation="  ",
            enable_open_in_editor=True,
            complete_while_typing=False,
            reserve_space_for_menu=0,
            style=Style.from_dict({"bottom-toolbar": "noreverse ansibrightblack"}),
        )

    async def entry(self, commands: Callable[[], list[str]]) -> str | Command:
        self._session.completer = WordCompleter(commands, sentence=True)
        text = await self._session.prompt_async(
            "› ",
            multiline=True,
            bottom_toolbar=self._toolbar,
        )
        return as_command(text) or text

    async def fill(self, field: Input) -> str:
        def open_editor() -> None:
            if field.multiline and field.value and {"VISUAL", "EDITOR"} & os.environ.keys():
                self._session.default_buffer.open_in_editor(validate_and_handle=True)

        self._session.completer = WordCompleter(list(field.choices), sentence=True)
        ending = "An empty last line" if field.multiline else "Enter"
        try:
            return await self._session.prompt_async(
                "  ",
                default=field.value,
                multiline=field.multiline,
                pre_run=open_editor,
                bottom_toolbar=f"{ending} accepts · Ctrl-C cancels",
            )
        except KeyboardInterrupt:
            raise EOFError from None

    def announce(self, activity: str) -> None:
        self._activity = activity
        self._session.app.invalidate()

    def sharing_the_screen(self) -> AbstractContextManager[None]:
        return patch_stdout(raw=True) if self._own_terminal else nullcontext()

    def preview(self, text: str) -> None:
        self._preview = text
        self._session.app.invalidate()

    def _toolbar(self) -> str:
        status = self._activity or "An empty line sends · /help · Ctrl-D leaves"
        return "\n".join(filter(None, [self._preview, status]))


def _enter_keys(is_multiline: Callable[[], bool]) -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    def _send_or_continue(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        on_empty_last_line = buffer.document.on_last_line and not buffer.document.current_line
        if not is_multiline() or on_empty_last_line or as_command(buffer.text):
            buffer.text = buffer.text.rstrip("\n")
            buffer.validate_and_handle()
        else:
            buffer.newline(copy_margin=False)

    @keys.add("escape", "enter")
    def _always_continue(event: KeyPressEvent) -> None:
        if is_multiline():
            event.current_buffer.newline(copy_margin=False)

    return keys


class Piped(Keyboard):
    """An empty line ends a message. Between two lines of three quotes, everything is text."""

    live = False

    def __init__(self, stream: BinaryIO) -> None:
        self._lines = _lines(stream)

    async def entry(self, commands: Callable[[], list[str]]) -> str | Command:
        first = await self._line()
        return as_command(first) or await self._text_from(first)

    async def fill(self, field: Input) -> str:
        first = await self._line()
        text = await self._text_from(first) if field.multiline or first == FENCE else first
        return text if first.strip() else field.value

    def announce(self, activity: str) -> None:
        return None

    def sharing_the_screen(self) -> AbstractContextManager[None]:
        return nullcontext()

    async def _text_from(self, first: str) -> str:
        if not first.strip():
            return ""
        lines, end = ([], FENCE) if first == FENCE else ([first], "")
        try:
            while (line := await self._line()).strip() != end:
                lines.append(line)
        except EOFError:
            pass
        return "\n".join(lines)

    async def _line(self) -> str:
        # A daemon thread, since a read that is still waiting must not hold up the exit.
        read: Future[str | None] = Future()

        def take() -> None:
            if read.set_running_or_notify_cancel():
                try:
                    read.set_result(next(self._lines, None))
                except Exception as error:
                    read.set_exception(error)

        threading.Thread(target=take, daemon=True).start()
        if (line := await asyncio.wrap_future(read)) is None:
            raise EOFError
        return line


def _lines(stream: BinaryIO) -> Iterator[str]:
    for line in iter(lambda: stream.readline(MAX_FILE_BYTES + 1), b""):
        # UTF-16 cannot be read line by line, and anything else with a NUL is refused as not text.
        content = line + stream.read(MAX_FILE_BYTES) if b"\0" in line else line
        yield from decode_text("Standard input", content).removesuffix("\n").split("\n")
