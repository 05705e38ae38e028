"""Sending over SMTP, one command at a time, so that the outcome is known wherever it can be."""

import re
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from email.utils import parseaddr
from functools import cache
from typing import Self
from urllib.parse import unquote, urlsplit

from aiosmtplib import (
    SMTP,
    SMTPAuthenticationError,
    SMTPDataError,
    SMTPException,
    SMTPRecipientRefused,
    SMTPResponseException,
    SMTPSenderRefused,
)
from pydantic import SecretStr

from adapters.loopback import is_loopback
from adapters.mail.message import build_message, envelope, message_id, wire_address
from adapters.outgoing import Delivery, Outgoing
from pipeline.errors import UserError
from pipeline.settings import EnvSettings

DEFAULT_PORTS = {"smtp": 587, "smtps": 465}
URL_FORM = (
    "SMTP_URL must look like smtp://user:password@host:587 or smtps://user:password@host:465, "
    "with any / ? # or % in the password percent-encoded."
)
TRANSPORT_ERRORS = (SMTPException, OSError, ValueError)
MICROSOFT_HOSTS = (".office365.com", ".office365.us", ".outlook.com")
MICROSOFT_CODES = re.compile(r"\b5\.7\.(3|30|57|139)\b")


class SmtpSettings(EnvSettings):
    smtp_url: SecretStr | None = None
    mail_from: str = ""


@dataclass(frozen=True)
class SmtpMailer:
    host: str
    port: int
    from_address: str
    implicit_tls: bool = False
    username: str = ""
    password: str = field(default="", repr=False)
    timeout: float = 60
    tls_context: ssl.SSLContext | None = None

    @classmethod
    def from_url(cls, url: str, mail_from: str) -> Self:
        try:
            parts = urlsplit(url.strip())
            port = parts.port or DEFAULT_PORTS[parts.scheme]
        except (ValueError, KeyError):
            raise UserError(URL_FORM) from None
        stray = parts.path.strip("/") or parts.query or parts.fragment
        if stray or not parts.hostname or parts.scheme not in DEFAULT_PORTS:
            raise UserError(URL_FORM)
        try:
            from_address = wire_address(parseaddr(mail_from)[1])
        except UserError:
            raise UserError("Set MAIL_FROM to the address that mail is sent from.") from None
        return cls(
            host=parts.hostname,
            port=port,
            from_address=from_address,
            implicit_tls=parts.scheme == "smtps",
            username=unquote(parts.username or ""),
            password=unquote(parts.password or ""),
        )

    async def send(self, outgoing: Outgoing, files: Mapping[str, bytes]) -> Delivery:
        try:
            message = build_message(outgoing, files, from_address=self.from_address)
            content = message.as_bytes()
            addresses = {address: wire_address(address) for address in envelope(outgoing)}
            if not addresses:
                raise UserError("There is no email address to send to.")
            sender = wire_address(outgoing.sender or self.from_address)
            async with self._session() as client:
                delivery = await _transact(client, sender, addresses, content)
                return delivery.but(message_id=message_id(outgoing, sender))
        except UserError as error:
            return Delivery(status="not_sent", detail=str(error))
        except TRANSPORT_ERRORS as error:
            return Delivery(status="not_sent", detail=self._explain(error))

    async def probe(self) -> str:
        try:
            async with self._session() as client:
                await client.mail(self.from_address)
        except TRANSPORT_ERRORS as error:
            raise UserError(self._explain(error)) from None
        return f"{self.host}:{self.port} takes mail from {self.from_address}"

    @property
    def _is_local_relay(self) -> bool:
        """One on this machine seldom has a certificate for "localhost"."""
        return is_loopback(self.host) and not self.implicit_tls

    @asynccontextmanager
    async def _session(self) -> AsyncIterator[SMTP]:
        client = SMTP(
            hostname=self.host,
            port=self.port,
            use_tls=self.implicit_tls,
            start_tls=False,
            timeout=self.timeout,
            tls_context=self.tls_context or _tls_context(verify=not self._is_local_relay),
        )
        try:
            await client.connect()
            await client.ehlo()
            if not self.implicit_tls:
                await self._secure(client)
            if self.username:
                await client.login(self.username, self.password)
            yield client
            with suppress(*TRANSPORT_ERRORS):  # the outcome is settled, whatever QUIT brings
                await client.quit(timeout=2)
        finally:
            client.close()

    async def _secure(self, client: SMTP) -> None:
        offered = client.supports_extension("starttls")
        if not offered and not self._is_local_relay:
            raise UserError(
                f"{self.host} does not offer TLS on port {self.port}. "
                "Set SMTP_URL to a port that does, usually smtp://…:587 or smtps://…:465."
            )
        if offered:
            await client.starttls()
            await client.ehlo()

    def _explain(self, error: Exception) -> str:
        said = str(error).lower()
        is_microsoft = self.host.endswith(MICROSOFT_HOSTS) or MICROSOFT_CODES.search(said)
        if is_microsoft and "authenticat" in said:
            return (
                f"Microsoft 365 refused the login in SMTP_URL ({_cause(error)}). It has SMTP "
                "passwords off by default. Send through Microsoft Graph instead: set "
                "GRAPH_TENANT_ID, GRAPH_CLIENT_ID and GRAPH_CLIENT_SECRET (docs/own-mailbox.md)."
            )
        match error:
            case SMTPAuthenticationError():
                return f"The mail server refused the login in SMTP_URL ({_reply(error)})."
            case SMTPSenderRefused():
                return (
                    f"The mail server refused the sender ({_reply(error)}). "
                    "Check MAIL_FROM and the login in SMTP_URL."
                )
            case SMTPResponseException():
                return f"The mail server answered {_reply(error)}."
            case _:
                server = f"{self.host}:{self.port}"
                return f"The connection to {server} failed ({_cause(error)}). Check SMTP_URL."


@cache
def _tls_context(*, verify: bool) -> ssl.SSLContext:
    """Reading the system's certificates takes ten times as long as the rest of a mail."""
    context = ssl.create_default_context()
    if not verify:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


async def _transact(
    client: SMTP, sender: str, addresses: dict[str, str], content: bytes
) -> Delivery:
    international = not (content.isascii() and "".join(addresses.values()).isascii())
    if international and not client.supports_extension("smtputf8"):
        raise UserError("The mail server does not take addresses with letters outside ASCII.")
    await client.mail(sender, options=["SMTPUTF8"] if international else [], encoding="utf-8")
    refused = {}
    for address, on_wire in addresses.items():
        try:
            await client.rcpt(on_wire, encoding="utf-8")
        except SMTPRecipientRefused as error:
            refused[address] = _reply(error)
    accepted = tuple(address for address in addresses if address not in refused)
    if not accepted:
        return Delivery(status="not_sent", refused=refused)
    try:
        await client.data(content)
    except TRANSPORT_ERRORS as error:
        if isinstance(error, SMTPDataError) and 400 <= error.code < 600:
            detail = f"The mail server refused the message ({_reply(error)})."
            return Delivery(status="not_sent", refused=refused, detail=detail)
        detail = "The mail server was given the message and did not confirm it."
        return Delivery(status="unknown", refused=refused, detail=detail)
    return Delivery(status="partly_sent" if refused else "sent", accepted=accepted, refused=refused)


def _reply(error: SMTPResponseException) -> str:
    return " ".join(f"{error.code} {error.message}".split())[:200]


def _cause(error: Exception) -> str:
    if isinstance(error, SMTPResponseException):
        return _reply(error)
    return str(error).rstrip(".") or type(error).__name__
