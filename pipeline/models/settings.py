"""Which model plays which role, and how each provider is reached."""

from dataclasses import dataclass
from ipaddress import ip_address
from typing import Literal, get_args
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator

from pipeline.errors import UserError
from pipeline.settings import EnvSettings

Role = Literal["gate", "writer", "checker", "judge", "challenger"]
ROLES: tuple[Role, ...] = get_args(Role)

BASE_URLS = {
    "anthropic": "https://api.anthropic.com",
    "openai": "https://api.openai.com/v1",
    "openrouter": "https://openrouter.ai/api/v1",
    "ollama": "http://localhost:11434/v1",
    "gemini": "https://generativelanguage.googleapis.com/v1beta/openai/",
    "nvidia": "https://integrate.api.nvidia.com/v1",
}
CLAUDE_WRITER = "anthropic:claude-sonnet-5-6"
CLAUDE_CHECKER = "anthropic:claude-haiku-5-5"


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    base_url: str
    key: SecretStr

    @property
    def label(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def is_self_hosted(self) -> bool:
        """Ollama, or a compatible server such as llama.cpp on this machine or its network."""
        if self.provider != "openai":
            return self.provider == "ollama"
        host = urlsplit(self.base_url).hostname or ""
        try:
            return not ip_address(host).is_global
        except ValueError:
            return "." not in host or host.endswith((".local", ".internal", ".lan"))


class ModelSettings(EnvSettings):
    draftgate_model: str = ""
    draftgate_gate_model: str = ""
    draftgate_writer_model: str = ""
    draftgate_checker_model: str = ""
    draftgate_judge_model: str = ""
    draftgate_challenger_model: str = ""

    draftgate_variants: int = Field(2, ge=1, le=5)
    draftgate_judge: bool = False
    draftgate_debate: bool = False

    draftgate_temperature: float | None = Field(None, ge=0, le=2)
    draftgate_top_p: float | None = Field(None, gt=0, le=1)
    draftgate_seed: int | None = None
    draftgate_effort: Literal["low", "medium", "high"] | None = None
    draftgate_max_tokens: int = Field(16_000, gt=0)
    draftgate_model_timeout: float = Field(120, gt=0)
    draftgate_model_patience: float = Field(30, ge=0)
    draftgate_draft_timeout: float = Field(300, gt=0)
    draftgate_model_concurrency: int = Field(32, gt=0)
    ollama_context_length: int = Field(4096, gt=0)

    anthropic_api_key: SecretStr | None = None
    anthropic_base_url: str = BASE_URLS["anthropic"]
    anthropic_workspace_id: str = ""
    openai_api_key: SecretStr | None = None
    openai_base_url: str = BASE_URLS["openai"]
    openrouter_api_key: SecretStr | None = None
    openrouter_base_url: str = BASE_URLS["openrouter"]
    ollama_api_key: SecretStr | None = None
    ollama_base_url: str = BASE_URLS["ollama"]
    gemini_api_key: SecretStr | None = None
    gemini_base_url: str = BASE_URLS["gemini"]
    nvidia_api_key: SecretStr | None = None
    nvidia_base_url: str = BASE_URLS["nvidia"]

    @field_validator("draftgate_model", *(f"draftgate_{role}_model" for role in ROLES))
    @classmethod
    def _names_a_provider(cls, value: str) -> str:
        provider, _, model = (part.strip() for part in value.partition(":"))
        if provider.lower() in ("", "none") and not model:
            return provider.lower()
        if provider.lower() not in BASE_URLS or not model:
            raise ValueError(f"use none, or PROVIDER:MODEL with one of {', '.join(BASE_URLS)}")
        return f"{provider.lower()}:{model}"

    @field_validator(*(f"{provider}_base_url" for provider in BASE_URLS))
    @classmethod
    def _is_a_web_address(cls, value: str) -> str:
        if not value.startswith(("http://", "https://")) or not urlsplit(value).hostname:
            raise ValueError("must start with http:// or https://")
        return value

    def model_for(self, role: Role) -> str:
        """`provider:model`, or an empty string where no model is set."""
        default = CLAUDE_WRITER if self.anthropic_api_key else "none"
        main = self.draftgate_model or self.draftgate_writer_model or default
        if main == "none":
            return ""
        chosen: str = getattr(self, f"draftgate_{role}_model")
        if chosen == "none":
            raise UserError(f"DRAFTGATE_{role.upper()}_MODEL cannot be none. Leave it unset.")
        is_claude_checker = role == "checker" and main.startswith("anthropic:claude-")
        return chosen or (CLAUDE_CHECKER if is_claude_checker else main)

    def endpoint(self, label: str) -> Endpoint:
        provider, _, model = label.partition(":")
        base_url: str = getattr(self, f"{provider}_base_url")
        key: SecretStr | None = getattr(self, f"{provider}_api_key")
        if key is None and provider != "ollama" and base_url == BASE_URLS[provider]:
            raise UserError(f"Set {provider.upper()}_API_KEY to use {label}.")
        # A server of one's own often needs no key, but the SDKs insist on one.
        return Endpoint(provider, model, base_url, key or SecretStr("unused"))
