"""The web chat over plain HTTP, as its own page uses it."""

import asyncio
import html
import re
from uuid import uuid4

from aiohttp import ClientSession, FormData


class WebThread:
    def __init__(self, http: ClientSession, url, thread=""):
        self.http, self.origin = http, url
        self.url = f"{url}/t/{thread or uuid4().hex}"
        self.page = ""

    async def say(self, text, files=None, **fields):
        form = FormData({"text": text, **fields}, default_to_multipart=True)
        for name, content in (files or {}).items():
            form.add_field("files", content, filename=name)
        return await self._post("messages", form)

    async def click(self, label):
        return await self._post("clicks", {"action": self.action(label)})

    def action(self, label):
        found = re.findall(rf'data-action="([^"]*)"[^>]*>{re.escape(label)}', self.page)
        return html.unescape(found[-1])

    async def wait_for(self, markup, seconds=30):
        """Follows the thread until its HTML holds this, and returns the HTML."""
        return await self.wait_until(lambda: markup in self.page, seconds)

    async def wait_until(self, is_there, seconds):
        seen = ""
        async with asyncio.timeout(seconds):
            while True:
                async with self.http.get(f"{self.url}/live", params={"seen": seen}) as response:
                    response.raise_for_status()
                    self.page = await response.text() or self.page
                if is_there():
                    return self.page
                seen = re.search(r'data-stamp="(\w+)"', self.page)[1]

    async def _post(self, path, data):
        headers = {"Origin": self.origin}
        async with self.http.post(f"{self.url}/{path}", data=data, headers=headers) as response:
            return response.status, await response.text()
