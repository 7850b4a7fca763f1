"""Scoring an upload in a thread, so that it goes on while its page is used or closed."""

import threading
from pathlib import Path

from anchorlens.bundle.reading import Bundle
from anchorlens.datasets.pairs import PairSet
from anchorlens.encoders.service import model_service
from anchorlens.encoders.spec import Embedding
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.scoring import score_bundle
from anchorlens.text.usage import Usage
from anchorlens.workspace.uploads import Upload

MAX_JOBS = 16

_JOBS: dict[Path, "ScoringJob"] = {}
_LOCK = threading.Lock()


class ScoringJob:
    def __init__(self, bundle: Bundle, pairs: PairSet, out: Path) -> None:
        self.done = 0
        self.total = len(pairs.pairs)
        self.failure: str | None = None
        self.model = model_service(bundle.encoder)
        self._cancelled = False
        self._thread = threading.Thread(target=self._run, args=(bundle, pairs, out), name="scoring", daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def cancel(self) -> None:
        self._cancelled = True

    def _encode(self, usages: list[Usage]) -> list[Embedding]:
        if self._cancelled:
            raise AnchorlensError("Scoring was cancelled.")
        return self.model.encode_uncached(usages, background=True)

    def _advance(self, pairs: int) -> None:
        self.done += pairs

    def _run(self, bundle: Bundle, pairs: PairSet, out: Path) -> None:
        try:
            score_bundle(bundle, pairs, self._encode, self._advance).save(out)
        except Exception as error:  # too little memory, say; nobody else could report it
            self.failure = str(error) or type(error).__name__


def job_for(upload: Upload, bundle: Bundle) -> ScoringJob | None:
    return _JOBS.get(upload.scores_path(bundle))


def start_scoring(upload: Upload, bundle: Bundle, pairs: PairSet) -> None:
    out = upload.scores_path(bundle)
    with _LOCK:
        for path, job in list(_JOBS.items()):
            if not job.running:
                del _JOBS[path]
        if out in _JOBS:
            return
        if len(_JOBS) >= MAX_JOBS:
            raise AnchorlensError(f"{MAX_JOBS} files are being scored already. Try again in a few minutes.")
        model_service(bundle.encoder).start()
        _JOBS[out] = ScoringJob(bundle, pairs, out)


def discard(upload: Upload) -> None:
    """Stop an upload's jobs, and delete it. Tags and notes on its pairs stay."""
    for path, job in list(_JOBS.items()):
        if path.parent == upload.folder:
            job.cancel()
    upload.remove()
