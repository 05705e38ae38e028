"""The house style: a team's TOML file over the bundled default."""

import tomllib
import unicodedata
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    Field,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from pipeline.errors import UserError
from pipeline.frozen import Frozen
from pipeline.jsonl import describe
from pipeline.request import Format
from pipeline.settings import EnvSettings
from pipeline.style.admin import Approval, SharedAddress
from pipeline.style.manners import bundled
from pipeline.style.message_types import MessageType, load_types
from pipeline.text.decode import decode_text

Words = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1),
    AfterValidator(lambda text: unicodedata.normalize("NFC", text)),
]
RuleName = Literal["banned", "preferred", "superlatives", "promises", "max_words"]

Shape = TypeVar("Shape", bound=Frozen)


class StyleSettings(EnvSettings):
    draftgate_style: Path | None = None


class Rubric(Frozen):
    """A rule in plain words, which a model checks."""

    name: Words
    text: Words
    required: bool = False
    types: tuple[str, ...] = ()  # empty: every type


class Rules(Frozen):
    """What code checks."""

    banned: tuple[Words, ...] = ()
    superlatives: tuple[Words, ...] = ()
    promises: tuple[Words, ...] = ()
    preferred: dict[Words, Words] = Field(default_factory=dict)  # what to avoid: what to write
    max_words: int | None = Field(default=None, gt=0)
    footer: Annotated[str, StringConstraints(strip_whitespace=True)] = ""
    footer_formats: tuple[Format, ...] = ("email",)
    required: tuple[RuleName, ...] = ()

    @field_validator("preferred")
    @classmethod
    def _holds_no_stray_key(cls, terms: dict[str, str]) -> dict[str, str]:
        # TOML gives every later line to the table above it, which would drop a footer in silence.
        if "footer" in terms:
            raise ValueError("`footer` belongs above the first [table]")
        return terms


class Style(Rules):
    rubrics: tuple[Rubric, ...] = ()
    by_type: dict[str, Rules] = Field(default_factory=dict)
    own_types: tuple[MessageType, ...] = Field(default=(), alias="types")
    approval: Approval = Approval()
    lists: tuple[SharedAddress, ...] = ()
    senders: tuple[SharedAddress, ...] = ()

    @model_validator(mode="after")
    def _names_only_known_types(self) -> Self:
        known = self.types
        named = {"by_type": tuple(self.by_type), "approval.types": self.approval.types}
        named |= {f"rubrics.{n}.types": rubric.types for n, rubric in enumerate(self.rubrics, 1)}
        for key, names in named.items():
            if unknown := [name for name in names if name not in known]:
                choices = ", ".join(known)
                raise ValueError(f"`{key}`: `{unknown[0]}` is not a message type ({choices})")
        return self

    @field_validator("rubrics", "own_types", "lists", "senders")
    @classmethod
    def _names_each_once(cls, rows: tuple[Any, ...]) -> tuple[Any, ...]:
        names = [row.name.casefold() for row in rows]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"the name `{twice}` is used twice")
        return rows

    @cached_property
    def types(self) -> dict[str, MessageType]:
        """The bundled message types and the team's own, by name."""
        return load_types(self.own_types)

    def rules_for(self, message_type: str) -> Rules:
        """A type's lists add to the general ones; its length and footer replace them."""
        own = self.by_type.get(message_type)
        if own is None:
            return self
        added = ("banned", "superlatives", "promises", "required")
        merged = {key: getattr(own, key) for key in own.model_fields_set}
        merged |= {key: getattr(self, key) + getattr(own, key) for key in added}
        return self.but(**merged | {"preferred": self.preferred | own.preferred})

    def rubrics_for(self, message_type: str) -> tuple[Rubric, ...]:
        rubrics = [r for r in self.rubrics if not r.types or message_type in r.types]
        kind = next((kind for kind in self.own_types if kind.name == message_type), None)
        if kind and kind.rubric and all(rubric.name != kind.name for rubric in rubrics):
            rubrics.append(Rubric(name=kind.name, text=kind.rubric))
        return tuple(rubrics)


def load_style(path: Path | None = None) -> Style:
    path = path or StyleSettings.load().draftgate_style
    return over_defaults(Style, "default.toml", path, "DRAFTGATE_STYLE")


def over_defaults(shape: type[Shape], defaults: str, path: Path | None, setting: str) -> Shape:
    """A team's file, key by key over the bundled one."""
    theirs = read_toml(path, setting) if path else {}
    try:
        return shape.model_validate(bundled(defaults) | theirs)
    except ValidationError as error:
        raise UserError(f"{path}: {describe(error)}") from None


def read_toml(path: Path, setting: str) -> dict[str, Any]:
    try:
        return tomllib.loads(decode_text(str(path), path.expanduser().read_bytes()))
    except OSError as error:
        raise UserError(f"{setting}: cannot read {path}: {error.strerror}.") from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}") from None
