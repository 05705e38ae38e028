"""What each provider's client does: send one call, and name the provider's refusal of it."""

import json
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from pydantic import BaseModel

from pipeline.models.base import Fault, Image, ModelError, Retry
from pipeline.models.settings import Endpoint

_BY_STATUS: dict[int, Fault] = {
    401: "credentials",
    402: "credit",
    403: "credentials",
    404: "unknown_model",
    408: "timeout",
    413: "too_long",
    429: "rate_limited",
}
# Providers answer 400 or 429 for these too. Where they give no code, only the words tell.
_BY_MARK: dict[Fault, tuple[str, ...]] = {
    "workspace": ("anthropic-workspace-id",),
    "credentials": ("api_key_invalid", "valid api key", "api key expired"),
    "credit": (
        *("insufficient_quota", "billing_hard_limit", "spend_limit"),
        *("credit balance", "api usage limits"),
    ),
    "too_long": ("context_length_exceeded", "exceed_context_size", "prompt is too long"),
}
_OVERLOADED = (503, 529)


@dataclass(frozen=True)
class Call:
    system: str
    user: str
    shape: type[BaseModel]
    images: Sequence[Image]
    max_tokens: int
    streamed: bool


class Usage(NamedTuple):
    tokens_in: int = 0
    tokens_out: int = 0


class Client(Protocol):
    endpoint: Endpoint

    def reply(self, call: Call) -> AsyncGenerator[str | Usage, None]:
        """The text, in pieces if it is streamed, and the usage. Raises ModelError."""

    async def aclose(self) -> None: ...


def error_from(status: int, body: object, retry_after: str = "") -> ModelError:
    said = json.dumps(body).lower()
    marked = (fault for fault, marks in _BY_MARK.items() if any(mark in said for mark in marks))
    fault = next(marked, _BY_STATUS.get(status, "unavailable" if status >= 500 else "rejected"))
    retry: Retry = "never"
    if fault == "rate_limited":
        retry = "patiently"
    elif fault == "unavailable":
        retry = "patiently" if status in _OVERLOADED else "briefly"
    seconds = float(retry_after) if retry_after.replace(".", "", 1).isdecimal() else 0
    return ModelError(fault, retry=retry, retry_after=seconds, reason=_message(body))


def unreachable() -> ModelError:
    return ModelError("unreachable", retry="briefly")


def _message(body: object) -> str:
    match body:
        case [first, *_]:  # Gemini wraps its error in a list.
            return _message(first)
        case {"error": str(message)} | {"message": str(message)} | {"detail": str(message)}:
            return message
        case {"error": inner}:
            return _message(inner)
        case _:
            return ""
