"""The base of all data that crosses a stage, a queue or the store."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        ser_json_bytes="base64",
        val_json_bytes="base64",
    )

    def but(self, **changes: Any) -> Self:
        """A validated copy. Models inside it are taken as they are, which keeps this cheap."""
        kept = {name: self.__dict__[name] for name in self.model_fields_set}
        return self.model_validate(kept | changes, by_name=True)
