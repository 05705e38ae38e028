"""The fake's wire: the Web API and files over HTTP, signed requests, and Socket Mode."""

import asyncio
import hashlib
import hmac
import itertools
import json
import threading
import time
from collections import Counter, defaultdict, deque
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import aiohttp
import yaml
from aiohttp import web

from tests.fakes.slack.limits import Refusal, require
from tests.fakes.slack.workspace import Workspace

MANIFEST = yaml.safe_load((Path(__file__).parents[3] / "manifest.yml").read_text())
BOT_TOKEN, APP_TOKEN, SECRET = "xoxb-test", "xapp-test", "test-signing-secret"
ACK_SECONDS = 3
READ = {"channels:read", "groups:read"}
NEEDS = {
    "apps.connections.open": set(),
    "assistant.threads.setStatus": {"chat:write"},
    "auth.test": set(),
    "chat.appendStream": {"chat:write"},
    "chat.delete": {"chat:write"},
    "chat.postEphemeral": {"chat:write"},
    "chat.postMessage": {"chat:write"},
    "chat.startStream": {"chat:write"},
    "chat.stopStream": {"chat:write"},
    "chat.update": {"chat:write"},
    "conversations.history": {"channels:history", "groups:history", "im:history"},
    "conversations.info": READ,
    "conversations.members": READ,
    "conversations.open": {"im:write"},
    "conversations.replies": {"channels:history", "groups:history", "im:history"},
    "files.completeUploadExternal": {"files:write"},
    "files.getUploadURLExternal": {"files:write"},
    "files.info": {"files:read"},
    "users.conversations": READ,
    "users.info": {"users:read", "users:read.email"},
    "users.list": {"users:read", "users:read.email"},
    "views.open": set(),
    "views.publish": set(),
    "views.update": set(),
}
MALFORMED = {
    *("invalid_blocks", "invalid_arguments", "invalid_thread_ts", "no_text"),
    *("msg_too_long", "msg_blocks_too_long", "view_too_large", "missing_recipient_user_id"),
    *("streaming_state_conflict", "ratelimited"),
}


class Ack(NamedTuple):
    status: int  # 0 where none came in time
    body: dict
    seconds: float


class Server(Workspace):
    def __init__(self, *, socket_mode=False):
        super().__init__()
        self.socket_mode = socket_mode
        self.bot_urls = []  # taken in turn
        self.retries = 0  # of an event that is not acknowledged, as Slack makes up to three
        self.scopes = set(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.calls = Counter()
        self.malformed = []  # calls that a correct bot never makes
        self.acks = deque(maxlen=100_000)
        self.sockets = []
        self.uploads = {}  # by file id
        self._faults, self._lasting = defaultdict(deque), {}
        self._turn, self._unacknowledged = itertools.count(), {}

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @property
    def env(self):
        way = (
            {"SLACK_APP_TOKEN": APP_TOKEN} if self.socket_mode else {"SLACK_SIGNING_SECRET": SECRET}
        )
        return {"SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_API_URL": f"{self.url}/api/", **way}

    def fail(self, method, *faults):
        """One fault for each of the next calls, where None lets a call through.

        A fault is an error code, an HTTP status, "hang", "bare" (an ok and nothing else), "drop"
        (the connection, before acting) or "drop_after".
        """
        self._faults[method].extend(faults)

    def recover(self):
        """Drops the faults that no call has met yet."""
        self._faults.clear()

    def always(self, method, fault):
        """The same for every call from now on. None ends it."""
        self._lasting[method] = fault

    async def push(self, payload, *, retry=0, url=None):
        """Sends the bot an event, command or interaction, and returns its acknowledgement."""
        sending = self._push(payload, retry, url)
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(sending, self._loop))

    def drop_sockets(self):
        for socket in list(self.sockets):
            asyncio.run_coroutine_threadsafe(socket.send_json({"type": "disconnect"}), self._loop)

    def apps_connections_open(self, **_):
        return {"url": f"{self.url}/socket".replace("http", "ws")}

    def files_getUploadURLExternal(self, filename, length, **_):
        file_id = f"F{len(self.uploads)}UP"
        self.uploads[file_id] = {"name": filename, "length": int(length)}
        return {"file_id": file_id, "upload_url": f"{self.url}/upload/{file_id}"}

    def files_completeUploadExternal(self, files, channel_id, thread_ts=None, **_):
        [file] = json.loads(files)
        upload = self.uploads[file["id"]]
        require(len(upload.get("content", b"")) == upload["length"], "", "invalid_arguments")
        require(not thread_ts or (channel_id, thread_ts) in self.posts, "", "invalid_thread_ts")
        upload["channel"] = self._joined(channel_id)["id"]
        return {"files": [file]}

    async def _take_upload(self, request):
        self.uploads[request.match_info["id"]]["content"] = await request.read()
        return web.Response(text="OK")

    async def _start(self):
        app = web.Application(client_max_size=20_000_000)
        app.router.add_route("*", "/api/{method}", self._api)
        app.router.add_get("/files/{id}", self._file)
        app.router.add_post("/upload/{id}", self._take_upload)
        app.router.add_get("/socket", self._socket)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self._session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))

    async def _stop(self):
        await self._session.close()
        await self._runner.cleanup()

    async def _api(self, request):
        method = request.match_info["method"]
        self.calls[method] += 1
        sent = request.json() if request.content_type == "application/json" else request.post()
        arguments = {**request.query, **await sent}
        queued = self._faults[method]
        fault = queued.popleft() if queued else self._lasting.get(method)
        if isinstance(fault, int):
            return web.json_response({"ok": False}, status=fault, headers={"Retry-After": "0"})
        if fault == "hang":
            await asyncio.sleep(3600)
        reply = {"ok": True} if fault == "bare" else {"ok": False, "error": fault}
        if fault in (None, "drop_after"):
            reply = self._call(method, request.headers.get("Authorization"), arguments)
        if fault in ("drop", "drop_after"):
            request.transport.abort()
        return web.json_response(reply, headers={"x-oauth-scopes": ",".join(self.scopes)})

    def _call(self, method, authorization, arguments):
        token = APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN
        try:
            require(authorization == f"Bearer {token}", "", "invalid_auth")
            require(method in NEEDS, "", "unknown_method")
            require(NEEDS[method] <= self.scopes, "", "missing_scope")
            return {"ok": True, **getattr(self, method.replace(".", "_"))(**arguments)}
        except Refusal as refusal:
            if refusal.code in MALFORMED:
                self.malformed.append((method, *refusal.args))
            return {"ok": False, "error": refusal.code}

    async def _file(self, request):
        self.calls["download"] += 1
        signed_in = request.headers.get("Authorization") == f"Bearer {BOT_TOKEN}"
        if not signed_in or "files:read" not in self.scopes:
            return web.Response(text="<html>Sign in</html>", content_type="text/html")
        description, content = self.files[request.match_info["id"]]
        if "moved_to" in description:
            raise web.HTTPFound(description["moved_to"])
        return web.Response(body=content, content_type=description["mimetype"])

    async def _socket(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        self.sockets.append(socket)
        async for message in socket:
            ack = message.json()
            if waiting := self._unacknowledged.pop(ack["envelope_id"], None):
                waiting.set_result(ack.get("payload") or {})
        self.sockets.remove(socket)
        return socket

    async def _push(self, payload, retry, url):
        began = time.perf_counter()
        try:
            async with asyncio.timeout(ACK_SECONDS):
                send = self._over_socket if self.socket_mode else self._over_http
                status, body = await send(payload, retry, url)
        except (aiohttp.ClientError, OSError):
            status, body = 0, {}
        self.acks.append(ack := Ack(status, body, time.perf_counter() - began))
        if status != 200 and "event" in payload and retry < self.retries:
            await asyncio.sleep(retry)
            return await self._push(payload, retry + 1, None)
        return ack

    async def _over_http(self, payload, retry, url):
        body, kind = json.dumps(payload), "application/json"
        if payload.get("type") not in ("event_callback", "url_verification"):
            form = payload if "command" in payload else {"payload": body}
            body, kind = urlencode(form), "application/x-www-form-urlencoded"
        headers = {"Content-Type": kind, **signed(body)}
        if retry:
            headers |= {"X-Slack-Retry-Num": str(retry), "X-Slack-Retry-Reason": "http_timeout"}
        url = url or self.bot_urls[next(self._turn) % len(self.bot_urls)]
        async with self._session.post(f"{url}/slack/events", data=body, headers=headers) as reply:
            return reply.status, await reply.json() if "json" in reply.content_type else {}

    async def _over_socket(self, payload, retry, _url):
        while not self.sockets:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        kinds = {"event": "events_api", "command": "slash_commands"}
        kind = next((kinds[key] for key in kinds if key in payload), "interactive")
        turn = next(self._turn)
        acknowledged = self._unacknowledged[str(turn)] = self._loop.create_future()
        await self.sockets[turn % len(self.sockets)].send_json(
            {"type": kind, "envelope_id": str(turn), "payload": payload, "retry_attempt": retry}
        )
        return 200, await asyncio.shield(acknowledged)


def signed(body, *, secret=SECRET, at=None):
    timestamp = str(int(at or time.time()))
    digest = hmac.new(secret.encode(), f"v0:{timestamp}:{body}".encode(), hashlib.sha256)
    return {"X-Slack-Request-Timestamp": timestamp, "X-Slack-Signature": f"v0={digest.hexdigest()}"}
