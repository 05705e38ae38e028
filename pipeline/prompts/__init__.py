"""The prompts, one text file each. A prompt's version is the hash of its text."""

from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.resources import files


@dataclass(frozen=True)
class Prompt:
    text: str
    version: str

    def followed_by(self, more: "Prompt") -> "Prompt":
        return Prompt(f"{self.text}\n{more.text}", f"{self.version}+{more.version}")


@cache
def load_prompt(*names: str) -> Prompt:
    """Joins the named files. The first gives the prompt its name."""
    folder = files(__name__)
    text = "\n".join((folder / f"{name}.txt").read_text("utf-8") for name in names)
    return Prompt(text, f"{names[0]}@{sha256(text.encode()).hexdigest()[:8]}")
