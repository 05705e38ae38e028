"""What `doctor` says about Slack."""

from adapters.slack.api import Api, SlackError, checked
from adapters.slack.settings import SlackSettings
from pipeline.errors import UserError

SCOPES = frozenset(
    {
        "app_mentions:read",
        "channels:history",
        "channels:read",
        "chat:write",
        "commands",
        "files:read",
        "groups:history",
        "groups:read",
        "im:history",
        "im:write",
        "users:read",
        "users:read.email",
    }
)
# All else works without these.
OPTIONAL = {"hear group DMs": {"mpim:history", "mpim:read"}, "hand over files": {"files:write"}}
REINSTALL = "Update the app from manifest.yml and reinstall it."


async def probe(api: Api, settings: SlackSettings) -> str:
    setting = "SLACK_BOT_TOKEN"
    try:
        reply = await checked(api.client.auth_test())
        if app_token := settings.slack_app_token.get_secret_value():
            setting = "SLACK_APP_TOKEN, which needs the scope connections:write"
            await checked(api.client.apps_connections_open(app_token=app_token))
    except SlackError as error:
        fix = "SLACK_API_URL and the network" if error.passing else setting
        raise UserError(f"{error}. Check {fix}.") from None
    granted = {name.lower(): value for name, value in reply.headers.items()}.get("x-oauth-scopes")
    held = set(granted.replace(" ", "").split(",")) if granted else SCOPES.union(*OPTIONAL.values())
    if missing := SCOPES - held:
        raise UserError(f"SLACK_BOT_TOKEN lacks {', '.join(sorted(missing))}. {REINSTALL}")
    way = "Socket Mode" if app_token else "HTTP at /slack/events"
    unable = " or ".join(what for what, scopes in OPTIONAL.items() if not held >= scopes)
    lacks = f". It cannot {unable} yet. {REINSTALL}" if unable else ""
    return f"signed in to {reply.get('team') or 'the workspace'}, over {way}{lacks}"
