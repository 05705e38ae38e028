"""Claude, through the anthropic SDK."""

import re
from base64 import b64encode
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from typing import Any

import anthropic
from anthropic.types import MessageDeltaUsage
from anthropic.types import Usage as MessageUsage

from pipeline.models.base import Fault, ModelError
from pipeline.models.client import Call, Usage, error_from, unreachable
from pipeline.models.schemas import schema_of
from pipeline.models.settings import Endpoint, ModelSettings

_STOPS: dict[str | None, Fault] = {
    "refusal": "refusal",
    "max_tokens": "truncated",
    "model_context_window_exceeded": "too_long",
}
# An error inside a stream comes after the status 200, so only its type tells what it is.
_STATUS_IN_STREAM = {"overloaded_error": 529, "rate_limit_error": 429, "invalid_request_error": 400}


class Claude:
    def __init__(self, endpoint: Endpoint, settings: ModelSettings) -> None:
        self.endpoint = endpoint
        # Not every earlier model takes an effort, so it is sent unasked from the fifth on.
        is_recent = re.match(r"claude-[a-z]+-[5-9]", endpoint.model)
        self._effort = settings.draftgate_effort or ("low" if is_recent else None)
        workspace = settings.anthropic_workspace_id
        self._client = anthropic.AsyncAnthropic(
            api_key=endpoint.key.get_secret_value(),
            base_url=endpoint.base_url.rstrip("/").removesuffix("/v1"),
            default_headers={"anthropic-workspace-id": workspace} if workspace else None,
            timeout=settings.draftgate_model_timeout,
            max_retries=0,
        )

    async def reply(self, call: Call) -> AsyncGenerator[str | Usage, None]:
        # `messages.parse` would ignore the stop reason.
        request = self._request(call)
        with _faults_named():
            if not call.streamed:
                message = await self._client.messages.create(**request)
                _check_stop(message.stop_reason)
                yield "".join(block.text for block in message.content if block.type == "text")
                yield Usage(_tokens_in(message.usage), message.usage.output_tokens)
                return
            tokens_in, stop = None, None
            async with await self._client.messages.create(**request, stream=True) as events:
                async for event in events:
                    if event.type == "message_start":
                        tokens_in = _tokens_in(event.message.usage)
                    elif event.type == "content_block_delta" and event.delta.type == "text_delta":
                        yield event.delta.text
                    elif event.type == "message_delta":
                        stop = event.delta.stop_reason
                        counted = max(tokens_in or 0, _tokens_in(event.usage))
                        yield Usage(counted, event.usage.output_tokens)
            if tokens_in is not None and stop is None:
                raise unreachable()
            _check_stop(stop)

    async def aclose(self) -> None:
        await self._client.close()

    def _request(self, call: Call) -> dict[str, Any]:
        schema = anthropic.transform_schema(schema_of(call.shape))
        effort = {"effort": self._effort} if self._effort else {}
        sources = [
            {"type": "base64", "media_type": kind, "data": b64encode(data).decode()}
            for kind, data in call.images
        ]
        blocks = [{"type": "image", "source": source} for source in sources]
        content = [*blocks, {"type": "text", "text": call.user}] if blocks else call.user
        cached = {"type": "text", "text": call.system, "cache_control": {"type": "ephemeral"}}
        return {
            "model": self.endpoint.model,
            "max_tokens": call.max_tokens,
            "system": [cached],
            "messages": [{"role": "user", "content": content}],
            "output_config": {"format": {"type": "json_schema", "schema": schema}, **effort},
        }


@contextmanager
def _faults_named() -> Iterator[None]:
    try:
        yield
    except anthropic.APITimeoutError:
        raise ModelError("timeout") from None
    except anthropic.APIConnectionError:
        raise unreachable() from None
    except anthropic.APIStatusError as error:
        status = error.status_code
        if status == 200:
            status = _STATUS_IN_STREAM.get(error.type or "", 500)
        wait = error.response.headers.get("retry-after", "")
        raise error_from(status, error.body, wait) from None
    except (anthropic.APIError, AttributeError, TypeError, ValueError):
        # The SDK does not validate a 200, so a proxy's page surfaces as any of these.
        raise ModelError("invalid") from None


def _check_stop(reason: str | None) -> None:
    if reason == "schema_enforcement_failed":
        raise ModelError("invalid", retry="briefly")
    if reason != "end_turn":
        raise ModelError(_STOPS.get(reason, "invalid"))


def _tokens_in(usage: MessageUsage | MessageDeltaUsage) -> int:
    counts = (usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens)
    return sum(count or 0 for count in counts)
