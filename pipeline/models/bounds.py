"""Bounds for a reply's fields. They stop a small model from looping, and reject no reply."""

from typing import Any

from pydantic import Field


def items(most: int) -> Any:
    return Field(json_schema_extra={"maxItems": most})


def letters(most: int) -> Any:
    return Field(json_schema_extra={"maxLength": most})
