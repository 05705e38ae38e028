"""What Graph and Gmail share: one POST of the whole message, from the author's own mailbox."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO

import aiohttp
from pydantic import BaseModel, ValidationError
from yarl import URL

from adapters.http import NOT_REACHED, open_session
from adapters.mail.message import build_message, envelope, message_id, wire_address
from adapters.outgoing import Delivery, Outgoing
from pipeline.errors import UserError

TIMEOUT = aiohttp.ClientTimeout(total=60, sock_connect=10)
PROXY_FAILURES = (407, 502, 504)


@dataclass(frozen=True)
class Upload:
    url: str
    token: str
    media_type: str
    body: bytes


class _Error(BaseModel):
    message: str = ""


class Answer(BaseModel):
    id: str = ""
    error: _Error = _Error()


class OwnMailbox(ABC):
    service: str
    advice: Mapping[int, str]  # by the status of a refusal

    @abstractmethod
    async def _upload(self, mailbox: str, message: bytes) -> Upload:
        """Raises UserError where the message is too large or sign-in fails."""

    @abstractmethod
    def _confirms(self, status: int, answer: Answer) -> bool: ...

    async def send(self, outgoing: Outgoing, files: Mapping[str, bytes]) -> Delivery:
        addresses = envelope(outgoing)
        mailbox = outgoing.sender or outgoing.author.address
        if not addresses:
            return Delivery(status="not_sent", detail="There is nobody to send it to.")
        if not mailbox:
            detail = "The directory has no email address for you, so I have no mailbox to use."
            return Delivery(status="not_sent", detail=detail)
        try:
            message = await asyncio.to_thread(_message, outgoing, files, mailbox, addresses)
            upload = await self._upload(wire_address(mailbox), message)
        except UserError as error:
            return Delivery(status="not_sent", detail=str(error))
        delivery = await self._post(upload)
        if delivery.status != "sent":
            return delivery
        own_id = message_id(outgoing, wire_address(mailbox))
        return delivery.but(accepted=tuple(addresses), message_id=own_id)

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

    async def _post(self, upload: Upload) -> Delivery:
        headers = {"Authorization": f"Bearer {upload.token}", "Content-Type": upload.media_type}
        body = BytesIO(upload.body)  # written in pieces, so that the loop stays free
        try:
            async with (
                open_session(timeout=TIMEOUT, headers=headers) as session,
                session.post(upload.url, data=body, allow_redirects=False) as response,
            ):
                return self._outcome(response.status, await response.read())
        except NOT_REACHED:
            return Delivery(status="not_sent", detail=f"{self.service} could not be reached.")
        except (aiohttp.ClientError, TimeoutError):
            return Delivery(status="unknown", detail=f"{self.service} did not answer.")

    def _outcome(self, status: int, content: bytes) -> Delivery:
        try:
            answer = Answer.model_validate_json(content)
        except ValidationError:
            answer = Answer()
        if self._confirms(status, answer):
            return Delivery(status="sent")
        if not 400 <= status < 500 or status == 408:
            detail = f"{self.service} answered {status} without confirming the message."
            return Delivery(status="unknown", detail=detail)
        said = f"{self.service} refused it: {answer.error.message[:200].rstrip('.') or status}."
        return Delivery(status="not_sent", detail=f"{said} {self.advice.get(status, '')}".strip())


def _message(
    outgoing: Outgoing, files: Mapping[str, bytes], mailbox: str, addresses: list[str]
) -> bytes:
    """Neither API takes an envelope: the headers name exactly those who are to be reached."""
    wanted = {address.casefold() for address in addresses}
    left = [one for one in outgoing.recipients if one.address.casefold() in wanted]
    message = build_message(outgoing.but(recipients=tuple(left)), files, from_address=mailbox)
    shown = {one.address.casefold() for one in left if one.field != "bcc"}
    if hidden := [wire_address(one) for one in addresses if one.casefold() not in shown]:
        message.set_raw("Bcc", ",\n ".join(hidden))
    if not any(one.field == "to" for one in left):
        del message["To"]  # an empty group, which would be read as a recipient
    return message.as_bytes()
