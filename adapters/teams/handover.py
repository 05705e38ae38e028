"""A file for one person. Teams asks them first, and then names a place in their OneDrive."""

from contextlib import suppress

import aiohttp
from pydantic import AliasPath, Field
from yarl import URL

from adapters.events import File
from adapters.loopback import is_loopback
from adapters.outgoing import Handed
from adapters.ports import ChannelError, Handover
from adapters.teams.activity import Wire
from adapters.teams.connector import Connector, ConnectorError, Json
from adapters.teams.directory import Directory
from adapters.teams.files import is_file_host
from adapters.teams.render import ACTION_KEY
from adapters.teams.routes import Route

CONSENT_TYPE = "application/vnd.microsoft.teams.card.file.consent"
INFO_TYPE = "application/vnd.microsoft.teams.card.file.info"


class Consent(Wire):
    action: str = ""
    context: dict[str, str] = Field(default_factory=dict)
    name: str = Field("", validation_alias=AliasPath("uploadInfo", "name"))
    upload_url: str = Field("", validation_alias=AliasPath("uploadInfo", "uploadUrl"))
    content_url: str = Field("", validation_alias=AliasPath("uploadInfo", "contentUrl"))
    unique_id: str = Field("", validation_alias=AliasPath("uploadInfo", "uniqueId"))


async def hand_over(connector: Connector, directory: Directory, handover: Handover) -> Handed:
    route, file = Route.of(handover.place), handover.file
    if (route.kind, route.person) != ("personal", handover.person.id):
        route = await directory.direct(handover.person.id)
    consent = Consent.model_validate(handover.raw.get("consent") or {})
    if not consent.upload_url:
        request = {
            "description": "Your draft, unsent",
            "sizeInBytes": file.size,
            "acceptContext": {ACTION_KEY: handover.action.pack()},
            "declineContext": {},
        }
        await connector.post(route, _message(CONSENT_TYPE, request, name=file.name))
        return Handed(where=f"Choose Allow in our personal chat to get {file.name}.")
    await _upload(connector.session, route, consent.upload_url, file)
    name, info = consent.name or file.name, {"uniqueId": consent.unique_id, "fileType": "eml"}
    with suppress(ConnectorError):  # it only points at the file
        await connector.post(
            route, _message(INFO_TYPE, info, name=name, contentUrl=consent.content_url)
        )
    return Handed(where=f"{name} is in your OneDrive.", repeated=True)


async def _upload(session: aiohttp.ClientSession, route: Route, link: str, file: File) -> None:
    headers = {"Content-Range": f"bytes 0-{file.size - 1}/{file.size}"}
    with suppress(aiohttp.ClientError, TimeoutError, ValueError):
        url = URL(link, encoded=link.isascii() and " " not in link)
        if not is_file_host(url, local=is_loopback(URL(route.service).host or "")):
            raise ChannelError("Teams named a place outside OneDrive", passing=False)
        async with session.put(
            url, data=file.content, headers=headers, allow_redirects=False
        ) as response:
            if response.status in (200, 201):
                return
    raise ChannelError("OneDrive did not confirm the upload", passing=False)


def _message(content_type: str, content: Json, **more: str) -> Json:
    attachment = {"contentType": content_type, "content": content, **more}
    return {"type": "message", "attachments": [attachment]}
