"""What Graph and Gmail share: one POST of the whole message, from the author's own mailbox."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from urllib.parse import quote

import aiohttp
from pydantic import BaseModel, ValidationError
from yarl import URL

from adapters.http import NOT_REACHED, open_session
from adapters.mail.message import envelope, message_id, wire_address, without_envelope
from adapters.outgoing import Delivery, Outgoing
from pipeline.errors import UserError

TIMEOUT = aiohttp.ClientTimeout(total=60, sock_connect=10)
PROXY_FAILURES = (407, 502, 504)
TEST_SUBJECT = "draftgate doctor"


@dataclass(frozen=True)
class Upload:
    url: str
    token: str
    media_type: str
    body: bytes
    confirmed_by: int  # a status; every one but 202 comes with an id


class _Error(BaseModel):
    message: str = ""


class Answer(BaseModel):
    id: str = ""
    error: _Error = _Error()


class OwnMailbox(ABC):
    service: str
    advice: Mapping[int, str]  # by the status of a refusal
    draft_advice: Mapping[int, str]

    @abstractmethod
    async def _upload(self, mailbox: str, message: bytes, *, draft: bool = False) -> Upload:
        """Raises UserError where the message is too large or sign-in fails."""

    @abstractmethod
    def _draft_url(self, mailbox: str, draft_id: str) -> str: ...

    def _refused(self, status: int) -> None:
        return None

    async def send(self, outgoing: Outgoing, files: Mapping[str, bytes]) -> Delivery:
        addresses = envelope(outgoing)
        mailbox = outgoing.sender or outgoing.author.address
        if not addresses:
            return Delivery(status="not_sent", detail="There is nobody to send it to.")
        if not mailbox:
            detail = "The directory has no email address for you, so I have no mailbox to use."
            return Delivery(status="not_sent", detail=detail)
        try:
            message = await asyncio.to_thread(_as_bytes, outgoing, files, mailbox)
            upload = await self._upload(wire_address(mailbox), message)
        except UserError as error:
            return Delivery(status="not_sent", detail=str(error))
        delivery, _ = await self._post(upload, self.advice)
        if delivery.status != "sent":
            return delivery
        own_id = message_id(outgoing, wire_address(mailbox))
        return delivery.but(accepted=tuple(addresses), message_id=own_id)

    async def save_draft(self, outgoing: Outgoing, files: Mapping[str, bytes]) -> Delivery:
        """Into the author's own Drafts, whoever the sender is. "sent" means that it was stored."""
        mailbox = outgoing.author.address
        try:
            message = await asyncio.to_thread(_as_bytes, outgoing, files, mailbox)
            upload = await self._upload(wire_address(mailbox), message, draft=True)
        except UserError as error:
            return Delivery(status="not_sent", detail=str(error))
        return (await self._post(upload, self.draft_advice))[0]

    async def probe_drafts(self, mailbox: str) -> str:
        """For `doctor`: only a write shows that writing is allowed."""
        mailbox = wire_address(mailbox)
        message = f"From: {mailbox}\r\nSubject: {TEST_SUBJECT}\r\n\r\n".encode()
        upload = await self._upload(mailbox, message, draft=True)
        outcome, draft_id = await self._post(upload, self.draft_advice)
        if outcome.status != "sent":
            raise UserError(outcome.detail)
        url = self._draft_url(mailbox, quote(draft_id, safe=""))
        with suppress(aiohttp.ClientError, TimeoutError):
            async with (
                open_session(timeout=TIMEOUT, headers=_signed(upload)) as session,
                session.delete(url, allow_redirects=False) as response,
            ):
                if response.status in (200, 204):
                    return f"saved a test draft for {mailbox}, and deleted it"
        return f"saved a test draft for {mailbox}; delete “{TEST_SUBJECT}” by hand"

    async def _reach(self, url: str, setting: str) -> None:
        """For `doctor`. Signing in shows nothing of this address, which is on another host."""
        with suppress(aiohttp.ClientError, TimeoutError):
            async with (
                open_session(timeout=TIMEOUT) as session,
                session.get(url, allow_redirects=False) as response,
            ):
                if response.status not in PROXY_FAILURES:
                    return
        raise UserError(
            f"Signed in, but {self.service} could not be reached at {URL(url).host}. "
            f"Check the firewall, HTTPS_PROXY and {setting}."
        )

    async def _post(self, upload: Upload, advice: Mapping[int, str]) -> tuple[Delivery, str]:
        """Also returns the id that the service gave the message, if any."""
        headers = _signed(upload) | {"Content-Type": upload.media_type}
        body = BytesIO(upload.body)  # written in pieces, so that the loop stays free
        try:
            async with (
                open_session(timeout=TIMEOUT, headers=headers) as session,
                session.post(upload.url, data=body, allow_redirects=False) as response,
            ):
                status, answer = response.status, _answer(await response.read())
        except NOT_REACHED:
            return Delivery(status="not_sent", detail=f"{self.service} could not be reached."), ""
        except (aiohttp.ClientError, TimeoutError):
            return Delivery(status="unknown", detail=f"{self.service} did not answer."), ""
        return self._outcome(upload, status, answer, advice.get(status, "")), answer.id

    def _outcome(self, upload: Upload, status: int, answer: Answer, advice: str) -> Delivery:
        if status == upload.confirmed_by and (answer.id or status == 202):
            return Delivery(status="sent")
        if not 400 <= status < 500 or status == 408:
            detail = f"{self.service} answered {status} without confirming the message."
            return Delivery(status="unknown", detail=detail)
        self._refused(status)
        said = f"{self.service} refused it: {answer.error.message[:200].rstrip('.') or status}."
        return Delivery(status="not_sent", detail=f"{said} {advice}".strip())


def _signed(upload: Upload) -> dict[str, str]:
    return {"Authorization": f"Bearer {upload.token}"}


def _answer(content: bytes) -> Answer:
    try:
        return Answer.model_validate_json(content)
    except ValidationError:
        return Answer()


def _as_bytes(outgoing: Outgoing, files: Mapping[str, bytes], mailbox: str) -> bytes:
    return without_envelope(outgoing, files, mailbox).as_bytes()
