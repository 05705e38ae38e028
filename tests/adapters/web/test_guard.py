"""Each server here listens on loopback. It is only told that it listens elsewhere."""

import re
from datetime import UTC, datetime
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest
from aiohttp import CookieJar, web
from aiohttp.test_utils import TestClient, TestServer
from yarl import URL

from adapters.ports import Post, Transcript
from adapters.web.channel import WebChannel
from pipeline.models.settings import ModelSettings


@pytest.fixture
async def serve():
    clients = []

    async def start(host="127.0.0.1"):
        inbox, view, app = AsyncMock(), AsyncMock(), web.Application()
        view.transcript.return_value, view.threads.return_value = Transcript(), []
        view.objection.return_value = ""
        pipeline = SimpleNamespace(model_label="", settings=ModelSettings())
        channel = WebChannel(inbox, view, pipeline, pytest.fail, AsyncMock(), host=host, port=3000)
        channel.mount(app)
        clients.append(client := TestClient(TestServer(app), cookie_jar=CookieJar(unsafe=True)))
        await client.start_server()
        own = {"Origin": str(client.make_url("/").origin())}
        return SimpleNamespace(
            http=client, inbox=inbox, view=view, address=URL(channel.address), own=own
        )

    yield start
    for client in clients:
        await client.close()


async def test_pages_have_a_strict_policy_and_nothing_from_elsewhere(serve):
    site = await serve()
    assert str(site.address) == "http://127.0.0.1:3000/"
    for path in ("/", "/check", "/t/a/trace"):
        response = await site.http.get(path)
        policy = response.headers["Content-Security-Policy"]
        assert response.status == 200 and "default-src 'none'" in policy and "unsafe" not in policy
        assert "//" not in await response.text()
    assert (await site.http.get("/static/..%2Fguard.py")).status == 404


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "192.0.2.1", "[", ""])
async def test_another_host_name_is_refused(serve, host):
    site = await serve()
    assert (await site.http.get("/", headers={"Host": host})).status in (400, 403)


@pytest.mark.parametrize("origin", [None, "null", "http://other.example", "http://127.0.0.1:1"])
async def test_only_its_own_pages_may_post(serve, origin):
    site = await serve()
    headers = {"Origin": origin} if origin else {}
    response = await site.http.post("/t/a/clicks", data={"action": "approve|c|1|"}, headers=headers)
    assert response.status == 403
    site.inbox.submit.assert_not_awaited()


async def test_off_loopback_the_printed_token_is_needed(serve):
    site = await serve("0.0.0.0")
    for path in ("/", "/?token=wröng", "/t/a/live", "/home"):
        assert (await site.http.get(path)).status == 401
    assert (await site.http.post("/t/a/messages", headers=site.own)).status == 401
    opened = await site.http.get(site.address.path_qs)
    assert (opened.status, opened.url.query_string) == (200, "")
    assert (await site.http.post("/t/a/messages", headers=site.own)).status == 204
    assert (await site.http.get("/", headers={"Host": "other.example"})).status == 403


async def test_a_public_name_needs_the_token_though_bound_to_loopback(serve, monkeypatch):
    monkeypatch.setenv("DRAFTGATE_WEB_URL", "https://drafts.example")
    site = await serve()
    assert site.address.host == "drafts.example" and site.address.query["token"]
    assert (await site.http.get("/", headers={"Host": "drafts.example"})).status == 401


async def test_a_form_becomes_an_event_on_the_browsers_clock(serve):
    site = await serve()
    form = {"text": "a\r\nb", "timezone": "Asia/Tokyo", "size": "small", "key": "12345678"}
    await site.http.post("/t/a/messages", data=form, headers=site.own)
    await site.http.post("/t/a/messages", data=form | {"timezone": "../x"}, headers=site.own)
    first, again = (call.args[0] for call in site.inbox.submit.await_args_list)
    assert (first.text, first.actor.timezone, first.options.size) == ("a\nb", "Asia/Tokyo", "small")
    assert again.key == first.key and again.actor.timezone != "../x"


@pytest.mark.parametrize(
    ("path", "form", "cause"),
    [
        ("/t/a/clicks", {"action": "approve"}, "Reload"),
        ("/t/a/messages", {"variants": "99"}, "variants must be"),
        ("/t/a/messages", {"text": "x" * 11_100_000}, "10 MB"),
        ("/check", {"notes": "a"}, "Paste the draft"),
        ("/check", {"notes": "a" * 20_001, "draft": "a"}, "20,000"),
    ],
    ids=range(5),
)
@pytest.mark.filterwarnings("ignore::ResourceWarning")
async def test_bad_input_is_refused_by_name(serve, path, form, cause):
    site = await serve()
    response = await site.http.post(path, data=form, headers=site.own)
    assert response.status == 400 and cause in await response.text()
    site.inbox.submit.assert_not_awaited()


async def test_a_waiting_page_gets_what_another_replica_stored(serve, monkeypatch):
    monkeypatch.setattr("adapters.web.site.LOOK_SECONDS", 0.01)
    site = await serve()
    seen = re.search(r'data-stamp="(\w+)"', await (await site.http.get("/t/a")).text())[1]
    stored = Transcript(posts=(Post(id="1", at=datetime.now(UTC), text="from elsewhere"),))
    site.view.transcript.side_effect = [Transcript(), Transcript(), stored]
    assert "from elsewhere" in await (await site.http.get(f"/t/a/live?seen={seen}")).text()


async def test_nothing_is_acknowledged_while_the_store_is_down(serve):
    site = await serve()
    site.inbox.submit.side_effect = ConnectionError
    response = await site.http.post("/t/a/messages", data={"text": "a"}, headers=site.own)
    assert response.status == 503
