"""A strict loopback server for the Anthropic and OpenAI wire formats."""

import asyncio
import json
import threading
from collections import defaultdict
from dataclasses import dataclass, field

from aiohttp import web

KEY = "test-key"
_ANTHROPIC_FIELDS = {"model", "max_tokens", "system", "messages", "output_config", "thinking"}
_OPENAI_FIELDS = {
    *("model", "messages", "response_format", "max_tokens", "max_completion_tokens"),
    *("temperature", "top_p", "seed", "reasoning_effort", "provider"),
}
_SCHEMA_WORDS = {
    *("type", "title", "description", "properties", "required", "additionalProperties"),
    *("items", "enum", "const", "anyOf", "$ref", "$defs"),
}


@dataclass(frozen=True)
class Fault:
    """`refusal`, `truncated`, `hang`, `hang_up`, `html`, or an HTTP status."""

    kind: str | int
    retry_after: int | None = None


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

    @property
    def given(self):
        return json.loads(self.user)

    @property
    def notes(self):
        return self.given.get("notes", [])

    @property
    def tokens_in(self):
        return len(self.system + self.user) // 4

    @property
    def tokens_out(self):
        return -(-len(self.reply) // 4)


@dataclass
class ModelServer:
    """A subclass gives `defaults`, a reply for each role, and says which role a call is for."""

    latency: object = None  # a function of the call, whose reply is set by then, to seconds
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
        }

    def env_for(self, provider):
        """The settings for one of the compatible providers."""
        name = provider.upper()
        return {
            "DRAFTGATE_MODEL": f"{provider}:some-model",
            f"{name}_API_KEY": KEY,
            f"{name}_BASE_URL": f"{self.url}/v1",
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
        app = web.Application()
        app.router.add_post("/v1/messages", self._anthropic)
        app.router.add_post("/v1/chat/completions", self._openai)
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
        system = "".join(block["text"] for block in body["system"])
        schema = body["output_config"]["format"]["schema"]
        call, fault = await self._answer(request, system, schema, body, strict=False)
        stop = {"refusal": "refusal", "truncated": "max_tokens"}.get(fault, "end_turn")
        thinking = {"type": "thinking", "thinking": "", "signature": "s"}
        return web.json_response(
            {
                **{"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"]},
                "content": [thinking, {"type": "text", "text": call.reply}],
                **{"stop_reason": stop, "stop_sequence": None},
                "usage": {"input_tokens": call.tokens_in, "output_tokens": call.tokens_out},
            }
        )

    async def _openai(self, request):
        body = await self._admit(request, _OPENAI_FIELDS)
        schema = body["response_format"]["json_schema"]["schema"]
        system = body["messages"][0]["content"]
        call, fault = await self._answer(request, system, schema, body, strict=True)
        refusal = "I cannot help with that." if fault == "refusal" else None
        message = {"role": "assistant", "content": call.reply, "refusal": refusal}
        finish = "length" if fault == "truncated" else "stop"
        return web.json_response(
            {
                **{"id": "c1", "object": "chat.completion", "created": 1, "model": body["model"]},
                "choices": [{"index": 0, "message": message, "finish_reason": finish}],
                "usage": {"prompt_tokens": call.tokens_in, "completion_tokens": call.tokens_out},
            }
        )

    async def _admit(self, request, fields):
        if request.headers.get("Authorization") != f"Bearer {KEY}":
            raise _error(401, "invalid key")
        body = await request.json()
        self._require(set(body) <= fields, f"unknown fields: {set(body) - fields}")
        self._require(body["messages"][-1]["role"] == "user", "the last message must be a user's")
        self._require(all(m["content"].strip() for m in body["messages"]), "empty message")
        return body

    async def _answer(self, request, system, schema, body, *, strict):
        self._check_schema(schema, strict)
        user = body["messages"][-1]["content"]
        call = Call(schema.get("title"), system, user, schema, body, self._loop.time())
        call.role = role = self.role_of(call)
        self.calls.append(call)
        reply = self._queued[role].pop(0) if self._queued[role] else self._always.get(role, "{}")
        reply = reply(call) if callable(reply) else reply
        fault = reply.kind if isinstance(reply, Fault) else None
        if fault in ("refusal", "truncated"):
            # A reply may be well-formed and still be marked so.
            usual = self.defaults[role]
            reply = usual(call) if callable(usual) else usual
        elif fault:
            await _break(request, reply)
        compact = json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
        call.reply = reply if isinstance(reply, str) else compact
        if self.latency:
            await asyncio.sleep(self.latency(call))
        call.finished = self._loop.time()
        return call, fault

    def _check_schema(self, schema, strict):
        self._require(set(schema) <= _SCHEMA_WORDS, f"unsupported: {set(schema) - _SCHEMA_WORDS}")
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


async def _break(request, fault):
    if fault.kind == "hang":
        await asyncio.Event().wait()
    if fault.kind == "html":
        raise _Answer(200, "<html>Please sign in</html>", "text/html")
    if fault.kind == "hang_up":
        request.transport.abort()
        raise _error(500, "unread")
    error = _error(fault.kind, "scripted")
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
