"""A model for each role, each behind the limiter, a deadline and retries."""

import asyncio
import random
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from pipeline.models.base import Completion, Image, Model, ModelError, Retry, Shape
from pipeline.models.client import Call, Client, Usage
from pipeline.models.limiter import FairLimiter
from pipeline.models.schemas import parse_reply
from pipeline.models.settings import ROLES, Endpoint, ModelSettings, Role

_PAUSES = (0.3, 1.0, 3.0, 6.0, 10.0)
_RETRIES: dict[Retry, int] = {"never": 0, "briefly": 2, "patiently": len(_PAUSES)}
# Tokens for thinking and for a reply to short notes.
_ROOM: dict[Role, int] = {
    "gate": 3000,
    "writer": 4000,
    "checker": 3000,
    "judge": 2000,
    "challenger": 2000,
}
_THINKING = {None: 1, "low": 1, "medium": 2, "high": 4}


@dataclass(frozen=True)
class Models:
    gate: Model
    writer: Model
    checker: Model
    judge: Model
    challenger: Model

    @property
    def distinct(self) -> list[Model]:
        return list({model.label: model for model in vars(self).values()}.values())

    async def aclose(self) -> None:
        for model in self.distinct:
            await model.aclose()


@dataclass(frozen=True)
class _RoleModel:
    role: Role
    client: Client
    limiter: FairLimiter
    settings: ModelSettings

    @property
    def label(self) -> str:
        return self.client.endpoint.label

    async def ask(
        self,
        system: str,
        user: str,
        shape: type[Shape],
        *,
        on_text: Callable[[str], None] | None = None,
        images: Sequence[Image] = (),
    ) -> Completion[Shape]:
        call = Call(system, user, shape, images, self._max_tokens(user), on_text is not None)
        # The SDKs' own retries would wait out a Retry-After of any length.
        retries, patience = 0, self.settings.draftgate_model_patience
        while True:
            try:
                text, usage = await self._try(call, on_text)
                return Completion(parse_reply(text, shape), *usage)
            except ModelError as error:
                if error.fault == "truncated" and self._has_more_room(call):
                    call, pause = replace(call, max_tokens=self.settings.draftgate_max_tokens), 0.0
                elif (pause := _pause(error, retries)) > patience:
                    raise
            if on_text:
                on_text("")
            retries, patience = retries + 1, patience - pause
            await asyncio.sleep(pause)

    def _max_tokens(self, user: str) -> int:
        """A provider may count all of it against the rate limit, however short the reply."""
        room = _ROOM[self.role] * _THINKING[self.settings.draftgate_effort]
        return min(room + len(user.encode()) // 2, self.settings.draftgate_max_tokens)

    def _has_more_room(self, call: Call) -> bool:
        # A small model that runs on for so long is looping.
        is_hosted = not self.client.endpoint.is_self_hosted
        return is_hosted and call.max_tokens < self.settings.draftgate_max_tokens

    async def _try(self, call: Call, on_text: Callable[[str], None] | None) -> tuple[str, Usage]:
        text, usage = "", Usage()
        try:
            async with (
                self.limiter.slot(),
                asyncio.timeout(self.settings.draftgate_model_timeout),
                aclosing(self.client.reply(call)) as pieces,
            ):
                async for piece in pieces:
                    if isinstance(piece, Usage):
                        usage = piece
                    elif piece:
                        text += piece
                        if on_text:
                            on_text(text)
        except TimeoutError:
            raise ModelError("timeout") from None
        return text, usage

    async def aclose(self) -> None:
        await self.client.aclose()


def _pause(error: ModelError, retries: int) -> float:
    """Seconds until the next try; infinite where there is none."""
    if retries >= min(_RETRIES[error.retry], len(_PAUSES)):
        return float("inf")
    # Calls that were turned away together should not come back together.
    return max(_PAUSES[retries] * random.uniform(0.75, 1), error.retry_after)


def build_models(settings: ModelSettings, limiter: FairLimiter | None = None) -> Models | None:
    """None where no model is set. Opens no connection."""
    labels = {role: settings.model_for(role) for role in ROLES}
    if not labels["writer"]:
        return None
    limiter = limiter or FairLimiter(settings.draftgate_model_concurrency)
    clients = {label: _client(settings.endpoint(label), settings) for label in {*labels.values()}}
    return Models(
        **{role: _RoleModel(role, clients[labels[role]], limiter, settings) for role in ROLES}
    )


def _client(endpoint: Endpoint, settings: ModelSettings) -> Client:
    # Each SDK is slow to import, so only the one in use is.
    if endpoint.provider == "anthropic":
        from pipeline.models.claude import Claude

        return Claude(endpoint, settings)
    from pipeline.models.compatible import Compatible

    return Compatible(endpoint, settings)
