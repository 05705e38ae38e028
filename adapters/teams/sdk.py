"""The one module that imports botbuilder, which decides whether a request came from Teams."""

import asyncio
import logging
import math
import time
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import aiohttp
from aiohttp import web
from botbuilder.integration.aiohttp import ConfigurationBotFrameworkAuthentication
from botbuilder.schema import Activity as SdkActivity
from botframework.connector.auth import JwtTokenExtractor
from jwt import PyJWTError
from jwt.algorithms import RSAAlgorithm

from adapters.http import open_session
from adapters.teams.activity import Activity
from adapters.teams.settings import TeamsSettings

log = logging.getLogger(__name__)

ISSUER = "https://api.botframework.com"
REFRESH_SECONDS = 3600
RETRY_SECONDS = 10  # so that tokens with made-up key ids cannot cause a fetch each
TIMEOUT = aiohttp.ClientTimeout(total=5)


class KeysUnavailable(web.HTTPServiceUnavailable):
    """Microsoft's signing keys could not be fetched, so Teams is asked to try again."""


@dataclass(frozen=True)
class _Key:
    public_key: Any
    endorsements: list[str]


class SigningKeys:
    """Stands in for the SDK's cache, which blocks the loop and misses a new key for a day."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._keys: dict[str, _Key] = {}
        self._failed = False
        self._asked_at = -math.inf
        self._lock = asyncio.Lock()

    async def get(self, key_id: str) -> _Key:
        if key_id not in self._keys:
            async with self._lock:
                if key_id not in self._keys and time.monotonic() - self._asked_at >= RETRY_SECONDS:
                    self._asked_at = time.monotonic()
                    await self.refresh()
        if key_id not in self._keys and self._failed:
            raise KeysUnavailable
        return self._keys[key_id]

    async def refresh(self) -> bool:
        """A failure leaves the keys as they were."""
        try:
            self._keys = await self._fetch()
            self._failed = False
        except (aiohttp.ClientError, TimeoutError, KeyError, ValueError, PyJWTError) as error:
            log.warning("Teams' signing keys could not be fetched: %s", type(error).__name__)
            self._failed = True
        return not self._failed

    async def keep_fresh(self) -> None:
        while True:
            async with self._lock:
                await self.refresh()
            await asyncio.sleep(REFRESH_SECONDS)

    async def _fetch(self) -> dict[str, _Key]:
        async with open_session(timeout=TIMEOUT, raise_for_status=True) as session:
            metadata = await (await session.get(self._url)).json()
            listed = await (await session.get(metadata["jwks_uri"])).json()
        return {
            key["kid"]: _Key(RSAAlgorithm.from_jwk(key), key.get("endorsements", []))
            for key in listed["keys"]
        }


class Authenticator:
    def __init__(self, settings: TeamsSettings) -> None:
        url = settings.microsoft_openid_url
        self.keys = JwtTokenExtractor.metadataCache[url] = SigningKeys(url)
        self._sdk = ConfigurationBotFrameworkAuthentication(
            SimpleNamespace(
                APP_TYPE="SingleTenant",
                APP_ID=settings.microsoft_app_id,
                APP_PASSWORD=settings.microsoft_app_password.get_secret_value(),
                APP_TENANTID=settings.microsoft_app_tenant_id,
                TO_BOT_FROM_CHANNEL_TOKEN_ISSUER=ISSUER,
                TO_BOT_FROM_CHANNEL_OPENID_METADATA_URL=url,
                # Tokens for skills and desktop tools are thereby checked against the same keys.
                TO_BOT_FROM_EMULATOR_OPENID_METADATA_URL=url,
            )
        )

    async def accepts(self, activity: Activity, authorization: str) -> bool:
        claimed = SdkActivity(channel_id=activity.channel_id, service_url=activity.service_url)
        try:
            result = await self._sdk.authenticate_request(claimed, authorization)
            return bool(result.claims_identity.get_claim_value("iss") == ISSUER)
        except KeysUnavailable:
            raise
        except Exception as error:  # the SDK refuses with many types, a bare Exception among them
            log.warning("A Teams request was refused for its token: %s", type(error).__name__)
            return False
