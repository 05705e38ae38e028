"""What the Teams client sends when people write, edit, click and install."""

import html
import re
from dataclasses import dataclass
from datetime import UTC, datetime

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.drivers.base import MIRA
from tests.fakes.entra import APP_ID, SECRET, TENANT, FakeEntra
from tests.fakes.teams import cards
from tests.fakes.teams.connector import BOARD, BOT, GENERAL, GROUP, Connector, Post, account
from tests.fakes.teams.tokens import Signer

CHANNELS = {"#general": GENERAL, "#board": BOARD}


@dataclass(frozen=True)
class Reply:
    status: int
    body: object


class FakeTeams(Connector):
    def __init__(self, *, emulator=False):
        self.entra = None if emulator else FakeEntra()
        super().__init__(self.entra)
        self.signer = Signer()
        self.files = {}  # by id: bytes, or the URL to redirect to
        self.drive = {}  # what the bot uploaded, by name
        self.bot_url = ""

    async def __aenter__(self):
        app = web.Application(client_max_size=20_000_000)
        app.add_subapp("/amer/v3", self.connector_app())
        app.router.add_get("/files/{id}", self._file)
        app.router.add_put("/drive/{name}", self._put_file)
        self.signer.mount(app)
        self._server = TestServer(app)
        await self._server.start_server()
        self._session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True))
        self.url = f"http://127.0.0.1:{self._server.port}"
        self.service_url = f"{self.url}/amer/"
        self.env = {"DRAFTGATE_TEAMS_EMULATOR": "1"}
        if self.entra:
            await self.entra.start()
            self.env = self.entra.env | {
                "MICROSOFT_APP_ID": APP_ID,
                "MICROSOFT_APP_PASSWORD": SECRET,
                "MICROSOFT_APP_TENANT_ID": TENANT,
                "MICROSOFT_OPENID_URL": f"{self.url}/openid",
            }
        return self

    async def __aexit__(self, *_):
        await self._session.close()
        await self._server.close()
        if self.entra:
            await self.entra.close()
        assert not self.violations, self.violations

    async def send(self, activity, *, headers=None, **token):
        """Signs the request, unless `headers` are given. `token` changes its key or claims."""
        if headers is None and self.entra:
            headers = {"Authorization": f"Bearer {self.signer.token(self.service_url, **token)}"}
        async with self._session.post(self.bot_url, json=activity, headers=headers) as response:
            body = await response.json() if response.content_type == "application/json" else None
        if body and body.get("type") == cards.CARD_TYPE:
            self.violations += cards.problems(body["value"])
        if body and body.get("task", {}).get("type") == "continue":
            card = body["task"]["value"]["card"]["content"]
            self.violations += cards.problems(card)
            self.violations += ["Action.Execute in a dialog"] * ("Action.Execute" in str(card))
        return Reply(response.status, body)

    def activity(self, kind, *, by=MIRA, to=None, **fields):
        """`to` is a conversation's id; by default the person's own chat with the bot."""
        chat = {"id": to or self.direct(by), "tenantId": TENANT, "conversationType": "personal"}
        data = {"tenant": {"id": TENANT}}
        if to == GROUP:
            chat |= {"conversationType": "groupChat", "isGroup": True, "name": "Launch crew"}
        elif chat["id"].startswith("19:"):
            chat |= {"conversationType": "channel", "isGroup": True}
            data |= {"team": {"id": GENERAL}, "channel": {"id": to.partition(";")[0]}}
        return {
            "type": kind,
            "id": self.next_id(),
            "timestamp": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%f0Z"),
            "channelId": "msteams",
            "serviceUrl": self.service_url,
            "from": account(by),
            "recipient": BOT,
            "conversation": chat,
            "channelData": data,
            "locale": "en-US",
            "localTimezone": by.timezone,
            **fields,
        }

    def message(self, text, *, by=MIRA, to=None, mention=True, files=None):
        """Lines that start with "- " become a list, and "@Name" and "#general" mentions."""
        activity = self.activity("message", by=by, to=to, textFormat="plain")
        if to in CHANNELS.values():
            activity["conversation"]["id"] += f";messageid={activity['id']}"
        if mention and activity["conversation"].get("isGroup"):
            text = f"@{BOT['name']} {text}"
        activity |= self._typed(text)
        activity["attachments"] += [self._upload(*file) for file in (files or {}).items()]
        return activity

    def edit(self, message, text):
        if any(entity["mentioned"] == BOT for entity in message["entities"]):
            text = f"@{BOT['name']} {text}"
        return {
            **message,
            **self._typed(text),
            "type": "messageUpdate",
            "timestamp": self.activity("")["timestamp"],
            "channelData": {**message["channelData"], "eventType": "editMessage"},
        }

    def window(self, reply, on):
        """The dialog that a click on that post opened."""
        return Post(
            "window", on.conversation, {"attachments": [reply.body["task"]["value"]["card"]]}
        )

    def click(self, post, label, values=None, *, by=MIRA, windows=True):
        """`values` are by the inputs' labels. Without `windows`, as on a card of 0.1.0."""
        action = next(one for one in cards.actions(post.card) if one["title"].startswith(label))
        fields = {field["label"]: field for field in cards.inputs(post.card)}
        typed = {field["id"]: field["value"] for field in fields.values() if "value" in field}
        typed |= {fields[name]["id"]: value for name, value in (values or {}).items()}
        data = typed | action["data"]
        name, value = (
            "adaptiveCard/action",
            {"action": {**action, "data": data}, "trigger": "manual"},
        )
        if post.id == "window":
            name, value = "task/submit", {"data": data}
        elif windows and action["type"] == "Action.Submit":
            name, value = data.pop("msteams")["type"], {"data": data}
        return self.activity(
            "invoke",
            by=by,
            to=post.conversation,
            id=f"f:{self.next_id()}",
            name=name,
            replyToId=post.id,
            value=value,
        )

    def allow(self, consent, *, by=MIRA):
        name = consent["name"]
        place = {
            "name": name,
            "uploadUrl": f"{self.url}/drive/{name}",
            "contentUrl": f"https://example.sharepoint.com/{name}",
            "uniqueId": self.next_id(),
            "fileType": name.rpartition(".")[2],
        }
        context = consent["content"]["acceptContext"]
        value = {"type": "fileUpload", "action": "accept", "context": context, "uploadInfo": place}
        return self.activity("invoke", by=by, name="fileConsent/invoke", value=value)

    async def _put_file(self, request):
        content = await request.read()
        whole = f"bytes 0-{len(content) - 1}/{len(content)}"
        if "Authorization" in request.headers or request.headers.get("Content-Range") != whole:
            self.violations.append("an upload with a token, or with a wrong range")
            raise web.HTTPBadRequest
        self.drive[request.match_info["name"]] = content
        return web.json_response({}, status=201)

    def message_action(self, message, notes="", *, by=MIRA):
        chat = message["conversation"]["id"]
        chosen = {
            "id": message["id"],
            "subject": None,
            "body": {"contentType": "html", "content": message["attachments"][0]["content"]},
            "from": {"user": {"displayName": message["from"]["name"]}, "application": None},
            "linkToMessage": f"https://teams.microsoft.com/l/message/{chat}/{message['id']}",
        }
        value = {"commandId": "draft", "data": {"notes": notes}, "messagePayload": chosen}
        name = "composeExtension/submitAction"
        return self.activity("invoke", by=by, to=chat, name=name, value=value)

    def _typed(self, text):
        known = {f"@{user.name}": account(user) for user in reversed(self.directory)}
        known |= {name: {"id": chat, "name": name[1:]} for name, chat in CHANNELS.items()}
        known[f"@{BOT['name']}"] = BOT
        names = re.compile("|".join(map(re.escape, known)))
        entities = []

        def span(found):
            name = found[0][1:]
            entities.append(
                {"type": "mention", "text": f"<at>{name}</at>", "mentioned": known[found[0]]}
            )
            kind = 'itemscope="" itemtype="http://schema.skype.com/Mention"'
            return f'<span {kind} itemid="{len(entities) - 1}">{name}</span>'

        lines = names.sub(span, html.escape(text, quote=False)).split("\n")
        markup = "\n".join(
            f"<li>{line[2:]}</li>" if line.startswith("- ") else f"<p>{line or '&nbsp;'}</p>"
            for line in lines
        )
        markup = re.sub(r"(?:<li>.*</li>\n?)+", lambda items: f"<ul>\n{items[0]}</ul>\n", markup)
        return {
            # Teams' plain version has lost the list marks.
            "text": names.sub(lambda found: f"<at>{found[0][1:]}</at>", text.replace("\n- ", "\n")),
            "entities": entities,
            "attachments": [{"contentType": "text/html", "content": markup}],
        }

    def _upload(self, name, content):
        file_id = self.next_id()
        self.files[file_id] = content
        return {
            "contentType": "application/vnd.microsoft.teams.file.download.info",
            "name": name,
            "content": {"downloadUrl": f"{self.url}/files/{file_id}?tempauth=v1.a%2Fb"},
        }

    async def _file(self, request):
        if "Authorization" in request.headers:
            self.violations.append("a token was sent to the file host")
        content = self.files.get(request.match_info["id"])
        if isinstance(content, str):
            raise web.HTTPFound(content)
        if content is None or request.rel_url.raw_query_string != "tempauth=v1.a%2Fb":
            raise web.HTTPNotFound
        response = web.Response(body=content)
        response.enable_chunked_encoding()
        return response
