"""From a key or an Ollama address to a model that answers and is saved in `.env`."""

import asyncio
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from dotenv import set_key
from pydantic import ValidationError

from pipeline.errors import UserError
from pipeline.models.base import ModelError
from pipeline.models.probe import explain, probe_models
from pipeline.models.settings import BASE_URLS, CLAUDE_WRITER, ModelSettings

ENV_FILE = Path(".env")
# A bare "sk-" is not among them: several vendors use it, and a key must not go to the wrong one.
_KEY_PREFIXES = {
    "anthropic": ("sk-ant-",),
    "openai": ("sk-proj-", "sk-svcacct-"),
    "openrouter": ("sk-or-",),
    "gemini": ("AIza",),
    "nvidia": ("nvapi-",),
}
_USUAL_MODELS = {
    "anthropic": CLAUDE_WRITER.partition(":")[2],
    "openai": "gpt-6.2-sol",
    "gemini": "gemini-flash-latest",
}
_ADDRESS = re.compile(r"https?://.*|localhost|[\w.-]+:\d+(/.*)?")
# What every reader of `.env` takes as it stands, without quotes.
_PLAIN = re.compile(r"[\w.:/@+=~\[\]-]{1,500}", re.ASCII)


@dataclass(frozen=True)
class Question:
    """What must be known before going on. Call `set_up` again with its answer under `name`."""

    name: Literal["provider", "model", "workspace"]
    text: str
    choices: tuple[str, ...] = ()


async def set_up(answers: Mapping[str, str]) -> Question | ModelSettings:
    """`answers["key"]` is a key or an address. Nothing is saved unless the model answers."""
    key, provider, model, workspace = (
        answers.get(name, "").strip() for name in ("key", "provider", "model", "workspace")
    )
    if not key:
        raise UserError("Paste an API key, or the address of Ollama.")
    if _ADDRESS.fullmatch(key):
        provider, values = "ollama", {"OLLAMA_BASE_URL": _ollama_url(key)}
    else:
        told = (name for name, prefixes in _KEY_PREFIXES.items() if key.startswith(prefixes))
        if (provider := next(told, provider)) not in _KEY_PREFIXES:
            return Question("provider", "Which provider is this key for?", tuple(_KEY_PREFIXES))
        values = {f"{provider.upper()}_API_KEY": key}
    if workspace:
        values["ANTHROPIC_WORKSPACE_ID"] = workspace
    if not (chosen := model or _USUAL_MODELS.get(provider)):
        return await _which_model(provider, _settings_with(values))
    values["DRAFTGATE_MODEL"] = f"{provider}:{chosen}"
    settings = _settings_with(values)
    failed = next((probe for probe in await probe_models(settings) if not probe.ok), None)
    if failed is None:
        await asyncio.to_thread(_save, values)
        return settings
    if failed.fault == "workspace" and not workspace:
        return Question("workspace", "Which workspace is the key for? Its id starts with wrkspc_.")
    if failed.fault == "unknown_model" and not model and provider != "anthropic":
        return await _which_model(provider, settings)
    raise UserError(f"Nothing was saved. {failed.detail}")


def _ollama_url(address: str) -> str:
    if "://" not in address:
        address = f"http://{address}" if ":" in address else BASE_URLS["ollama"]
    return f"{address.rstrip('/').removesuffix('/v1')}/v1"


def _settings_with(values: Mapping[str, str]) -> ModelSettings:
    for name, value in values.items():
        if not _PLAIN.fullmatch(value):
            raise UserError(f"That cannot be {name}: it has a space or an unusual character.")
        if os.environ.get(name, "") not in ("", value):
            raise UserError(f"{name} is set in the environment, which wins over .env. Unset it.")
    changes = {name.lower(): value for name, value in values.items()}
    try:
        return ModelSettings.model_validate(ModelSettings.load().model_dump() | changes)
    except ValidationError:
        raise UserError(f"Give the address in the form {BASE_URLS['ollama']}.") from None


async def _which_model(provider: str, settings: ModelSettings) -> Question:
    from pipeline.models.compatible import list_models  # slow to import

    endpoint = settings.endpoint(f"{provider}:")
    try:
        names = await list_models(endpoint)
    except ModelError as error:
        raise UserError(f"Nothing was saved. {explain(error, endpoint)}") from None
    if not names and provider == "ollama":
        raise UserError("Ollama has no model yet. Get one with `ollama pull NAME`, and try again.")
    return Question("model", "Which model should write?", tuple(names))


def _save(values: Mapping[str, str]) -> None:
    try:
        ENV_FILE.touch(0o600)
        ENV_FILE.chmod(0o600)
        for name, value in values.items():
            set_key(ENV_FILE, name, value, quote_mode="never", follow_symlinks=True)
    except OSError as error:
        where = ENV_FILE.absolute()
        raise UserError(f"The model answers, but {where} is not saved: {error.strerror}.") from None
