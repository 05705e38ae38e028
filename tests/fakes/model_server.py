"""A strict loopback server for the Anthropic and OpenAI wire formats."""

import asyncio
import base64
import json
import threading
from collections import defaultdict
from dataclasses import dataclass, field, replace

from aiohttp import web

KEY = "test-key"
_ANTHROPIC_FIELDS = {
    *("model", "max_tokens", "system", "messages", "output_config", "thinking", "stream"),
}
_OPENAI_FIELDS = {
    *("model", "messages", "response_format", "max_tokens", "max_completion_tokens"),
    *("temperature", "top_p", "seed", "reasoning_effort", "provider", "stream", "stream_options"),
}
_SCHEMA_WORDS = {
    *("type", "title", "description", "properties", "required", "additionalProperties"),
    *("items", "enum", "const", "anyOf", "$ref", "$defs"),
}
_BOUNDS = {"maxItems", "maxLength"}
_ANTHROPIC_STOPS = {
    "refusal": "refusal",
    "truncated": "max_tokens",
    "schema_failed": "schema_enforcement_failed",
}
_MID_STREAM = ("cut_short", "dropped", "stream_error")
_PIECE = 24


@dataclass(frozen=True)
class Fault:
    """`refusal`, `truncated`, `schema_failed`, `hang`, `hang_up`, `html`, or an HTTP status.

    Halfway through a stream: `cut_short` (it just ends), `dropped` and `stream_error`.
    """

    kind: str | int
    retry_after: float | None = None
    body: object = None  # of an HTTP error, in place of the usual one


@dataclass
class Call:
    role: str  # as `role_of` names it
    system: str
    user: str
    schema: dict
    body: dict
    started: float
    finished: float | None = None
    reply: str = ""
    images: list = field(default_factory=list)  # (media type, bytes)

    @property
    def given(self):
        return json.loads(self.user)

    @property
    def tokens_in(self):
        return len(self.system + self.user + _compact(self.schema)) // 4

    @property
    def tokens_out(self):
        return -(-len(self.reply) // 4)


@dataclass
class ModelServer:
    """A subclass gives `defaults`, a reply for each role, and says which role a call is for."""

    # A function of the call, whose reply is set by then, to seconds. A stream starts after the
    # seconds that an empty reply would take.
    latency: object = None
    workspace: str | None = None  # set where the Anthropic key belongs to no workspace
    key: str = KEY  # "unused" plays a server that asks for none
    listed: tuple = ("small:1b", "large:70b")
    calls: list = field(default_factory=list)
    rejected: list = field(default_factory=list)

    def __enter__(self):
        self._always, self._queued = dict(self.defaults), defaultdict(list)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @property
    def env(self):
        """The settings for Claude."""
        return {
            "DRAFTGATE_MODEL": "anthropic:claude-sonnet-5-6",
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": self.url,
            "DRAFTGATE_MODEL_PATIENCE": "2",
        }

    def env_for(self, provider):
        """The settings for one of the compatible providers."""
        name = provider.upper()
        return {
            "DRAFTGATE_MODEL": f"{provider}:some-model",
            f"{name}_API_KEY": KEY,
            f"{name}_BASE_URL": f"{self.url}/v1",
            "DRAFTGATE_MODEL_PATIENCE": "2",
        }

    def script(self, role, reply, *, times=None):
        """From now on, or only for the next few calls. A draft is three `write` calls."""
        if times is None:
            self._always[role] = reply
        else:
            self._queued[role] += [reply] * times

    def reset(self):
        self._always, self._queued = dict(self.defaults), defaultdict(list)
        self.calls.clear()

    def calls_to(self, *roles):
        return [call for call in self.calls if call.role in roles]

    async def _start(self):
        app = web.Application(client_max_size=32_000_000)
        app.router.add_post("/v1/messages", self._anthropic)
        app.router.add_post("/v1/chat/completions", self._openai)
        app.router.add_get("/v1/models", self._models)
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _anthropic(self, request):
        body = await self._admit(request, _ANTHROPIC_FIELDS)
        self._require("anthropic-version" in request.headers, "anthropic-version is required")
        self._require(body.get("max_tokens", 0) > 0, "max_tokens is required")
        if request.headers.get("anthropic-workspace-id") != self.workspace:
            raise _error(400, "anthropic-workspace-id is required for this key")
        system = "".join(block["text"] for block in body["system"])
        schema = body["output_config"]["format"]["schema"]
        call, fault = await self._answer(request, system, schema, body, strict=False)
        stop = {"stop_reason": _ANTHROPIC_STOPS.get(fault, "end_turn"), "stop_sequence": None}
        thinking = {"type": "thinking", "thinking": "", "signature": "s"}
        usage = {"input_tokens": call.tokens_in, "output_tokens": call.tokens_out}
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"]}
        if not body.get("stream"):
            content = [thinking, {"type": "text", "text": call.reply}]
            return await self._whole(call, message | stop | {"content": content, "usage": usage})

        def event(kind, **fields):
            return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"

        def delta(index, **fields):
            return event("content_block_delta", index=index, delta=fields)

        message |= {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
        return await self._stream(
            *(request, call, fault),
            opening=event("message_start", message=message)
            + event("content_block_start", index=0, content_block=thinking)
            + delta(0, type="thinking_delta", thinking="Let me see.")
            + event("content_block_stop", index=0)
            + event("ping")
            + event("content_block_start", index=1, content_block={"type": "text", "text": ""}),
            piece=lambda text: delta(1, type="text_delta", text=text),
            closing=event("content_block_stop", index=1)
            + event("message_delta", delta=stop, usage={"output_tokens": call.tokens_out})
            + event("message_stop"),
            error=event("error", error={"type": "overloaded_error", "message": "Overloaded"}),
        )

    async def _openai(self, request):
        body = await self._admit(request, _OPENAI_FIELDS)
        self._require(body.get("stream") or "stream_options" not in body, "not a stream")
        schema = body["response_format"]["json_schema"]["schema"]
        system = body["messages"][0]["content"]
        call, fault = await self._answer(request, system, schema, body, strict=True)
        refusal = "I cannot help with that." if fault == "refusal" else None
        finish = "length" if fault == "truncated" else "stop"
        usage = {"prompt_tokens": call.tokens_in, "completion_tokens": call.tokens_out}
        head = {"id": "c1", "object": "chat.completion", "created": 1, "model": body["model"]}
        if not body.get("stream"):
            message = {"role": "assistant", "content": call.reply, "refusal": refusal}
            choice = {"index": 0, "message": message, "finish_reason": finish}
            return await self._whole(call, head | {"choices": [choice], "usage": usage})

        def event(**fields):
            return f"data: {json.dumps(head | {'object': 'chat.completion.chunk'} | fields)}\n\n"

        def delta(finish=None, **fields):
            return event(choices=[{"index": 0, "delta": fields, "finish_reason": finish}])

        wants_usage = body.get("stream_options", {}).get("include_usage")
        return await self._stream(
            *(request, call, fault),
            opening=delta(role="assistant", content="", refusal=refusal),
            piece=lambda text: delta(content=text),
            closing=delta(finish)
            + (event(choices=[], usage=usage) if wants_usage else "")
            + "data: [DONE]\n\n",
            error=event(error={"code": 503, "message": "Overloaded"}),
        )

    async def _models(self, _request):
        data = [{"id": name, "object": "model"} for name in self.listed]
        return web.json_response({"object": "list", "data": data or None})

    async def _whole(self, call, body):
        await asyncio.sleep(self._seconds(call))
        call.finished = self._loop.time()
        return web.json_response(body)

    async def _stream(self, request, call, fault, *, opening, piece, closing, error):
        first, last = self._seconds(replace(call, reply="")), self._seconds(call)
        await asyncio.sleep(first)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        await response.write(opening.encode())
        text = call.reply[: len(call.reply) // 2] if fault in _MID_STREAM else call.reply
        for at in range(0, len(text), _PIECE):
            share = min(at + _PIECE, len(text)) / len(call.reply)
            await asyncio.sleep(call.started + first + (last - first) * share - self._loop.time())
            await response.write(piece(text[at : at + _PIECE]).encode())
        call.finished = self._loop.time()
        if fault == "dropped":
            request.transport.close()
        elif fault != "cut_short":
            await response.write((error if fault == "stream_error" else closing).encode())
        return response

    def _seconds(self, call):
        return self.latency(call) if self.latency else 0

    async def _admit(self, request, fields):
        if request.headers.get("Authorization") != f"Bearer {self.key}":
            raise _error(401, "invalid key")
        body = await request.json()
        self._require(set(body) <= fields, f"unknown fields: {set(body) - fields}")
        self._require(body["messages"][-1]["role"] == "user", "the last message must be a user's")
        self._require(all(_read(m)[0].strip() for m in body["messages"]), "empty message")
        return body

    async def _answer(self, request, system, schema, body, *, strict):
        self._check_schema(schema, strict)
        user, images = _read(body["messages"][-1])
        call = Call("", system, user, schema, body, self._loop.time(), images=images)
        call.role = role = self.role_of(call)
        self.calls.append(call)
        reply = self._queued[role].pop(0) if self._queued[role] else self._always.get(role, "{}")
        reply = reply(call) if callable(reply) else reply
        fault = reply.kind if isinstance(reply, Fault) else None
        if fault in (*_ANTHROPIC_STOPS, *_MID_STREAM):
            # A reply may be well-formed and still be marked so.
            usual = self.defaults[role]
            reply = usual(call) if callable(usual) else usual
        elif fault:
            await _break(request, reply)
        call.reply = reply if isinstance(reply, str) else _compact(reply)
        return call, fault

    def _check_schema(self, schema, strict):
        # In the OpenAI format this stands for llama.cpp too, which takes bounds below 2000.
        bounds = {word for word in _BOUNDS if strict and schema.get(word, 0) < 2000}
        unsupported = set(schema) - _SCHEMA_WORDS - bounds
        self._require(not unsupported, f"unsupported: {unsupported}")
        self._require(not strict or "$ref" not in schema or len(schema) == 1, "$ref stands alone")
        properties = schema.get("properties", {})
        if schema.get("type") == "object":
            self._require(schema.get("additionalProperties") is False, "objects must be closed")
            all_required = set(schema.get("required", ())) == set(properties)
            self._require(all_required or not strict, "every property must be required")
        items = [schema["items"]] if "items" in schema else []
        named = [*properties.values(), *schema.get("$defs", {}).values()]
        for part in [*named, *items, *schema.get("anyOf", ())]:
            self._check_schema(part, strict)

    def _require(self, holds, message):
        if not holds:
            self.rejected.append(message)
            raise _error(400, message)


def _compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _read(message):
    """The text and the images of a message in either format."""
    if isinstance(message["content"], str):
        return message["content"], []
    text, images = "", []
    for part in message["content"]:
        match part:
            case {"type": "image", "source": {"type": "base64", "media_type": kind, "data": data}}:
                images.append((kind, base64.b64decode(data)))
            case {"type": "image_url", "image_url": {"url": url}}:
                kind, data = url.removeprefix("data:").split(";base64,")
                images.append((kind, base64.b64decode(data)))
            case _:
                text += part["text"]
    return text, images


async def _break(request, fault):
    if fault.kind == "hang":
        await asyncio.Event().wait()
    if fault.kind == "html":
        raise _Answer(200, "<html>Please sign in</html>", "text/html")
    if fault.kind == "hang_up":
        request.transport.abort()
        raise _error(500, "unread")
    error = _error(fault.kind, "scripted")
    if fault.body is not None:
        error = _Answer(fault.kind, json.dumps(fault.body), "application/json")
    if fault.retry_after is not None:
        error.headers["retry-after"] = str(fault.retry_after)
    raise error


class _Answer(web.HTTPException):
    def __init__(self, status, text, content_type):
        self.status_code = status
        super().__init__(text=text, content_type=content_type)


def _error(status, message):
    body = {"type": "error", "error": {"type": "invalid_request_error", "message": message}}
    return _Answer(status, json.dumps(body), "application/json")
