"""Sending and saving drafts with Graph and Gmail on loopback, as their references describe them."""

import asyncio
import base64
import json
import secrets
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage

import jwt
from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography.hazmat.primitives import serialization

from tests.fakes.entra import APP_ID, SECRET, TENANT, FakeEntra
from tests.fakes.teams.tokens import private_key

GMAIL_SEND = "https://www.googleapis.com/auth/gmail.send"
GMAIL_COMPOSE = "https://www.googleapis.com/auth/gmail.compose"


@dataclass
class Sent:
    mailbox: str
    recipients: list[str]
    message: EmailMessage  # as recipients get it, so without Bcc


def refusal(status, message):
    return web.json_response({"error": {"code": status, "message": message}}, status=status)


class FakeMailboxes:
    def __init__(self):
        self.mailboxes = {"mira@example.com", "support@example.com"}
        self.sent = []
        self.drafts = {}  # (mailbox, message) by id
        self.may_write = False  # the wider permission
        self.attempts = 0
        self.refuse = None  # a status, with nothing sent
        self.after_sending = None  # a status, "drop", "hang" or "empty"

    async def _serve(self, app):
        self._server = TestServer(app)
        await self._server.start_server()
        self.url = f"http://127.0.0.1:{self._server.port}"

    async def __aexit__(self, *_):
        await self._server.close()

    def _keep_draft(self, mailbox, raw, status):
        if self.refuse:
            return refusal(self.refuse, "Not now.")
        draft_id = f"{secrets.token_hex(8)}="
        self.drafts[draft_id] = (mailbox, message_from_bytes(raw, policy=policy.SMTP))
        return web.json_response({} if self.after_sending else {"id": draft_id}, status=status)

    def _drop_draft(self, mailbox, request):
        if self.drafts.get(request.match_info["id"], [None])[0] != mailbox:
            return refusal(404, "Not found.")
        del self.drafts[request.match_info["id"]]
        return web.Response(status=204)

    async def _send(self, request, mailbox, raw, success):
        self.attempts += 1
        if self.refuse:
            return refusal(self.refuse, "Not now.")
        message = message_from_bytes(raw, policy=policy.SMTP)
        headers = [message[field] for field in ("To", "Cc", "Bcc") if field in message]
        if not headers or not all(header.addresses for header in headers):
            return refusal(400, "A recipient is not valid.")
        if message["From"].addresses[0].addr_spec != mailbox:
            return refusal(403, "This mailbox may not send as that address.")
        del message["Bcc"]
        recipients = [one.addr_spec for header in headers for one in header.addresses]
        self.sent.append(Sent(mailbox, recipients, message))
        match self.after_sending:
            case int(status):
                return refusal(status, "Something went wrong.")
            case "empty":
                return web.json_response({})
            case "drop":
                request.transport.abort()
            case "hang":
                await asyncio.Event().wait()
        return success


class FakeGraph(FakeMailboxes):
    def __init__(self, entra=None):
        """`entra` is one that runs already, as for Teams."""
        super().__init__()
        self.entra, self._borrowed = entra or FakeEntra(), bool(entra)

    async def __aenter__(self):
        if not self._borrowed:
            await self.entra.start()
        app = web.Application(client_max_size=4 * 2**20)
        app.router.add_post("/v1.0/users/{user}/sendMail", self._send_mail)
        app.router.add_post("/v1.0/users/{user}/messages", self._send_mail)
        app.router.add_delete("/v1.0/users/{user}/messages/{id}", self._send_mail)
        await self._serve(app)
        self.env = self.entra.env | {
            "GRAPH_TENANT_ID": TENANT,
            "GRAPH_CLIENT_ID": APP_ID,
            "GRAPH_CLIENT_SECRET": SECRET,
            "GRAPH_URL": self.url,
        }
        return self

    async def __aexit__(self, *_):
        await super().__aexit__()
        if not self._borrowed:
            await self.entra.close()

    async def _send_mail(self, request):
        if self.entra.scope_of(request) != f"{self.url}/.default":
            return refusal(401, "Access token validation failure.")
        if request.match_info["user"] not in self.mailboxes:
            return refusal(404, "The requested user is invalid.")
        is_draft = not request.path.endswith("/sendMail")
        if is_draft and not self.may_write:
            return refusal(403, "Access is denied.")
        if request.method == "DELETE":
            return self._drop_draft(request.match_info["user"], request)
        if request.content_type != "text/plain":
            return refusal(400, "MIME must be sent as text/plain.")
        raw = base64.b64decode(await request.read(), validate=True)
        if is_draft:
            return self._keep_draft(request.match_info["user"], raw, 201)
        return await self._send(request, request.match_info["user"], raw, web.Response(status=202))


class FakeGmail(FakeMailboxes):
    def __init__(self, folder):
        super().__init__()
        self.delegated = True
        self._key_file = folder / "service-account.json"
        self._tokens = {}

    async def __aenter__(self):
        app = web.Application(client_max_size=35 * 2**20)
        app.router.add_post("/token", self._token)
        app.router.add_post("/upload/gmail/v1/users/me/messages/send", self._upload)
        app.router.add_post("/upload/gmail/v1/users/me/drafts", self._upload)
        app.router.add_delete("/gmail/v1/users/me/drafts/{id}", self._upload)
        await self._serve(app)
        pem = private_key("google").private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        key = {
            "type": "service_account",
            "client_email": "draftgate@project.example",
            "private_key": pem.decode(),
            "token_uri": f"{self.url}/token",
        }
        self._key_file.write_text(json.dumps(key))
        self.env = {"GMAIL_SERVICE_ACCOUNT_FILE": str(self._key_file), "GMAIL_URL": self.url}
        return self

    async def _token(self, request):
        form = await request.post()
        assert form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer"
        claims = jwt.decode(
            form["assertion"],
            private_key("google").public_key(),
            algorithms=["RS256"],
            audience="https://oauth2.googleapis.com/token",
        )
        user = claims.get("sub")
        if user and user not in self.mailboxes:
            return web.json_response({"error": "invalid_grant"}, status=400)
        granted = [GMAIL_SEND, *[GMAIL_COMPOSE] * self.may_write]
        if claims["scope"] not in granted or (user and not self.delegated):
            return web.json_response({"error": "unauthorized_client"}, status=401)
        token = secrets.token_hex()
        self._tokens[f"Bearer {token}"] = user, claims["scope"]
        return web.json_response({"access_token": token, "expires_in": 3599})

    async def _upload(self, request):
        mailbox, scope = self._tokens.get(request.headers.get("Authorization"), (None, None))
        if mailbox is None:
            return refusal(401, "Invalid Credentials")
        is_draft = "/drafts" in request.path
        if is_draft and scope != GMAIL_COMPOSE:
            return refusal(403, "Request had insufficient authentication scopes.")
        if request.method == "DELETE":
            return self._drop_draft(mailbox, request)
        if (request.query.get("uploadType"), request.content_type) != ("media", "message/rfc822"):
            return refusal(400, "Media type is not supported.")
        if is_draft:
            return self._keep_draft(mailbox, await request.read(), 200)
        success = web.json_response({"id": secrets.token_hex(8), "labelIds": ["SENT"]})
        return await self._send(request, mailbox, await request.read(), success)
