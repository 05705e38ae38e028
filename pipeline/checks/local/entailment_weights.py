"""Turns the hub's DeBERTa weights into the files that `entailment.onnx` and its runner read."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

LAYERS, HEADS, HEAD_SIZE, WIDTH, POSITIONS = 12, 6, 64, 384, 512
WEIGHTS, EMBEDDINGS = "entailment.weights", "entailment.embeddings"

Array = NDArray[Any]
Layout = dict[str, tuple[int, tuple[int, ...], str]]  # by name: offset, shape and type

# Seven bits: with eight, the products overflow on processors without VNNI.
_LARGEST = 63
_ROWS_AT_ONCE = 8192


def write_weights(source: Path, folder: Path) -> Layout:
    """The graph finds each tensor by its offset: export it again after any change here."""
    layout: Layout = {}
    with safe_open(source, framework="np") as stored:
        words = stored.get_slice("deberta.embeddings.word_embeddings.weight")
        rows = words.get_shape()[0]
        with (folder / EMBEDDINGS).open("wb") as file:
            for row in range(0, rows, _ROWS_AT_ONCE):
                file.write(words[row : min(rows, row + _ROWS_AT_ONCE)].astype("<f2").tobytes())
        with (folder / WEIGHTS).open("wb") as file:
            for name, tensor in _tensors(stored.get_tensor):
                file.write(bytes(-file.tell() % 64))
                layout[name] = (file.tell(), tensor.shape, tensor.dtype.name)
                file.write(tensor.tobytes())
    return layout


def _tensors(read: Callable[[str], Array]) -> Iterator[tuple[str, Array]]:
    def pair(name: str) -> tuple[Array, Array]:
        return read(f"{name}.weight"), read(f"{name}.bias")

    def exact(name: str, source: str) -> Iterator[tuple[str, Array]]:
        yield from zip((f"{name}.weight", f"{name}.bias"), pair(source), strict=True)

    yield from exact("input", "deberta.embeddings.LayerNorm")
    gain, shift = pair("deberta.encoder.LayerNorm")
    distances = read("deberta.encoder.rel_embeddings.weight")
    distances = distances - distances.mean(1, keepdims=True)
    distances = distances / np.sqrt(distances.var(1, keepdims=True) + 1e-7) * gain + shift
    for layer in range(LAYERS):
        at = f"deberta.encoder.layer.{layer}"
        for part in ("query", "key", "value"):
            weight, bias = pair(f"{at}.attention.self.{part}_proj")
            if part == "query":  # attention's scale, applied once here
                weight, bias = (each / (3 * HEAD_SIZE) ** 0.5 for each in (weight, bias))
            yield from _quantized(f"{layer}.{part}", weight, bias)
            if part != "value":
                projected = (distances @ weight.T + bias).T.reshape(HEADS, HEAD_SIZE, POSITIONS)
                yield f"{layer}.{part}.distances", projected
        yield from _quantized(f"{layer}.mix", *pair(f"{at}.attention.output.dense"))
        yield from exact(f"{layer}.mixed", f"{at}.attention.output.LayerNorm")
        yield from _quantized(f"{layer}.up", *pair(f"{at}.intermediate.dense"))
        yield from _quantized(f"{layer}.down", *pair(f"{at}.output.dense"))
        yield from exact(f"{layer}.output", f"{at}.output.LayerNorm")
    yield from exact("pooler", "pooler.dense")
    yield from exact("classifier", "classifier")


def _quantized(name: str, weight: Array, bias: Array) -> Iterator[tuple[str, Array]]:
    scale = np.abs(weight).max(1) / _LARGEST
    yield f"{name}.weight", np.round(weight.T / scale).astype(np.int8)
    yield f"{name}.scale", scale
    yield f"{name}.bias", bias
