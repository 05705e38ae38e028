"""Tries each configured model with one tiny call, and names the setting to fix."""

import asyncio
from typing import NamedTuple

from pydantic import BaseModel

from pipeline.models.base import Fault, Model, ModelError
from pipeline.models.roles import build_models
from pipeline.models.settings import ROLES, Endpoint, ModelSettings

# Someone is waiting at a prompt, but a local model may have to be loaded first.
_LIMITS = {"draftgate_model_timeout": 40, "draftgate_model_patience": 2}
_LONGEST_REASON = 400
_ADVICE: dict[Fault, str] = {
    "credentials": "Check {provider}_API_KEY.",
    "workspace": "Set ANTHROPIC_WORKSPACE_ID to its id, which starts with wrkspc_.",
    "credit": "Check the billing of the account that {provider}_API_KEY belongs to.",
    "rate_limited": "Try again later, or raise the account's limits.",
    "unavailable": "Try again later.",
    "unreachable": "Check {provider}_BASE_URL.",
    "timeout": "Check {provider}_BASE_URL.",
}


class Probe(NamedTuple):
    name: str
    detail: str
    fault: Fault | None = None

    @property
    def ok(self) -> bool:
        return self.fault is None


class Ready(BaseModel):
    ready: bool


async def probe_models(settings: ModelSettings) -> list[Probe]:
    """Empty where no model is set."""
    if (models := build_models(settings.model_copy(update=_LIMITS))) is None:
        return []
    try:
        return await asyncio.gather(*(_probe(model, settings) for model in models.distinct))
    finally:
        await models.aclose()


def explain(error: ModelError, endpoint: Endpoint, named_by: str = "DRAFTGATE_MODEL") -> str:
    """For the admin, and only of a call that held no notes: it quotes the provider."""
    advice = _ADVICE.get(error.fault, "Check {model} and {provider}_BASE_URL.")
    reason = _without_key(error.reason, endpoint.key.get_secret_value())
    said = f' It says: "{reason}"' if reason else ""
    return f"{error}{said} {advice.format(provider=endpoint.provider.upper(), model=named_by)}"


async def _probe(model: Model, settings: ModelSettings) -> Probe:
    roles = [role for role in ROLES if settings.model_for(role) == model.label]
    try:
        await model.ask("This is a connection test.", "Are you ready?", Ready)
    except ModelError as error:
        is_main = "writer" in roles and not settings.draftgate_writer_model
        named_by = "DRAFTGATE_MODEL" if is_main else f"DRAFTGATE_{roles[0].upper()}_MODEL"
        detail = explain(error, settings.endpoint(model.label), named_by)
        return Probe(model.label, detail, error.fault)
    return Probe(model.label, f"Answers, as {', '.join(roles)}.")


def _without_key(reason: str, key: str) -> str:
    # OpenAI quotes a wrong key with its middle starred out.
    words = ("[the key]" if key in word or "***" in word else word for word in reason.split())
    return " ".join(words)[:_LONGEST_REASON]
