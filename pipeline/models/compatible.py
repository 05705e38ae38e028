"""OpenAI, OpenRouter, Ollama, Gemini and NVIDIA, through the openai SDK."""

import json
from base64 import b64encode
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from typing import Any

import openai
from openai.types import CompletionUsage

from pipeline.models.base import Fault, ModelError
from pipeline.models.client import Call, Usage, error_from, unreachable
from pipeline.models.schemas import schema_of
from pipeline.models.settings import BASE_URLS, Endpoint, ModelSettings

_STOPS: dict[str | None, Fault] = {"length": "truncated", "content_filter": "refusal"}
_CHARACTERS_A_TOKEN = 3.5
_LISTING_SECONDS = 10
_STREAMED: dict[str, Any] = {"stream": True, "stream_options": {"include_usage": True}}


class Compatible:
    def __init__(self, endpoint: Endpoint, settings: ModelSettings) -> None:
        self.endpoint = endpoint
        self._options = _options(endpoint, settings)
        # Ollama drops the start of a longer prompt without a word.
        self._context = settings.ollama_context_length if endpoint.provider == "ollama" else None
        self._client = _connect(endpoint, settings.draftgate_model_timeout)

    async def reply(self, call: Call) -> AsyncGenerator[str | Usage, None]:
        request, create = self._request(call), self._client.chat.completions.create
        with _faults_named():
            if not call.streamed:
                completion = await create(**request)
                choice = completion.choices[0]
                _check_stop("content_filter" if choice.message.refusal else choice.finish_reason)
                yield choice.message.content or ""
                yield _usage(completion.usage)
                return
            began, stop = False, None
            async with await create(**request, **_STREAMED) as chunks:
                async for chunk in chunks:
                    began = True
                    for part in chunk.choices or ():
                        refused = part.delta and part.delta.refusal
                        stop = stop or ("content_filter" if refused else part.finish_reason)
                        yield (part.delta and part.delta.content) or ""
                    if chunk.usage:
                        yield _usage(chunk.usage)
            if began and stop is None:
                raise unreachable()
            _check_stop(stop)

    async def aclose(self) -> None:
        await self._client.close()

    def _request(self, call: Call) -> dict[str, Any]:
        system = call.system
        # Other endpoints may enforce the schema without showing it to the model, or do neither.
        if self.endpoint.base_url != BASE_URLS["openai"]:
            shown = json.dumps(schema_of(call.shape), separators=(",", ":"), ensure_ascii=False)
            system += f"\n\nReply with one JSON object in this schema:\n{shown}"
        if self._context and len(system + call.user) / _CHARACTERS_A_TOKEN > self._context:
            raise ModelError("too_long")
        urls = [f"data:{kind};base64,{b64encode(data).decode()}" for kind, data in call.images]
        parts = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
        content = [*parts, {"type": "text", "text": call.user}] if parts else call.user
        schema = schema_of(call.shape, bounded=self.endpoint.is_self_hosted)
        limit = "max_completion_tokens" if self.endpoint.provider == "openai" else "max_tokens"
        return self._options | {
            limit: call.max_tokens,
            "messages": [
                {"role": "system", "content": system},
                {"role": "user", "content": content},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": call.shape.__name__, "strict": True, "schema": schema},
            },
        }


async def list_models(endpoint: Endpoint) -> list[str]:
    with _faults_named():
        async with _connect(endpoint, _LISTING_SECONDS) as client:
            return sorted(model.id for model in (await client.models.list()).data or ())


def _connect(endpoint: Endpoint, timeout: float) -> openai.AsyncOpenAI:
    key = endpoint.key.get_secret_value()
    return openai.AsyncOpenAI(
        api_key=key, base_url=endpoint.base_url, timeout=timeout, max_retries=0
    )


def _options(endpoint: Endpoint, settings: ModelSettings) -> dict[str, Any]:
    provider = endpoint.provider
    routing = {"provider": {"require_parameters": True}} if provider == "openrouter" else None
    options = {
        "model": endpoint.model,
        "temperature": settings.draftgate_temperature,
        "top_p": settings.draftgate_top_p,
        "seed": None if provider == "gemini" else settings.draftgate_seed,
        "reasoning_effort": settings.draftgate_effort,
        "extra_body": routing,
    }
    return {name: value for name, value in options.items() if value is not None}


@contextmanager
def _faults_named() -> Iterator[None]:
    try:
        yield
    except openai.APITimeoutError:
        raise ModelError("timeout") from None
    except openai.APIConnectionError:
        raise unreachable() from None
    except openai.APIStatusError as error:
        wait = error.response.headers.get("retry-after", "")
        raise error_from(error.status_code, error.body, wait) from None
    except (openai.APIResponseValidationError, AttributeError, IndexError, TypeError, ValueError):
        # The SDK does not validate a 200, so a proxy's page surfaces as any of these.
        raise ModelError("invalid") from None
    except openai.APIError as error:
        # An error inside a stream. Some servers give its status as the code.
        code = str(error.code)
        raise error_from(int(code) if code.isdecimal() else 500, error.body) from None


def _check_stop(reason: str | None) -> None:
    if reason != "stop":
        raise ModelError(_STOPS.get(reason, "invalid"))


def _usage(usage: CompletionUsage | None) -> Usage:
    return Usage(usage.prompt_tokens or 0, usage.completion_tokens or 0) if usage else Usage()
