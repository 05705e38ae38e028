"""Reads a download without holding more of it than may be used."""

import aiohttp

from adapters.events import File


async def read_within(response: aiohttp.ClientResponse, file: File, room: int) -> File:
    """A file that does not fit comes back empty, with a size that shows why."""
    if (size := response.content_length or 0) > room:
        return file.but(size=size)
    content = bytearray()
    async for chunk in response.content.iter_any():
        content += chunk
        if len(content) > room:
            return file.but(size=len(content))
    return file.but(size=len(content), content=bytes(content))
