"""The Web API clients, and one error for every way in which a call can fail."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cached_property
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse
from yarl import URL

from adapters.http import goes_direct
from adapters.loopback import is_loopback
from adapters.ports import ChannelError
from adapters.slack.settings import SlackSettings

Json = dict[str, Any]

CALL_SECONDS = 15
LOOKUP_SECONDS = 2.0
RATE_LIMIT_RETRIES = 3
# Slack documents that part of an operation may have succeeded before these errors.
UNCLEAR = {"internal_error", "fatal_error", "request_timeout", "service_unavailable", "no_answer"}
PASSING = UNCLEAR | {"ratelimited", "rate_limited", "unreachable"}
REASONS = {
    "unreachable": "Slack could not be reached",
    "no_answer": "Slack gave no clear answer",
    "ratelimited": "Slack is limiting how fast this app may post",
    "not_in_channel": "the app is not in that channel; invite it there first",
    "channel_not_found": "the app cannot see that channel; invite it there first",
    "is_archived": "that channel is archived",
    "missing_scope": "the app lacks a permission; reinstall it from manifest.yml",
}

# At debug level the SDK logs whole payloads, and those hold people's words.
sdk_log = logging.getLogger("adapters.slack.sdk")
sdk_log.setLevel(logging.ERROR)


class SlackError(ChannelError):
    def __init__(self, code: str) -> None:
        super().__init__(REASONS.get(code, f"Slack answered {code}"), passing=code in PASSING)
        self.code = code

    @property
    def unclear(self) -> bool:
        """The call may have taken effect."""
        return self.code in UNCLEAR


class Api:
    def __init__(self, settings: SlackSettings) -> None:
        self.url = URL(settings.slack_api_url)
        self.token = settings.slack_bot_token.get_secret_value()

    @cached_property
    def session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=CALL_SECONDS))

    @cached_property
    def client(self) -> AsyncWebClient:
        return self.new_client(self.session)

    def new_client(self, session: aiohttp.ClientSession | None = None) -> AsyncWebClient:
        """Without a session, each call opens a connection of its own."""
        client = AsyncWebClient(
            self.token,
            base_url=str(self.url),
            timeout=CALL_SECONDS,
            session=session,
            logger=sdk_log,
            # The default handler repeats a call after a dropped connection, and so posts twice.
            retry_handlers=[AsyncRateLimitErrorRetryHandler(RATE_LIMIT_RETRIES)],
        )
        if is_loopback(self.url.host or "") or goes_direct(self.url):
            client.proxy = None  # the SDK reads HTTPS_PROXY but not NO_PROXY
        return client

    async def close(self) -> None:
        if "session" in vars(self):
            await self.session.close()


async def checked(call: Awaitable[AsyncSlackResponse]) -> AsyncSlackResponse:
    """Raises SlackError unless Slack says ok."""
    try:
        return await call
    except SlackApiError as error:
        raise SlackError(_code(error)) from None
    except aiohttp.ClientConnectorError:
        raise SlackError("unreachable") from None
    except (aiohttp.ClientError, OSError, AttributeError):  # the last: a reply that is not JSON
        raise SlackError("no_answer") from None


async def answer(call: Awaitable[AsyncSlackResponse]) -> Json:
    reply = (await checked(call)).data
    return reply if isinstance(reply, dict) else {}


async def listing(
    method: Callable[..., Awaitable[AsyncSlackResponse]], field: str, **arguments: Any
) -> AsyncIterator[Any]:
    """Every entry of a paginated list."""
    cursor = None
    while True:
        page = await answer(method(cursor=cursor, **arguments))
        for entry in page.get(field) or ():
            yield entry
        if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
            return


def _code(error: SlackApiError) -> str:
    response = error.response
    if not isinstance(response, AsyncSlackResponse) or response.status_code >= 500:
        return "no_answer"
    if response.status_code == 429:
        return "ratelimited"
    named = response.data.get("error") if isinstance(response.data, dict) else None
    return str(named or ("no_answer" if response.status_code < 400 else response.status_code))
