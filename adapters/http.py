"""HTTP sessions that go through the company's proxy, as the vendors' sign-in libraries do."""

from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

# After any of these the request cannot have reached the service.
NOT_REACHED = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientHttpProxyError,
    aiohttp.InvalidURL,
)


def open_session(**options: Any) -> aiohttp.ClientSession:
    # `trust_env` would also send logins from ~/.netrc, and fail every call that has its own.
    return aiohttp.ClientSession(middlewares=(_through_proxy,), **options)


def goes_direct(url: URL) -> bool:
    """Whether NO_PROXY names its host."""
    return bool(proxy_bypass(url.host_port_subcomponent or ""))


async def _through_proxy(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    proxy = getproxies().get(request.url.scheme)
    if proxy and not goes_direct(request.url):
        try:
            address = URL(proxy if "://" in proxy else f"http://{proxy}")
        except ValueError:
            raise aiohttp.InvalidURL("HTTPS_PROXY") from None
        request.update_proxy(address, None, None)
    return await send(request)
