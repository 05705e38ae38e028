"""A real SMTP server on loopback that records mail and fails on request.

It runs in a thread of its own, so it serves synchronous tests and other processes too.
"""

import socket
import ssl
from dataclasses import dataclass
from email import message_from_bytes, policy

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult


@dataclass
class Mail:
    sender: str
    recipients: list[str]  # the envelope, Bcc included
    raw: bytes

    @property
    def message(self):
        return message_from_bytes(self.raw, policy=policy.default)

    @property
    def subject(self):
        return str(self.message["Subject"] or "")

    @property
    def text(self):
        return self._part("plain")

    @property
    def html(self):
        return self._part("html")

    def _part(self, subtype):
        content = self.message.get_body((subtype,)).get_content()
        return content.replace("\r\n", "\n").removesuffix("\n")


class FakeSmtp:
    """`tls` is "starttls" or "implicit"; `login` is a user and password that it insists on."""

    def __init__(self, *, tls=None, login=None, smtputf8=True):
        self.mails = []
        self.refuse = {}  # address: reply, such as "550 No such user"
        self.refuse_data = ""  # a reply, such as "554 Looks like spam"
        self.refuse_login = None  # a reply to a wrong password, in place of the usual one
        self.hang_up = None  # "before_data" or "after_data"
        self.before_reply = lambda: (
            None
        )  # called when a mail is in, and its sender does not know yet
        self.hang_up_on = set()  # addresses, after whose data it hangs up
        self._login, self._scheme = login, "smtps" if tls == "implicit" else "smtp"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        options = {"enable_SMTPUTF8": smtputf8, "server_hostname": "mail.test"}
        if tls:
            self.authority = trustme.CA()
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            self.authority.issue_cert("127.0.0.1").configure_cert(context)
            options["ssl_context" if tls == "implicit" else "tls_context"] = context
        if login:
            options |= {"authenticator": self._authenticate, "auth_require_tls": tls == "starttls"}
        self._controller = Controller(self, "127.0.0.1", self.port, ready_timeout=30, **options)

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    @property
    def url(self):
        login = "{}:{}@".format(*self._login) if self._login else ""
        return f"{self._scheme}://{login}127.0.0.1:{self.port}"

    @property
    def env(self):
        return {"SMTP_URL": self.url, "MAIL_FROM": "drafts@example.com"}

    def _authenticate(self, server, session, envelope, mechanism, given):
        known = (given.login.decode(), given.password.decode()) == self._login
        return AuthResult(
            success=known, handled=False, message=None if known else self.refuse_login
        )

    async def handle_MAIL(self, server, session, envelope, address, options):
        if self._login and not session.authenticated:
            return "530 Authentication required"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.hang_up == "before_data":
            server.transport.abort()
        if address in self.refuse:
            return self.refuse[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.refuse_data:
            return self.refuse_data
        self.mails.append(Mail(envelope.mail_from, envelope.rcpt_tos, envelope.original_content))
        self.before_reply()
        if self.hang_up == "after_data" or self.hang_up_on & set(envelope.rcpt_tos):
            server.transport.abort()
        return "250 Queued"
