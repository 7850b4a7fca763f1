"""One copy of each model for the whole process, loaded on demand or in the background."""

import gc
import threading
from collections import OrderedDict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from anchorlens.encoders.queue import RequestQueue, small_batches
from anchorlens.encoders.spec import Embedding, EncoderSpec
from anchorlens.errors import ModelUnavailableError
from anchorlens.text.usage import Usage

if TYPE_CHECKING:
    from anchorlens.encoders.encoder import Encoder

CACHED_EMBEDDINGS = 4096


class ModelService:
    """`stage` and `share` say how far loading has come, and `failure` why it stopped."""

    def __init__(self, spec: EncoderSpec) -> None:
        self.spec = spec
        self.stage, self.share = "Preparing the model", 0.05
        self.failure: str | None = None
        self._encoder: Encoder | None = None
        self._thread: threading.Thread | None = None
        self._embeddings: OrderedDict[str, Embedding] = OrderedDict()
        self._loading, self._state = threading.Lock(), threading.Lock()
        self._turns: RequestQueue | None = None
        self._wanted = threading.Event()

    @property
    def ready(self) -> bool:
        return self._encoder is not None

    @property
    def started(self) -> bool:
        return self._thread is not None

    def start(self, again: bool = False, delay: float = 0) -> None:
        """Begin loading in a thread, once. With `again`, try anew after a failure. A call without a delay ends one."""
        if not delay:
            self._wanted.set()
        with self._state:
            if self._thread is None or (again and self.failure):
                self.failure, self._turns = None, self._turns or RequestQueue()
                self._thread = threading.Thread(
                    target=self._load_quietly, args=(delay,), name="model loader", daemon=True
                )
                self._thread.start()

    def encoder(self) -> "Encoder":
        """The encoder, waiting for it or loading it here."""
        with self._loading:
            if self._encoder is None:
                try:
                    from anchorlens.encoders.encoder import Encoder

                    self._report("Loading the model", 0.5)
                    spec = self.spec
                    # Typed sentences are few. In bf16 their cosines would shift in the third decimal with
                    # whatever shared their batch.
                    self._encoder = Encoder(
                        spec.model, spec.layers, revision=spec.revision, dtype="float32", report=self._report
                    )
                except ModelUnavailableError:
                    raise
                except Exception as error:  # a broken torch, too little memory: the rest of the app still works
                    raise ModelUnavailableError(f"The model {self.spec.model} could not be started: {error}") from error
            return self._encoder

    def encode_uncached(
        self, usages: Sequence[Usage], background: bool = False, layers: Sequence[int] | None = None
    ) -> list[Embedding]:
        """Once the app has started the model, its visitors take turns, and only a first helping is urgent."""
        encoder = self.encoder().per_layer(layers) if layers else self.encoder()
        if self._turns is None:
            return encoder.encode(usages)
        found: dict[Usage, Embedding] = {}
        for part in small_batches(usages, encoder.batch_tokens // 2):
            found.update(zip(part, self._turns.take(encoder.encode, part, background or bool(found)), strict=True))
        return [found[usage] for usage in usages]

    def encode(self, usages: Sequence[Usage]) -> list[Embedding]:
        """Encode usages, remembering the most recent."""
        with self._state:
            known = {u: self._embeddings[u.key] for u in usages if u.key in self._embeddings}
        if new := [usage for usage in dict.fromkeys(usages) if usage not in known]:
            known.update(zip(new, self.encode_uncached(new), strict=True))
        with self._state:
            for usage, embedding in list(known.items())[-CACHED_EMBEDDINGS:]:
                self._embeddings.pop(usage.key, None)
                self._embeddings[usage.key] = Embedding(
                    embedding.vector.copy(), embedding.subwords, embedding.truncated
                )
            while len(self._embeddings) > CACHED_EMBEDDINGS:
                self._embeddings.popitem(last=False)
        return [known[usage] for usage in usages]

    def _report(self, stage: str, share: float) -> None:
        self.stage, self.share = stage, 0.1 + 0.8 * min(share, 1)

    def _load_quietly(self, delay: float) -> None:
        self._wanted.wait(delay)
        try:
            self.encoder()
        except ModelUnavailableError as error:
            self.failure = str(error)
        else:
            gc.freeze()  # walking torch's and transformers' objects would stall every visitor at each collection


_MODELS: dict[EncoderSpec, ModelService] = {}


def model_service(spec: EncoderSpec) -> ModelService:
    return _MODELS.setdefault(spec, ModelService(spec))
