"""What the pipeline needs of a language model, and the ways in which that fails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, Protocol, TypeVar

from pydantic import BaseModel

Shape = TypeVar("Shape", bound=BaseModel)
Fault = Literal[
    "refusal",
    "truncated",
    "invalid",
    "rate_limited",
    "timeout",
    "unreachable",
    "unavailable",
    "credentials",
    "workspace",
    "credit",
    "unknown_model",
    "too_long",
    "rejected",
]
Retry = Literal["never", "briefly", "patiently"]

_WORDING: dict[Fault, str] = {
    "refusal": "The model declined this request.",
    "truncated": "The model's reply was cut off before its end.",
    "invalid": "The model's reply was not in a form that I can use.",
    "rate_limited": "The model's provider is limiting requests just now.",
    "timeout": "The model took too long to answer.",
    "unreachable": "The model could not be reached.",
    "unavailable": "The model's provider is having trouble just now.",
    "credentials": "The model's provider did not accept the API key.",
    "workspace": "The model's provider needs to know which workspace the API key is for.",
    "credit": "The account with the model's provider is out of credit, or at its spending limit.",
    "unknown_model": "The provider does not know this model.",
    "too_long": "These notes are too long for this model.",
    "rejected": "The model's provider rejected the request.",
}


class ModelError(Exception):
    """The message is for the author. The provider's own may quote notes, so it is kept apart."""

    def __init__(
        self, fault: Fault, *, retry: Retry = "never", retry_after: float = 0, reason: str = ""
    ) -> None:
        super().__init__(_WORDING[fault])
        self.fault = fault
        self.retry = retry
        self.retry_after = retry_after
        self.reason = reason


class Image(NamedTuple):
    media_type: str
    data: bytes


@dataclass(frozen=True)
class Completion(Generic[Shape]):
    value: Shape
    tokens_in: int = 0
    tokens_out: int = 0


class Model(Protocol):
    @property
    def label(self) -> str:
        """`provider:model`, as traces show it."""

    async def ask(
        self,
        system: str,
        user: str,
        shape: type[Shape],
        *,
        on_text: Callable[[str], None] | None = None,
        images: Sequence[Image] = (),
    ) -> Completion[Shape]:
        """Returns a validated reply, or raises ModelError. `system` is the cacheable prefix.

        With `on_text` the call streams: it is handed the whole reply so far, and "" before a retry.
        """

    async def aclose(self) -> None: ...
