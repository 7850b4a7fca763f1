"""One copy of each model for the whole process, loaded on demand or in the background."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from cachetools import LRUCache

from anchorlens.encoders.queue import RequestQueue, small_batches
from anchorlens.encoders.spec import Embedding, EncoderSpec
from anchorlens.errors import ModelUnavailableError
from anchorlens.text.usage import Usage

if TYPE_CHECKING:
    from anchorlens.encoders.encoder import Encoder

CACHED_EMBEDDINGS = 20_000


class ModelService:
    """`stage` and `share` say how far loading has come, and `failure` why it stopped."""

    def __init__(self, spec: EncoderSpec, device: str = "auto") -> None:
        self.spec = spec
        self.stage = "Preparing the model"
        self.share = 0.05
        self.failure: str | None = None
        self._device = device
        self._encoder: Encoder | None = None
        self._loader: threading.Thread | None = None
        self._queue: RequestQueue | None = None
        self._cache: LRUCache[str, Embedding] = LRUCache(CACHED_EMBEDDINGS)
        self._loading_lock = threading.Lock()
        self._state_lock = threading.Lock()
        self._wanted_now = threading.Event()

    @property
    def ready(self) -> bool:
        return self._encoder is not None

    @property
    def started(self) -> bool:
        return self._loader is not None

    def start(self, again: bool = False, delay: float = 0) -> None:
        """Begin loading in a thread, once. With `again`, try anew after a failure. A call without a delay ends one."""
        if not delay:
            self._wanted_now.set()
        with self._state_lock:
            if self.started and not (again and self.failure):
                return
            self.failure = None
            self._queue = self._queue or RequestQueue()
            self._loader = threading.Thread(target=self._load_later, args=(delay,), name="model loader", daemon=True)
            self._loader.start()

    def encoder(self) -> "Encoder":
        """The encoder, waiting for it or loading it here."""
        with self._loading_lock:
            if self._encoder is None:
                self._encoder = self._load()
            return self._encoder

    def encode(self, usages: Sequence[Usage], background: bool = False) -> list[Embedding]:
        """Encode usages, remembering the most recent."""
        with self._state_lock:
            known = {usage: self._cache[usage.key] for usage in usages if usage.key in self._cache}
        if new := [usage for usage in dict.fromkeys(usages) if usage not in known]:
            known.update(zip(new, self.encode_uncached(new, background), strict=True))
        with self._state_lock:
            for usage in new[-CACHED_EMBEDDINGS:]:
                # A copy, or one row would keep its whole batch in memory.
                self._cache[usage.key] = replace(known[usage], vector=known[usage].vector.copy())
        return [known[usage] for usage in usages]

    def encode_uncached(
        self, usages: Sequence[Usage], background: bool = False, layers: Sequence[int] | None = None
    ) -> list[Embedding]:
        """With `layers`, those are given side by side.

        Once the app has started the model, its visitors queue for it, and only a request's first batch is urgent.
        """
        encoder = self.encoder().per_layer(layers) if layers else self.encoder()
        if self._queue is None:
            return encoder.encode(usages)
        embeddings: dict[Usage, Embedding] = {}
        for batch in small_batches(usages, encoder.batch_limits.tokens // 2):
            embeddings.update(zip(batch, self._queue.submit(encoder.encode, batch, background), strict=True))
            background = True
        return [embeddings[usage] for usage in usages]

    def _load(self) -> "Encoder":
        try:
            from anchorlens.encoders.encoder import Encoder

            self._report("Loading the model", 0.5)
            # Typed sentences are few. In bf16 their cosines would shift in the third decimal with whatever shared
            # their batch.
            encoder = Encoder.from_spec(self.spec, self._device, "float32", self._report)
            if self._queue:
                _allow_interruption(encoder, self._queue)
            return encoder
        except ModelUnavailableError:
            raise
        except Exception as error:  # a broken torch, too little memory: the rest of the app still works
            raise ModelUnavailableError(f"The model {self.spec.model} could not be started: {error}") from error

    def _load_later(self, delay: float) -> None:
        self._wanted_now.wait(delay)
        try:
            self.encoder()
        except ModelUnavailableError as error:
            self.failure = str(error)

    def _report(self, stage: str, share: float) -> None:
        self.stage = stage
        self.share = 0.1 + 0.8 * min(share, 1)


def _allow_interruption(encoder: "Encoder", queue: RequestQueue) -> None:
    """Let the queue break off a long pass between two of the model's layers."""
    import torch

    for blocks in encoder.model.module.modules():
        if isinstance(blocks, torch.nn.ModuleList):
            for block in blocks:
                block.register_forward_pre_hook(lambda *_: queue.give_way())


_SERVICES: dict[tuple[EncoderSpec, str], ModelService] = {}


def model_service(spec: EncoderSpec, device: str = "auto") -> ModelService:
    return _SERVICES.setdefault((spec, device), ModelService(spec, device))
