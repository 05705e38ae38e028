"""The usual way to check a draft, as the benchmarks' baseline. Needs sentence-transformers."""

from pipeline.checks.local.files import ENTAILMENT_REPO, ENTAILMENT_REVISION
from pipeline.text.sentences import split_sentences

CONTRADICTION = 0


class UsualCheck:
    """PyTorch on one thread: MiniLM's similarity, and entailment of each sentence by all notes."""

    def __init__(self) -> None:
        import torch
        from sentence_transformers import CrossEncoder, SentenceTransformer

        torch.set_num_threads(1)
        self._embedder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
        self._entailer = CrossEncoder(ENTAILMENT_REPO, revision=ENTAILMENT_REVISION, device="cpu")

    def check(self, notes: str, text: str) -> tuple[float, bool]:
        """The similarity of the text to its notes, and whether no sentence contradicts them."""
        vectors = self._embedder.encode([notes, text], normalize_embeddings=True)
        labels = self.labels([(notes, sentence) for sentence in split_sentences(text)])
        return float(vectors[0] @ vectors[1]), CONTRADICTION not in labels

    def labels(self, pairs: list[tuple[str, str]]) -> list[int]:
        return [int(scores.argmax()) for scores in self._entailer.predict(pairs)]
