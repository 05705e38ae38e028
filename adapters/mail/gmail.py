"""Mail from the author's own Google Workspace mailbox, by domain-wide delegation."""

import asyncio
import json
from functools import partial
from pathlib import Path

from adapters.mail.own_mailbox import OwnMailbox, Upload
from pipeline.errors import UserError
from pipeline.settings import EnvSettings

SCOPE = "https://www.googleapis.com/auth/gmail.send"
DRAFTS_SCOPE = "https://www.googleapis.com/auth/gmail.compose"
SIGN_IN_SECONDS = 10
ADVICE = {403: "An admin can check that the Gmail API is on.", 429: "Try again later."}
SIGN_IN_ADVICE = {
    "unauthorized_client": "An admin must delegate {scope} to the service account.",
    "invalid_grant": "The address is not a Workspace user, or the key has been withdrawn.",
}


class GmailSettings(EnvSettings):
    gmail_service_account_file: Path | None = None
    gmail_url: str = "https://gmail.googleapis.com"

    @property
    def configured(self) -> bool:
        return self.gmail_service_account_file is not None


class GmailMailer(OwnMailbox):
    service = "Gmail"
    advice = draft_advice = ADVICE

    def __init__(self, settings: GmailSettings) -> None:
        from google.oauth2.service_account import Credentials  # slow to import

        # The upload address takes 35 MB, which is more than the limit on attachments comes to.
        path = "upload/gmail/v1/users/me/messages/send?uploadType=media"
        self._host = settings.gmail_url.rstrip("/")
        self._url = f"{self._host}/{path}"
        key = Path(settings.gmail_service_account_file or "").expanduser()
        try:
            self._account = Credentials.from_service_account_info(  # type: ignore[no-untyped-call]
                json.loads(key.read_bytes()), scopes=[SCOPE]
            )
        except OSError as error:
            raise UserError(f"GMAIL_SERVICE_ACCOUNT_FILE: {key}: {error.strerror}.") from None
        except (ValueError, AttributeError):
            raise UserError(
                f"GMAIL_SERVICE_ACCOUNT_FILE: {key} is not a service account's JSON key."
            ) from None

    async def probe(self) -> str:
        await asyncio.to_thread(self._sign_in, None)
        await self._reach(self._url, "GMAIL_URL")
        return "Google accepts the key; only a send shows whether delegation is granted"

    async def _upload(self, mailbox: str, message: bytes, *, draft: bool = False) -> Upload:
        token = await asyncio.to_thread(self._sign_in, mailbox, DRAFTS_SCOPE if draft else SCOPE)
        url = f"{self._host}/upload/gmail/v1/users/me/drafts?uploadType=media"
        return Upload(url if draft else self._url, token, "message/rfc822", message, 200)

    def _draft_url(self, mailbox: str, draft_id: str) -> str:
        return f"{self._host}/gmail/v1/users/me/drafts/{draft_id}"

    def _sign_in(self, mailbox: str | None, scope: str = SCOPE) -> str:
        from google.auth.exceptions import RefreshError, TransportError
        from google.auth.transport.requests import Request

        credentials = self._account.with_subject(mailbox).with_scopes([scope])
        try:
            credentials.refresh(partial(Request(), timeout=SIGN_IN_SECONDS))
        except TransportError:
            raise UserError("Google's sign-in could not be reached.") from None
        except RefreshError as error:
            advice = SIGN_IN_ADVICE.get(str(error.args[0]).partition(":")[0], "")
            advice = advice.format(scope=scope)
            who = mailbox or "GMAIL_SERVICE_ACCOUNT_FILE"
            raise UserError(f"Google refused the sign-in for {who}. {advice}".strip()) from None
        return str(credentials.token)
