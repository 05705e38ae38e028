"""A company's HTTP proxy on loopback. It passes requests on to loopback only."""

import asyncio
from base64 import b64encode
from contextlib import suppress
from urllib.parse import urlsplit

LOGIN = b"staff:s3cret"


class FakeProxy:
    async def __aenter__(self):
        self.ports = []  # of each connection that it passed on
        self.refusing = False
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.url = f"http://{LOGIN.decode()}@127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()

    async def _serve(self, reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        method, target, _ = head.decode().split(" ", 2)
        address = urlsplit(f"//{target}" if method == "CONNECT" else target)
        if self.refusing or b64encode(LOGIN) not in head or address.hostname != "127.0.0.1":
            writer.write(b"HTTP/1.1 407 Sign in\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
            writer.close()
            return
        self.ports.append(address.port)
        answers, onward = await asyncio.open_connection("127.0.0.1", address.port)
        if method == "CONNECT":
            writer.write(b"HTTP/1.1 200 Connected\r\n\r\n")
        else:
            onward.write(head)
        await asyncio.gather(_pipe(reader, onward), _pipe(answers, writer))


async def _pipe(reader, writer):
    with suppress(ConnectionError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()
