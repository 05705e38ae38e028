"""Mail from the author's own Microsoft 365 mailbox, through Graph."""

from base64 import b64encode
from typing import Self
from urllib.parse import quote

from pydantic import SecretStr, model_validator

from adapters.entra import LOGIN_URL, AppToken, SignInError
from adapters.mail.own_mailbox import OwnMailbox, Upload
from pipeline.errors import UserError
from pipeline.settings import EnvSettings

CREDENTIALS = ("graph_tenant_id", "graph_client_id", "graph_client_secret")
MAX_REQUEST_BYTES = 4_000_000  # more takes an upload session, and the right to read mail
ADVICE = {
    403: "An admin must allow the app to send from this mailbox, which takes up to two hours.",
    404: "Your directory address is not a Microsoft 365 mailbox.",
    429: "Try again in a minute.",
}
DRAFT_ADVICE = ADVICE | {
    403: "An admin must grant Mail.ReadWrite for this mailbox, which takes up to two hours."
}


class GraphSettings(EnvSettings):
    graph_tenant_id: str = ""
    graph_client_id: str = ""
    graph_client_secret: SecretStr = SecretStr("")
    graph_url: str = "https://graph.microsoft.com"
    microsoft_login_url: str = LOGIN_URL

    @model_validator(mode="after")
    def _whole_or_absent(self) -> Self:
        missing = [name.upper() for name in CREDENTIALS if not getattr(self, name)]
        if 0 < len(missing) < len(CREDENTIALS):
            raise ValueError(f"Sending through Microsoft 365 also needs {' and '.join(missing)}.")
        return self

    @property
    def configured(self) -> bool:
        return bool(self.graph_client_id)


class GraphMailer(OwnMailbox):
    service = "Microsoft 365"
    advice = ADVICE
    draft_advice = DRAFT_ADVICE

    def __init__(self, settings: GraphSettings) -> None:
        self._url = settings.graph_url.rstrip("/")
        self._token = AppToken(
            settings.microsoft_login_url,
            settings.graph_tenant_id,
            settings.graph_client_id,
            settings.graph_client_secret.get_secret_value(),
            f"{self._url}/.default",
        )

    async def probe(self) -> str:
        await self._sign_in()
        await self._reach(self._url, "GRAPH_URL")
        return "signed in to Microsoft Graph; only a send shows whether a mailbox is allowed"

    async def _upload(self, mailbox: str, message: bytes, *, draft: bool = False) -> Upload:
        body = b64encode(message)
        if len(body) > MAX_REQUEST_BYTES:
            raise UserError(
                "Microsoft 365 takes about 2 MB of attachments this way. Send a link instead."
            )
        path, status = ("messages", 201) if draft else ("sendMail", 202)
        url = f"{self._user_url(mailbox)}/{path}"
        return Upload(url, await self._sign_in(), "text/plain", body, status)

    def _user_url(self, mailbox: str) -> str:
        return f"{self._url}/v1.0/users/{quote(mailbox, safe='@')}"

    def _draft_url(self, mailbox: str, draft_id: str) -> str:
        return f"{self._user_url(mailbox)}/messages/{draft_id}"

    def _refused(self, status: int) -> None:
        if status in (401, 403):
            self._token.discard()  # a grant made since shows only in a new token

    async def _sign_in(self) -> str:
        try:
            return await self._token.get()
        except SignInError as error:
            advice = " Check GRAPH_TENANT_ID, GRAPH_CLIENT_ID and GRAPH_CLIENT_SECRET."
            raise UserError(f"{error}{'' if error.passing else advice}") from None
