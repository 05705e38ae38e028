"""Fetches the two models from the hub and prepares them, once."""

import shutil
from pathlib import Path

ENTAILMENT_REPO = "cross-encoder/nli-deberta-v3-xsmall"
EMBEDDING_REPO = "Xenova/all-MiniLM-L6-v2"

# A new number whenever the graph or the layout of its weights changes.
PREPARED = "fact-check-1"
_AS_THEY_COME = {
    "embedding.onnx": (EMBEDDING_REPO, "onnx/model_quantized.onnx"),
    "embedding.tokenizer.json": (EMBEDDING_REPO, "tokenizer.json"),
    "entailment.tokenizer.json": (ENTAILMENT_REPO, "tokenizer.json"),
}


def download() -> dict[str, Path]:
    """Into the hub's own cache, which shows progress and copes with several processes."""
    from huggingface_hub import hf_hub_download

    wanted = {**_AS_THEY_COME, "weights": (ENTAILMENT_REPO, "model.safetensors")}
    return {name: Path(hf_hub_download(*source)) for name, source in wanted.items()}


def prepare(downloaded: dict[str, Path], folder: Path) -> None:
    """The folder appears whole or not at all, whoever else is starting and whoever is killed."""
    from filelock import FileLock

    from pipeline.checks.local.entailment_weights import write_weights

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if folder.exists():
            return
        partial = folder.with_suffix(".partial")
        partial.mkdir(exist_ok=True)
        for name in _AS_THEY_COME:
            shutil.copyfile(downloaded[name], partial / name)
        shutil.copyfile(Path(__file__).with_name("entailment.onnx"), partial / "entailment.onnx")
        write_weights(downloaded["weights"], partial)
        partial.rename(folder)
