"""The zip that an admin uploads to Teams."""

import io
import json
import re
from importlib.metadata import version
from importlib.resources import files
from typing import Any
from zipfile import ZipFile

from adapters.teams.incoming import NOTES_FIELD
from adapters.teams.settings import GUID
from pipeline.errors import UserError

MANIFEST_VERSION = "1.25"  # the first that lets a bot into private and shared channels
ICONS = {"color": "color.png", "outline": "outline.png"}
MAX_ORGANISATION_CHARACTERS = 32
SCOPES = ["personal", "team", "groupChat"]
DESCRIPTION = {
    "short": "Turns your notes into a checked draft, and sends only what you approve",
    "full": (
        "Send rough notes. draftgate asks about what is missing or contradictory, writes the "
        "message and shows which note each sentence came from. Nothing leaves until you click "
        "Approve, and what leaves is exactly what you saw."
    ),
}
COMMANDS = {
    "new": "Start another draft",
    "drafts": "List your open, scheduled and sent drafts",
    "profile": "Your name, signature, tone and time zone",
    "help": "What to write, with an example",
}
MESSAGE_ACTION = {
    "id": "draft",
    "type": "action",
    "context": ["message"],
    "title": "Draft from this message",
    "description": "Write a message about this one, privately",
    "parameters": [
        {
            "name": NOTES_FIELD,
            "title": "Who is it for?",
            "description": "For example: email priya@example.com about this",
            "inputType": "textarea",
        }
    ],
}


def build_package(app_id: str, organisation: str, website: str) -> bytes:
    archive = io.BytesIO()
    with ZipFile(archive, "w") as package:
        package.writestr("manifest.json", json.dumps(manifest(app_id, organisation, website)))
        for icon in ICONS.values():
            package.writestr(icon, files(__package__).joinpath("app", icon).read_bytes())
    return archive.getvalue()


def app_version(release: str) -> str:
    """Teams takes three numbers that do not start with 0, and an update must be higher."""
    major, minor, patch = [*re.findall(r"\d+", release), "0", "0"][:3]
    return f"{int(major) + 1}.{minor}.{patch}"


def manifest(app_id: str, organisation: str, website: str) -> dict[str, Any]:
    if not GUID.fullmatch(app_id):
        raise UserError("Give the bot's app id, a GUID, as --app-id or MICROSOFT_APP_ID.")
    if not re.fullmatch(r"https://\S{3,2000}", website):
        raise UserError("--website must be an address that starts with https://.")
    if not 0 < len(organisation) <= MAX_ORGANISATION_CHARACTERS:
        raise UserError(f"--organisation must be 1 to {MAX_ORGANISATION_CHARACTERS} characters.")
    commands = [{"title": title, "description": words} for title, words in COMMANDS.items()]
    return {
        "manifestVersion": MANIFEST_VERSION,
        "version": app_version(version("draftgate")),
        "id": app_id,
        "name": {"short": "draftgate", "full": "draftgate: checked drafts from notes"},
        "description": DESCRIPTION,
        "developer": {
            "name": organisation,
            "websiteUrl": website,
            "privacyUrl": website,
            "termsOfUseUrl": website,
        },
        "icons": ICONS,
        "accentColor": "#145D5F",
        "supportsChannelFeatures": "tier1",
        "bots": [
            {
                "botId": app_id,
                "scopes": SCOPES,
                "supportsFiles": True,
                "commandLists": [{"scopes": SCOPES, "commands": commands}],
            }
        ],
        "composeExtensions": [{"botId": app_id, "commands": [MESSAGE_ACTION]}],
    }
