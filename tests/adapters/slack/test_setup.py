import subprocess
import sys
from pathlib import Path

import pytest

from adapters.slack.api import Api
from adapters.slack.probe import OPTIONAL, SCOPES
from adapters.slack.settings import SlackSettings
from pipeline.errors import UserError
from tests.fakes.slack.server import MANIFEST, NEEDS

ADMIN_PAGE = Path(__file__).parents[3] / "docs" / "admin.md"


def test_slack_is_off_until_it_is_set_up():
    assert not SlackSettings.load().configured


@pytest.mark.parametrize(
    ("environment", "named"),
    [
        ({"SLACK_BOT_TOKEN": "xoxb-hush"}, "SLACK_APP_TOKEN .* or SLACK_SIGNING_SECRET"),
        ({"SLACK_SIGNING_SECRET": "hush"}, "SLACK_BOT_TOKEN"),
        ({"SLACK_APP_TOKEN": "xapp-hush"}, "SLACK_BOT_TOKEN"),
        ({"SLACK_BOT_TOKEN": "xapp-hush", "SLACK_APP_TOKEN": "xoxb-hush"}, "app-level"),
        ({"SLACK_API_URL": "slack.com"}, "SLACK_API_URL"),
    ],
)
def test_a_half_set_configuration_names_what_is_wrong(monkeypatch, environment, named):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(UserError, match=named) as raised:
        SlackSettings.load()
    assert "hush" not in str(raised.value)


def test_the_settings_import_no_sdk():
    check = "import sys, adapters.slack.settings; assert 'slack_sdk' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_the_manifest_asks_for_what_is_used_and_the_admin_page_explains_it():
    scopes = set(MANIFEST["oauth_config"]["scopes"]["bot"])
    assert scopes == SCOPES.union(*OPTIONAL.values())
    assert scopes - OPTIONAL["hear group DMs"] == set().union(
        *NEEDS.values(), {"app_mentions:read", "commands"}
    )
    assert "user" not in MANIFEST["oauth_config"]["scopes"]
    assert set(MANIFEST["settings"]["event_subscriptions"]["bot_events"]) == {
        *("app_home_opened", "app_mention", "message.channels", "message.groups", "message.im"),
        "message.mpim",
    }
    assert MANIFEST["features"]["slash_commands"][0]["should_escape"]
    assert not [scope for scope in scopes if f"`{scope}`" not in ADMIN_PAGE.read_text()]


async def test_the_api_url_may_lack_its_slash(slack, connect):
    bot = await connect(SLACK_API_URL=f"{slack.url}/api")
    assert await bot.channel.probe() == "signed in to Northgate, over HTTP at /slack/events"


async def test_the_probe_names_the_setting_to_fix(slack, connect):
    for wrong in ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"):
        with pytest.raises(UserError, match=wrong):
            await (await connect(**{wrong: "wrong"})).channel.probe()
    slack.scopes.remove("mpim:history")
    assert "cannot hear group DMs" in await (await connect()).channel.probe()
    slack.scopes.remove("files:read")
    with pytest.raises(UserError, match="lacks files:read"):
        await (await connect()).channel.probe()


@pytest.mark.parametrize(("listed", "direct"), [("slack.com", True), ("*", True), ("a.b", False)])
def test_no_proxy_is_followed(monkeypatch, listed, direct):
    for spell in (str.upper, str.lower):
        monkeypatch.setenv(spell("HTTPS_PROXY"), "http://127.0.0.1:3128")
        monkeypatch.setenv(spell("NO_PROXY"), listed)
    assert (Api(SlackSettings()).new_client().proxy is None) == direct
