"""The two networks on ONNX Runtime.

Each text runs alone: nothing is spent on padding, and its result never depends on its neighbours.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from pipeline.checks.local.entailment_weights import EMBEDDINGS, HEADS, POSITIONS, WIDTH

Vectors = NDArray[np.float32]

_MOST_TOKENS = 512


class Entailment(NamedTuple):
    contradiction: float
    entailment: float
    neutral: float


class Encoded(NamedTuple):
    whole: Vectors  # of unit length
    tokens: Vectors  # one row for each token, in its context
    starts: list[int]  # where each token begins in the text


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def _tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    return tokenizer


class Embedder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = _tokenizer(folder / "embedding.tokenizer.json")
        self._session = _session(folder / "embedding.onnx")

    def encode(self, text: str) -> Encoded:
        encoding = self._tokenizer.encode(text)
        ids = np.array([encoding.ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        tokens = self._session.run(None, feed)[0][0]
        whole = tokens.mean(0)
        starts = [start for start, _ in encoding.offsets[1:-1]]
        return Encoded(whole / np.linalg.norm(whole), tokens[1:-1], starts)


class Entailer:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = _tokenizer(folder / "entailment.tokenizer.json")
        self._session = _session(folder / "entailment.onnx")
        self._words = np.memmap(folder / EMBEDDINGS, "<f2", mode="r").reshape(-1, WIDTH)
        self._distances = _distance_rows()

    def rarity(self, word: str) -> int | None:
        """The word's place in the vocabulary, which lists the commonest first."""
        return self._tokenizer.token_to_id(f"▁{word}")

    def entail(self, premise: str, claim: str) -> Entailment:
        ids = self._tokenizer.encode(premise, claim).ids
        rows = self._distances[: len(ids), : len(ids)]
        nearest, shape = rows.min(), (HEADS, *rows.shape)
        feed = {
            "words": np.asarray(self._words[ids], np.float32),
            "nearest": np.array([nearest]),
            "farthest": np.array([rows.max() + 1]),
            "forward": np.broadcast_to(rows - nearest, shape).copy(),
            "backward": np.broadcast_to(rows.T - nearest, shape).copy(),
        }
        return Entailment(*self._session.run(None, feed)[0][0].tolist())


def _distance_rows() -> NDArray[np.int64]:
    """For each pair of positions, DeBERTa's row for their distance: exact nearby, then coarser."""
    apart = np.subtract.outer(np.arange(_MOST_TOKENS), np.arange(_MOST_TOKENS))
    near = POSITIONS // 4
    scaled = np.log(np.maximum(abs(apart), near) / near) / np.log((POSITIONS - 1) / near)
    far = np.sign(apart) * (np.ceil(scaled * (near - 1)) + near)
    rows = np.where(abs(apart) <= near, apart, far) + POSITIONS // 2
    return np.asarray(rows.clip(0, POSITIONS - 1), np.int64)
