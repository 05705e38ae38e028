"""Fetches the two models from the hub, prepares them, and tells when the result is damaged."""

import hashlib
import json
import shutil
import zlib
from pathlib import Path

from pipeline.text.words import load_words

_PINS = load_words(__package__, "pins.toml")
ENTAILMENT_REPO = _PINS["sources"]["weights"]["repo"]
ENTAILMENT_REVISION = _PINS["sources"]["weights"]["revision"]

# A new number whenever the graph or the layout of its weights changes.
PREPARED = "fact-check-1"
_CHECKSUMS = "checksums.json"


def download() -> dict[str, Path]:
    """Into the hub's own cache, which shows progress and copes with several processes."""
    return {name: _fetch(**source) for name, source in _PINS["sources"].items()}


def _fetch(repo: str, revision: str, path: str, sha256: str) -> Path:
    from huggingface_hub import hf_hub_download

    for again in (False, True):  # the hub's cache can be damaged too
        fetched = Path(hf_hub_download(repo, path, revision=revision, force_download=again))
        with fetched.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() == sha256:
                return fetched
    raise ValueError(f"{path} of {repo} is not the file that was expected")


def intact(folder: Path) -> bool:
    """Whether every file is as it was prepared. Damaged weights would still load, and judge."""
    try:
        recorded = folder / _CHECKSUMS
        expected = json.loads(recorded.read_bytes()) if recorded.exists() else _PINS["prepared"]
        return bool(_checksums(folder) == expected)
    except (OSError, ValueError):
        return False


def _checksums(folder: Path) -> dict[str, int]:
    checksums = dict.fromkeys(_PINS["prepared"], 0)
    for name in checksums:
        with (folder / name).open("rb") as file:
            while block := file.read(1 << 20):
                checksums[name] = zlib.crc32(block, checksums[name])
    return checksums


def prepare(downloaded: dict[str, Path], folder: Path) -> None:
    """The folder appears whole or not at all, whoever else is starting and whoever is killed."""
    from filelock import FileLock

    from pipeline.checks.local.entailment_weights import write_weights

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if intact(folder):
            return
        partial = folder.with_suffix(".partial")
        partial.mkdir(exist_ok=True)
        for name in downloaded.keys() - {"weights"}:
            shutil.copyfile(downloaded[name], partial / name)
        shutil.copyfile(Path(__file__).with_name("entailment.onnx"), partial / "entailment.onnx")
        write_weights(downloaded["weights"], partial)
        (partial / _CHECKSUMS).write_text(json.dumps(_checksums(partial)))
        if folder.exists():
            shutil.rmtree(folder)
        partial.rename(folder)
