"""Calls to the Bot Connector. The SDK's client blocks on sign-in and retries out of sight."""

import asyncio
import json
import re
from typing import Any, TypeVar
from urllib.parse import quote

import aiohttp
from pydantic import ValidationError
from yarl import URL

from adapters.entra import AppToken, SignInError
from adapters.http import NOT_REACHED, open_session
from adapters.ports import ChannelError
from adapters.teams.activity import Account, Channels, Named, Roster, Wire
from adapters.teams.routes import Route

ATTEMPTS = 6
LONGEST_WAIT_SECONDS = 60
TIMEOUT = aiohttp.ClientTimeout(total=20, sock_connect=5)
PAGE_SIZE = 500
MAX_PAGES = 20
NOT_TAKEN = (412, 429)  # Teams did nothing, and asks for the call again
REASONS = {
    401: "Teams did not accept the app's sign-in.",
    403: "The app is blocked or not installed there.",
    404: "Teams does not know that chat or person.",
    413: "The message is too large for Teams.",
    429: "Teams is limiting how fast the app may post.",
}

Json = dict[str, Any]
Answer = TypeVar("Answer", bound=Wire)


class ConnectorError(ChannelError):
    def __init__(self, reason: str, *, passing: bool, unclear: bool = False, status: int = 0):
        super().__init__(reason, passing=passing)
        self.unclear = unclear  # the call may have taken effect
        self.status = status


def to_json(body: Json) -> str:
    return json.dumps(body, ensure_ascii=False, separators=(",", ":"))


class Connector:
    def __init__(self, token: AppToken | None) -> None:
        self._token = token
        self._session: aiohttp.ClientSession | None = None

    @property
    def session(self) -> aiohttp.ClientSession:
        if self._session is None:
            self._session = open_session(timeout=TIMEOUT, cookie_jar=aiohttp.DummyCookieJar())
        return self._session

    async def close(self) -> None:
        if self._session is not None:
            await self._session.close()
            self._session = None

    async def post(self, route: Route, message: Json) -> str:
        url = _url(route, "conversations", route.conversation, "activities")
        return (await self._call(Named, "POST", url, _addressed(route, message))).id

    async def update(self, route: Route, activity: str, message: Json) -> None:
        url = _url(route, "conversations", route.conversation, "activities", activity)
        await self._call(Named, "PUT", url, {**_addressed(route, message), "id": activity})

    async def delete(self, route: Route, activity: str) -> None:
        url = _url(route, "conversations", route.conversation, "activities", activity)
        await self._call(Named, "DELETE", url)

    async def open_direct(self, route: Route) -> Route:
        """The personal chat with the route's person. Teams returns the same one each time."""
        parameters = {
            "isGroup": False,
            "bot": {"id": route.bot},
            "members": [{"id": route.account}],
            "tenantId": route.tenant,
            "channelData": {"tenant": {"id": route.tenant}},
        }
        chat = await self._call(Named, "POST", _url(route, "conversations"), parameters)
        if not chat.id:
            raise ConnectorError("Teams opened no personal chat.", passing=False)
        return route.but(conversation=chat.id, kind="personal", team="", name="")

    async def member(self, route: Route, account: str) -> Account:
        url = _url(route, "conversations", route.room, "members", account)
        found = await self._call(Account, "GET", url)
        if found.id != account:
            raise ConnectorError(REASONS[404], passing=False, status=404)
        return found

    async def members(self, route: Route) -> list[Account]:
        url = _url(route, "conversations", route.room, "pagedmembers") % {"pageSize": PAGE_SIZE}
        members: list[Account] = []
        for _ in range(MAX_PAGES):
            page = await self._call(Roster, "GET", url)
            members += page.members
            if not page.continuation_token:
                break
            url %= {"continuationToken": page.continuation_token}
        return members

    async def channels(self, route: Route) -> tuple[Named, ...]:
        url = _url(route, "teams", route.team, "conversations")
        return (await self._call(Channels, "GET", url)).conversations

    async def _call(
        self, answer: type[Answer], method: str, url: URL, body: Json | None = None
    ) -> Answer:
        for attempt in range(1, ATTEMPTS + 1):
            response, content = await self._request(method, url, body)
            if response.status == 401 and self._token and attempt == 1:
                self._token.discard()
                continue
            wait = _wait(response.headers.get("Retry-After", ""), attempt)
            if response.status not in NOT_TAKEN or attempt == ATTEMPTS or wait is None:
                break
            await asyncio.sleep(wait)
        if response.status >= 300:
            raise _refusal(response.status)
        try:
            return answer.model_validate_json(content or b"{}")
        except ValidationError:
            return answer()

    async def _request(
        self, method: str, url: URL, body: Json | None
    ) -> tuple[aiohttp.ClientResponse, bytes]:
        headers = {"Content-Type": "application/json; charset=utf-8"} if body else {}
        data = to_json(body).encode(errors="replace") if body else None
        try:
            if self._token:
                headers["Authorization"] = f"Bearer {await self._token.get()}"
            async with self.session.request(
                method, url, data=data, headers=headers, allow_redirects=False
            ) as response:
                return response, await response.read()
        except SignInError as error:
            raise ConnectorError(str(error), passing=error.passing) from error
        except NOT_REACHED as error:
            raise ConnectorError("Teams could not be reached.", passing=True) from error
        except (aiohttp.ClientError, TimeoutError) as error:
            raise ConnectorError("Teams did not answer.", passing=True, unclear=True) from error


def _url(route: Route, *segments: str) -> URL:
    path = "/".join(quote(segment, safe="") for segment in segments)
    return URL(f"{route.service.rstrip('/')}/v3/{path}", encoded=True)


def _addressed(route: Route, message: Json) -> Json:
    return {**message, "from": {"id": route.bot}, "conversation": {"id": route.conversation}}


def _wait(retry_after: str, attempt: int) -> float | None:
    """None where Teams asks for longer than a caller should be held."""
    given = re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after)
    seconds = float(retry_after) if given else 0.25 * 2.0**attempt
    return seconds if seconds <= LONGEST_WAIT_SECONDS else None


def _refusal(status: int) -> ConnectorError:
    failed = status >= 500 or status == 408
    return ConnectorError(
        REASONS.get(status, f"Teams answered with error {status}."),
        passing=(failed and status != 501) or status in NOT_TAKEN,
        unclear=failed,
        status=status,
    )
