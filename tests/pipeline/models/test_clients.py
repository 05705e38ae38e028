import asyncio

import pytest
from pydantic import BaseModel

from pipeline.errors import UserError
from pipeline.models.base import Image, ModelError
from pipeline.models.limiter import FairLimiter, acting_for
from pipeline.models.probe import probe_models
from pipeline.models.roles import build_models
from pipeline.models.settings import ModelSettings
from tests.fakes.model import Fault

COMPATIBLE = ["openai", "openrouter", "ollama", "gemini", "nvidia"]


class Ready(BaseModel):
    ready: bool


@pytest.mark.parametrize("provider", ["anthropic", *COMPATIBLE])
async def test_every_provider_gives_a_validated_reply_with_its_tokens(connect, server, provider):
    reply = await connect(provider).writer.ask("A test.", "Ready?", Ready)

    assert reply.value == Ready(ready=True)
    (call,) = server.calls
    assert (reply.tokens_in, reply.tokens_out) == (call.tokens_in, call.tokens_out)


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (Fault("refusal"), "refusal"),
        (Fault("truncated"), "truncated"),
        ("I would rather chat.", "invalid"),
        ({"ready": "perhaps"}, "invalid"),
        (Fault("html"), "invalid"),
        (Fault("hang_up"), "unreachable"),
        (Fault("hang"), "timeout"),
        (Fault(429), "rate_limited"),
        (Fault(529), "unavailable"),
        (Fault(404), "unknown_model"),
    ],
)
@pytest.mark.parametrize("on_text", [None, len], ids=["whole", "streamed"])
async def test_each_way_of_failing_is_named(connect, server, provider, reply, fault, on_text):
    server.script("probe", reply)
    seconds = "0.1" if fault == "timeout" else "30"

    model = connect(provider, DRAFTGATE_MODEL_TIMEOUT=seconds).writer

    with pytest.raises(ModelError) as raised:
        await model.ask("A test.", "?", Ready, on_text=on_text)

    assert raised.value.fault == fault


async def test_a_passing_fault_is_retried_but_a_long_wait_is_not_sat_out(connect, server):
    model = connect().writer
    server.script("probe", Fault(529), times=5)
    assert (await model.ask("A test.", "Ready?", Ready)).value.ready

    server.script("probe", Fault(429, retry_after=3600), times=1)
    with pytest.raises(ModelError, match="limiting"):
        await model.ask("A test.", "Ready?", Ready)


async def test_a_reply_in_a_code_fence_is_read(connect, server):
    server.script("probe", '```json\n{"ready": true}\n```')
    assert (await connect("nvidia").writer.ask("A test.", "Ready?", Ready)).value.ready


async def test_sampling_goes_only_where_it_is_taken(connect, server):
    for provider in ["anthropic", "openai", "gemini"]:
        models = connect(provider, DRAFTGATE_TEMPERATURE="0", DRAFTGATE_SEED="7")
        await models.writer.ask("A test.", "Ready?", Ready)

    sent = [(call.body.get("temperature"), call.body.get("seed")) for call in server.calls]
    assert sent == [(None, None), (0, 7), (0, None)]
    assert server.calls[0].body["system"][0]["cache_control"] == {"type": "ephemeral"}


async def test_a_prompt_that_ollama_would_cut_is_not_sent(connect, server):
    with pytest.raises(ModelError, match="too long"):
        await connect("ollama").writer.ask("A test.", "word " * 4000, Ready)
    assert server.calls == []


async def test_each_role_can_have_its_own_model(connect, server):
    models = connect(DRAFTGATE_JUDGE_MODEL="ollama:llama3.2:3b")

    assert models.gate.label == models.writer.label == "anthropic:claude-sonnet-5-6"
    assert models.checker.label == "anthropic:claude-haiku-5-5"
    assert models.judge.label == "ollama:llama3.2:3b"


async def test_a_key_in_a_dotenv_file_selects_claude(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in server.env:
        monkeypatch.delenv(name, raising=False)
    assert build_models(ModelSettings.load()) is None

    (tmp_path / ".env").write_text(
        f"ANTHROPIC_API_KEY=test-key\nANTHROPIC_BASE_URL={server.url}/v1"
    )
    models = build_models(ModelSettings.load())
    assert (await models.writer.ask("A test.", "Ready?", Ready)).value.ready
    await models.aclose()


@pytest.mark.parametrize(
    ("model", "named"),
    [("gpt-6", "DRAFTGATE_MODEL"), ("acme:x", "DRAFTGATE_MODEL"), ("gemini:x", "GEMINI_API_KEY")],
)
def test_a_bad_setting_is_named(monkeypatch, model, named):
    monkeypatch.setenv("DRAFTGATE_MODEL", model)
    with pytest.raises(UserError, match=named):
        build_models(ModelSettings.load())


def refusal(status, message, **more):
    return Fault(status, body={"error": {"message": message, **more}})


@pytest.mark.parametrize(
    ("provider", "fault", "advice"),
    [
        ("openai", refusal(429, "No quota is left.", code="insufficient_quota"), "billing"),
        ("anthropic", refusal(400, "You have reached your specified API usage limits."), "billing"),
        (
            "anthropic",
            refusal(429, "Capped.", details={"error_code": "enforced_spend_limit_reached"}),
            "billing",
        ),
        ("openai", refusal(404, "There is no such model."), "DRAFTGATE_MODEL"),
    ],
)
async def test_the_probe_gives_the_providers_reason(connect, server, provider, fault, advice):
    server.script("probe", fault)
    connect(provider)

    probes = await probe_models(ModelSettings.load())

    assert fault.body["error"]["message"] in probes[0].detail
    assert advice in probes[0].detail
    assert len(server.calls) == len(probes)


async def test_a_bad_gemini_key_is_named_and_not_repeated(connect, server):
    said = "Please pass a valid API key, not test-key or te***ey."
    server.script("probe", Fault(400, body=[{"error": {"code": 400, "message": said}}]))
    connect("gemini")

    (probe,) = await probe_models(ModelSettings.load())

    assert probe.detail.endswith('not [the key] or [the key]" Check GEMINI_API_KEY.')


async def test_a_key_with_no_workspace_is_told_to_name_one(connect, server):
    server.workspace = "wrkspc_1"
    connect()
    assert "ANTHROPIC_WORKSPACE_ID" in (await probe_models(ModelSettings.load()))[0].detail

    connect(ANTHROPIC_WORKSPACE_ID="wrkspc_1")
    assert [probe.ok for probe in await probe_models(ModelSettings.load())] == [True, True]


@pytest.mark.parametrize("fault", [Fault("schema_failed"), Fault(429, retry_after=0.05)])
async def test_a_second_try_is_made(connect, server, fault):
    server.script("probe", fault, times=1)

    assert (await connect().writer.ask("A test.", "Ready?", Ready)).value.ready

    first, second = server.calls
    assert second.started - first.started >= (fault.retry_after or 0)


async def test_max_tokens_follows_the_role_and_the_notes(connect, server):
    models = connect()
    for model, notes in [(models.judge, "?"), (models.writer, "?"), (models.writer, "x" * 20_000)]:
        await model.ask("A test.", notes, Ready)

    assert [call.body["max_tokens"] for call in server.calls] == [2000, 4000, 14_000]


async def test_a_reply_that_outgrew_its_room_gets_all_that_is_allowed(connect, server):
    server.script("probe", Fault("truncated"), times=1)

    assert (await connect().writer.ask("A test.", "?", Ready)).value.ready
    assert [call.body["max_tokens"] for call in server.calls] == [4000, 16_000]


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
class TestBothFormats:
    async def test_a_stream_arrives_as_it_is_written(self, connect, server, provider):
        server.script("probe", '{"ready":' + " " * 60 + "true}")
        server.latency = lambda call: len(call.reply) / 200
        seen = []

        def on_text(text):
            seen.append((text, server.calls[0].finished))

        reply = await connect(provider).writer.ask("A test.", "?", Ready, on_text=on_text)

        (call,) = server.calls
        assert [text for text, _ in seen] == [call.reply[:end] for end in (24, 48, 72, 96)]
        assert seen[0][1] is None
        assert (reply.tokens_in, reply.tokens_out) == (call.tokens_in, call.tokens_out)

    @pytest.mark.parametrize("kind", ["cut_short", "dropped", "stream_error"])
    async def test_a_broken_stream_starts_again(self, connect, server, provider, kind):
        server.script("probe", Fault(kind), times=1)
        seen = []

        await connect(provider).writer.ask("A test.", "?", Ready, on_text=seen.append)

        assert seen == ['{"ready', "", '{"ready":true}']

    async def test_images_go_with_the_text(self, connect, server, provider):
        image = Image("image/png", b"\x89PNG\x00\xff")

        await connect(provider).writer.ask("A test.", "Seen?", Ready, images=[image])

        assert (server.calls[0].user, server.calls[0].images) == ("Seen?", [image])


async def test_a_busy_person_does_not_keep_another_waiting():
    limiter, order = FairLimiter(2), []

    async def call(person):
        with acting_for(person):
            async with limiter.slot():
                order.append(person)
                await asyncio.sleep(0)

    await asyncio.gather(*(call("busy") for _ in range(10)), call("other"))

    assert order.index("other") <= 3


async def test_hanging_calls_leave_room_for_other_people():
    limiter, running = FairLimiter(32), []

    async def hang(person):
        with acting_for(person):
            async with limiter.slot():
                running.append(person)
                await asyncio.Event().wait()

    calls = [asyncio.create_task(hang(who)) for who in ["first"] * 50 + ["second"] * 50 + ["third"]]
    await asyncio.sleep(0.01)
    assert [running.count(who) for who in ("first", "second", "third")] == [16, 8, 1]
    for call in calls:
        call.cancel()


async def test_a_cancelled_call_gives_its_slot_back():
    limiter = FairLimiter(1)

    async def call(seconds):
        async with limiter.slot():
            await asyncio.sleep(seconds)

    running, waiting = asyncio.create_task(call(60)), asyncio.create_task(call(60))
    await asyncio.sleep(0)
    running.cancel()
    await asyncio.sleep(0)
    waiting.cancel()

    await asyncio.wait_for(call(0), 5)
    assert running.cancelled()
