"""The Bot Connector's side of one tenant: a team, a group chat and personal chats."""

import asyncio
import itertools
import json
import time
import uuid
from dataclasses import dataclass, field

from aiohttp import web

from tests.drivers.base import DIRECTORY, MIRA, OSKAR
from tests.fakes.entra import APP_ID, TENANT
from tests.fakes.teams import cards

BOT = {"id": f"28:{APP_ID}", "name": "draftgate"}
GENERAL = "19:general@thread.tacv2"  # also the team's id
BOARD = "19:board@thread.tacv2"
GROUP = "19:launch@thread.v2"
SCOPE = "https://api.botframework.com/.default"
MAX_MESSAGE_BYTES = 80_000
STREAM_GAP_SECONDS = 0.99
FILE_CARDS = {
    "application/vnd.microsoft.teams.card.file.consent": {"sizeInBytes", "acceptContext"},
    "application/vnd.microsoft.teams.card.file.info": {"uniqueId", "fileType"},
}


@dataclass
class Post:
    id: str
    conversation: str
    activity: dict
    at: float = field(default_factory=time.monotonic)  # when it was last written
    streaming: bool = False

    @property
    def card(self):
        return self.activity["attachments"][0]["content"]

    @property
    def text(self):
        return self.activity.get("text") or cards.readable(self.card)

    @property
    def buttons(self):
        if "attachments" not in self.activity:
            return ()
        return tuple(action["title"] for action in cards.actions(self.card))


def account(user):
    object_id = str(uuid.uuid5(uuid.NAMESPACE_DNS, user.handle))
    return {"id": f"29:{user.handle}", "name": user.name, "aadObjectId": object_id}


def error(status, code, headers=None):
    return web.json_response({"error": {"code": code}}, status=status, headers=headers)


class Connector:
    def __init__(self, entra):
        self._entra = entra
        self._ids = itertools.count(1_700_000_000_000)
        self.rooms = {GENERAL: list(DIRECTORY), BOARD: [OSKAR], GROUP: [MIRA, OSKAR]}
        self.directory = {user: {} for user in DIRECTORY}  # with changes to each one's entry
        self.blocked = set()  # people who blocked the app
        self.bare = False  # only sending and updating exist
        self.page_size = 500
        self.delay = 0
        self.faults = []  # for the next writes: a status, "drop", "no id", or None for no fault
        self.retry_after = "0"
        self.lookup_fault = None  # a status for every GET
        self.posts = []
        self.file_cards = []  # (chat, attachment): requests for consent, and uploaded files
        self.calls = []
        self.violations = []

    def next_id(self):
        return str(next(self._ids))

    def direct(self, user):
        return f"a:1/{user.handle}+chat"

    def posts_in(self, conversation):
        return [post for post in self.posts if post.conversation == conversation]

    def connector_app(self):
        app = web.Application(middlewares=[self._gate])
        chat = "/conversations/{chat}"
        app.router.add_post("/conversations", self._create)
        app.router.add_post(chat + "/activities", self._post)
        app.router.add_put(chat + "/activities/{id}", self._update)
        app.router.add_delete(chat + "/activities/{id}", self._delete)
        app.router.add_get(chat + "/members/{id}", self._member)
        app.router.add_get(chat + "/pagedmembers", self._members)
        app.router.add_get("/teams/{team}/conversations", self._channels)
        return app

    @web.middleware
    async def _gate(self, request, handler):
        self.calls.append((request.method, request.path))
        await asyncio.sleep(self.delay)
        if self._entra is None and "Authorization" in request.headers:
            self.violations.append("a token was sent to the emulator")
        if self._entra and self._entra.scope_of(request) != SCOPE:
            return error(401, "Unauthorized")
        if self.bare and ("/activities" not in request.path or request.method == "DELETE"):
            return web.Response(status=404, text="404: Not Found")
        if request.method == "GET":
            fault = self.lookup_fault
        else:
            fault = self.faults.pop(0) if self.faults else None
        if isinstance(fault, int):
            return error(fault, "Injected", {"Retry-After": self.retry_after})
        response = await handler(request)
        if fault == "drop":
            request.transport.abort()
        return web.Response(status=202) if fault == "no id" else response

    def _people_in(self, conversation):
        room = conversation.partition(";messageid=")[0]
        personal = [user for user in self.directory if self.direct(user) == conversation]
        if not personal and room not in self.rooms:
            raise web.HTTPNotFound
        return personal or [user for user in self.rooms[room] if user in self.directory]

    def _entry(self, user):
        guest_name = f"{user.address.replace('@', '_')}#EXT#@example.onmicrosoft.com"
        return {
            **account(user),
            "email": user.address,
            "userPrincipalName": guest_name if user.guest else user.address,
            "tenantId": TENANT,
            "userRole": "guest" if user.guest else "user",
            **self.directory[user],
        }

    async def _activity(self, request):
        chat = request.match_info["chat"]
        self._people_in(chat)
        if chat in map(self.direct, self.blocked):
            raise web.HTTPForbidden
        activity = await request.json()
        size = len(json.dumps(activity, ensure_ascii=False).encode("utf-16-le"))
        if size > MAX_MESSAGE_BYTES:
            self.violations.append(f"a message of {size} bytes")
            raise web.HTTPRequestEntityTooLarge(MAX_MESSAGE_BYTES, size)
        [attachment] = activity["attachments"]
        problems = cards.problems(attachment["content"])
        if activity.get("text") or attachment["contentType"] != cards.CARD_TYPE:
            problems.append("not a card alone, so Teams would split it in two")
        if problems:
            self.violations += problems
            raise web.HTTPBadRequest
        return activity

    def _find(self, request):
        for post in self.posts_in(request.match_info["chat"]):
            if post.id == request.match_info["id"]:
                return post
        raise web.HTTPNotFound

    def _stream(self, chat, activity, info):
        kind, text = info["streamType"], activity.get("text", "")
        post = next((post for post in self.posts_in(chat) if post.id == info.get("streamId")), None)
        before = post.activity["entities"][0] if post else {"streamSequence": 0}
        if post and not post.streaming:
            return error(403, "ContentStreamNotAllowed")
        if "streamId" in info and not post:
            return error(404, "NotFound")
        rules = {
            "only in a personal chat": chat in map(self.direct, self.directory),
            "one at a time": post or not any(each.streaming for each in self.posts_in(chat)),
            "text, and no card": text and "attachments" not in activity,
            "a message only at the end": (activity["type"] == "message") == (kind == "final"),
            "numbered from 1, but for the last": info.get("streamSequence")
            == (None if kind == "final" else before["streamSequence"] + 1),
        }
        if broken := [f"a stream: {rule}" for rule, holds in rules.items() if not holds]:
            self.violations += broken
            return error(400, "BadRequest")
        if post is None:
            self.posts.append(post := Post(self.next_id(), chat, activity, streaming=True))
            return web.json_response({"id": post.id}, status=201)
        if before["streamType"] == "streaming" and not text.startswith(post.text):
            return error(403, "ContentStreamNotAllowed")
        if time.monotonic() - post.at < STREAM_GAP_SECONDS:
            self.violations.append("a stream: more than one call a second")
            return error(429, "TooManyRequests")
        post.activity, post.at, post.streaming = activity, time.monotonic(), kind != "final"
        return web.json_response({}, status=202)

    async def _post(self, request):
        chat, sent = request.match_info["chat"], await request.json()
        for entity in sent.get("entities", ()):
            if entity["type"] == "streaminfo":
                return self._stream(chat, sent, entity)
        attachment = sent["attachments"][0]
        if needed := FILE_CARDS.get(attachment["contentType"]):
            is_whole = attachment.get("name") and needed <= attachment["content"].keys()
            if not (is_whole and chat in map(self.direct, self.directory)):
                self.violations.append("a file card that is incomplete, or not in a personal chat")
                raise web.HTTPBadRequest
            self.file_cards.append((chat, attachment))
            return web.json_response({"id": self.next_id()}, status=201)
        activity = await self._activity(request)
        post = Post(self.next_id(), request.match_info["chat"], activity)
        self.posts.append(post)
        return web.json_response({"id": post.id}, status=201)

    async def _update(self, request):
        post = self._find(request)
        post.activity, post.at = await self._activity(request), time.monotonic()
        return web.json_response({"id": post.id})

    async def _delete(self, request):
        self.posts.remove(self._find(request))
        return web.Response()

    async def _create(self, request):
        asked = await request.json()
        if asked["channelData"]["tenant"]["id"] != TENANT or asked["bot"]["id"] != BOT["id"]:
            return error(400, "BadArgument")
        for user in self.directory:
            if asked["members"] == [{"id": account(user)["id"]}]:
                return web.json_response({"id": self.direct(user)}, status=201)
        return error(403, "ForbiddenOperationException")

    async def _member(self, request):
        for user in self._people_in(request.match_info["chat"]):
            if account(user)["id"] == request.match_info["id"]:
                return web.json_response(self._entry(user))
        return error(404, "MemberNotFoundInConversation")

    async def _members(self, request):
        people = self._people_in(request.match_info["chat"])
        start = int(request.query.get("continuationToken", 0))
        end = start + self.page_size
        return web.json_response(
            {
                "members": [self._entry(user) for user in people[start:end]],
                "continuationToken": str(end) if end < len(people) else None,
            }
        )

    async def _channels(self, request):
        if request.match_info["team"] != GENERAL:
            return error(404, "NotFound")
        channels = [{"id": GENERAL, "name": None}, {"id": BOARD, "name": "Board"}]
        return web.json_response({"conversations": channels})
