"""The two small models that the fact checks use, and whether they are there yet."""

import atexit
import logging
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from platformdirs import user_cache_path

from pipeline.checks.local import files as model_files
from pipeline.errors import UserError
from pipeline.settings import EnvSettings

if TYPE_CHECKING:
    from pipeline.checks.local.networks import Embedder, Encoded, Entailer, Entailment, Vectors

log = logging.getLogger(__name__)

_RETRY_SECONDS = 300
_FETCHING = "Fetching the fact-check models (about 300 MB, once)."
_DAMAGED = "The fact-check models are damaged. Preparing them again."


class LocalModelSettings(EnvSettings):
    draftgate_local_models: Literal["on", "off"] = "on"
    draftgate_models_dir: Path | None = None


class LocalModels:
    """Safe to share between threads. Nothing is read or fetched before `load`."""

    def __init__(self, settings: LocalModelSettings | None = None) -> None:
        settings = settings or LocalModelSettings.load()
        parent = settings.draftgate_models_dir or user_cache_path("draftgate") / "models"
        self.enabled = settings.draftgate_local_models == "on"
        self.folder = parent.expanduser() / model_files.PREPARED
        self.problem = ""  # why the last attempt to load failed
        self._networks: tuple[Embedder, Entailer] | None = None
        self._loading = threading.Lock()
        self._exiting = threading.Event()

    @property
    def ready(self) -> bool:
        return self._networks is not None

    @property
    def downloaded(self) -> bool:
        return self.folder.is_dir()

    def load(self) -> None:
        """Waits for the models, with progress on standard error the first time."""
        if not self.enabled or self.ready:
            return
        try:
            files = None
            if not model_files.intact(self.folder):
                log.warning(_DAMAGED if self.downloaded else _FETCHING)
                files = model_files.download()
            with self._loading:
                if not self.ready and not self._exiting.is_set():
                    self._open(files)
        # The hub, the disk and the runtime share no narrower kind of error.
        except Exception as error:
            damaged = self.downloaded and not model_files.intact(self.folder)
            remedy = f"The files in {self.folder} are damaged. " * damaged + (
                "Run `draftgate download-models` where huggingface.co can be reached, "
                "and set DRAFTGATE_MODELS_DIR to a copy of its folder."
            )
            cause = str(error).partition("\n")[0][:200] or type(error).__name__
            self.problem = (
                f"The fact-check models could not be loaded ({cause}). {remedy} "
                "DRAFTGATE_LOCAL_MODELS=off checks values and words only."
            )
            raise UserError(self.problem) from error
        self.problem = ""

    def load_in_background(self) -> None:
        if self.enabled and not self.ready:
            atexit.register(self._stop)
            threading.Thread(target=self._keep_trying, name="local-models", daemon=True).start()

    def embed(self, texts: Sequence[str]) -> "Vectors":
        """One row of unit length for each text, so that a dot product is a similarity."""
        import numpy as np

        return np.array([self.encode(text).whole for text in texts], np.float32).reshape(-1, 384)

    def encode(self, text: str) -> "Encoded":
        return self._loaded()[0].encode(text)

    def entail(self, pairs: Sequence[tuple[str, str]]) -> "list[Entailment]":
        """For each premise and claim: the chances of contradiction, entailment and neither."""
        return [self._loaded()[1].entail(premise, claim) for premise, claim in pairs]

    def is_name(self, word: str, *, opens_sentence: bool) -> bool:
        """Whether English mostly writes this word with its capital."""
        capital, small = (self._loaded()[1].rarity(each) for each in (word, word.lower()))
        if capital is None:
            return small is None and not opens_sentence
        return small is None or small > capital * (4 if opens_sentence else 1.5)

    def _loaded(self) -> "tuple[Embedder, Entailer]":
        if self._networks is None:
            raise RuntimeError("The local models are not loaded: check `ready` first.")
        return self._networks

    def _open(self, files: dict[str, Path] | None) -> None:
        from pipeline.checks.local.networks import Embedder, Entailer

        if files:
            model_files.prepare(files, self.folder)
        self._networks = Embedder(self.folder), Entailer(self.folder)

    def _keep_trying(self) -> None:
        while not self.ready and not self._exiting.is_set():
            try:
                self.load()
            except UserError as error:
                log.warning("%s", error)
                self._exiting.wait(_RETRY_SECONDS)

    def _stop(self) -> None:
        # A thread that is inside native code when Python ends takes the process down with it.
        self._exiting.set()
        with self._loading:
            pass
