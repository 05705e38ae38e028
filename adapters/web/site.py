"""The web chat's routes. A GET only reads."""

import logging
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any
from urllib.parse import quote
from uuid import uuid4

from aiohttp import web
from aiohttp.typedefs import Handler

from adapters.events import Click, Message, Person, Place
from adapters.ports import Inbox, Search, View
from adapters.web import playback
from adapters.web.check import check_form
from adapters.web.forms import MENUS, Form, read_action
from adapters.web.live import Live, wait_for
from adapters.web.pages import MEDIA_TYPES, examples, render, static_files
from adapters.web.thread import Thread
from adapters.web.trace import runs_of
from pipeline.errors import UserError
from pipeline.models.settings import ModelSettings
from pipeline.models.setup import Question, set_up
from pipeline.run import Pipeline

log = logging.getLogger(__name__)

THREAD = "/t/{thread:[a-z0-9]{1,64}}"
PAGE_ROWS = 30
HOLD_SECONDS = 25
# Another replica's cards wake nobody here, so a waiting page also looks at the store.
LOOK_SECONDS = 1.5


@dataclass(frozen=True)
class Site:
    inbox: Inbox
    view: View
    pipeline: Pipeline
    add_models: Callable[[ModelSettings], None]
    live: Live
    playback: playback.Playback
    person: Person

    def routes(self) -> list[tuple[str, str, Handler]]:
        routes: list[tuple[str, str, Handler]] = [
            ("GET", "/", self._chat),
            ("GET", THREAD, self._chat),
            ("GET", f"{THREAD}/live", self._changes),
            ("GET", f"{THREAD}/trace", self._trace),
            ("POST", f"{THREAD}/messages", self._message),
            ("POST", f"{THREAD}/clicks", self._click),
            ("GET", "/requests", self._requests),
            ("GET", "/dialog", self._dialog),
            ("GET", "/unsent", self._unsent),
            ("GET", "/home", self._home),
            ("GET", "/check", self._check_page),
            ("POST", "/check", self._check),
            ("POST", "/model", self._set_up_model),
            ("POST", "/recording", self._play),
            ("GET", "/static/{name}", _static),
        ]
        return [(method, path, partial(_explained, handler)) for method, path, handler in routes]

    async def _chat(self, request: web.Request) -> web.Response:
        thread = _thread(request) if request.match_info else f"web:{uuid4().hex[:16]}"
        if thread == playback.THREAD and not self.playback.transcript.posts:
            raise web.HTTPFound("/")
        return self._page("chat.html", await self._read(thread), menus=MENUS, examples=examples())

    async def _play(self, _request: web.Request) -> web.Response:
        self.playback.start()
        return web.Response(status=204)

    async def _changes(self, request: web.Request) -> web.Response:
        """Answers once the thread differs from what the page has seen."""
        until = time.monotonic() + HOLD_SECONDS
        while time.monotonic() < until and request.transport and not self.live.closing:
            changed = self.live.changed
            thread = await self._read(_thread(request))
            if thread.stamp != request.query.get("seen"):
                return _html("live.html", thread=thread)
            await wait_for(changed, LOOK_SECONDS)
        return web.Response(status=204)

    async def _trace(self, request: web.Request) -> web.Response:
        thread = await self._read(_thread(request))
        return self._page(
            "trace.html", thread, runs=runs_of(thread.transcript.traces, thread.transcript.versions)
        )

    async def _message(self, request: web.Request) -> web.Response:
        form = await Form.read(request)
        return await self._submit(form.message(self.person, Place(thread=_thread(request))))

    async def _click(self, request: web.Request) -> web.Response:
        form = await Form.read(request)
        return await self._submit(form.click(self.person, Place(thread=_thread(request))))

    async def _requests(self, request: web.Request) -> web.Response:
        query = request.query
        page = int(query["page"]) if re.fullmatch("[1-9][0-9]{0,5}", query.get("page", "")) else 1
        search = Search(
            words=query.get("q", ""),
            only_open=bool(query.get("open")),
            skip=(page - 1) * PAGE_ROWS,
            most=PAGE_ROWS + 1,
        )
        found = await self.view.search(self.person.id, search)
        shown = {"found": found[:PAGE_ROWS], "has_more": len(found) > PAGE_ROWS}
        return self._page("requests.html", await self._read(""), search=search, page=page, **shown)

    async def _dialog(self, request: web.Request) -> web.Response:
        action = read_action(request.query.get("action", ""))
        if action.conversation and action.conversation == self.playback.transcript.conversation:
            raise UserError(playback.ONLY_A_RECORDING)
        return _html("dialog.html", card=await self.view.dialog(self.person.id, action))

    async def _unsent(self, request: web.Request) -> web.Response:
        action = read_action(request.query.get("action", ""))
        file = await self.view.unsent_file(self.person.id, action)
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name)}"}
        return web.Response(body=file.content, content_type=file.media_type, headers=headers)

    async def _home(self, request: web.Request) -> web.Response:
        return _html("dialog.html", card=await self.view.home(self.person.id))

    async def _check_page(self, request: web.Request) -> web.Response:
        return self._page("check.html", await self._read(""))

    async def _check(self, request: web.Request) -> web.Response:
        report, receipts = await check_form(self.pipeline, await Form.read(request), self.person)
        return _html("checked.html", report=report, receipts=receipts)

    async def _set_up_model(self, request: web.Request) -> web.Response:
        if not self._offers_setup:
            raise UserError("The model is set already. Run `draftgate init` to change it.")
        outcome = await set_up((await Form.read(request)).fields)
        if isinstance(outcome, Question):
            return _html("setup_question.html", question=outcome)
        self.add_models(outcome)
        return web.Response(status=204)

    @property
    def _offers_setup(self) -> bool:
        """`DRAFTGATE_MODEL=none` is a choice that no notes leave, which a page must not undo."""
        return not (self.pipeline.model_label or self.pipeline.settings.draftgate_model)

    async def _submit(self, event: Message | Click) -> web.Response:
        if event.place and event.place.thread == playback.THREAD:
            raise UserError(playback.ONLY_A_RECORDING)
        if objection := await self.view.objection(event):
            raise UserError(objection)
        self.live.last_thread = event.place.thread if event.place else ""
        await self.inbox.submit(event)
        return web.Response(status=204)

    async def _read(self, thread: str) -> Thread:
        transcript = self.playback.transcript
        if thread != playback.THREAD:
            transcript = await self.view.transcript(self.person.id, thread)
        return Thread(
            id=thread,
            transcript=transcript,
            posts=sorted((*transcript.posts, *self.live.ephemerals(thread)), key=attrgetter("at")),
            stages=self.live.stages.get(thread, []),
            preview=self.live.previews.get(thread, ""),
            listed=await self.view.threads(self.person.id),
        )

    def _page(self, template: str, thread: Thread, **given: Any) -> web.Response:
        model, offered = self.pipeline.model_label, self._offers_setup
        return _html(
            template, page_name=template, thread=thread, model=model, offers_setup=offered, **given
        )


def _thread(request: web.Request) -> str:
    return f"web:{request.match_info['thread']}"


def _html(template: str, **given: Any) -> web.Response:
    return web.Response(text=render(template, **given), content_type="text/html")


async def _static(request: web.Request) -> web.Response:
    name = request.match_info["name"]
    if name not in static_files():
        raise web.HTTPNotFound
    return web.Response(text=static_files()[name], content_type=MEDIA_TYPES[name.split(".")[-1]])


async def _explained(handler: Handler, request: web.Request) -> web.StreamResponse:
    try:
        return await handler(request)
    except UserError as error:
        raise web.HTTPBadRequest(text=str(error)) from None
    except web.HTTPException:
        raise
    except Exception:
        log.exception("The web chat could not answer")
        raise web.HTTPServiceUnavailable(
            text="draftgate could not do that just now; its log has the cause. Try again."
        ) from None
