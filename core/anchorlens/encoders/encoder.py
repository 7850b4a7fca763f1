"""The encoder: a usage's vector is the mean over its subwords and over the chosen layers."""

import copy
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import reduce
from typing import Any

import numpy as np
import torch

from anchorlens.encoders.batching import Batch, Batcher
from anchorlens.encoders.devices import choose_device, choose_dtype, is_out_of_memory, to_device
from anchorlens.encoders.loading import Report, load_pretrained
from anchorlens.encoders.spec import Embedding, EncoderSpec
from anchorlens.encoders.tokens import Rows, Spans
from anchorlens.errors import AnchorlensError
from anchorlens.text.usage import Usage

BATCH_TOKENS = {"cpu": 1536, "mps": 4096, "cuda": 32768}

# Where a family keeps its blocks, and how many must run past the highest wanted layer. GPT-2
# normalises its last block's output, so one more block keeps that from the wanted one.
_BLOCKS = {
    "bert": ("encoder.layer", 0),
    "roberta": ("encoder.layer", 0),
    "xlm-roberta": ("encoder.layer", 0),
    "distilbert": ("transformer.layer", 0),
    "xlnet": ("layer", 0),
    "gpt2": ("h", 1),
}
# In these, the top block goes on after its attention with the wanted subwords alone, where they are few.
_NARROWED = ("bert", "roberta", "xlm-roberta")


class Encoder:
    """A transformers model or ELMo, and a choice of layers: by default the upper half, and for XLNet all.

    With `pretokenized`, ELMo splits words at white space alone.
    """

    def __init__(
        self,
        model: str,
        layers: Sequence[int] | None = None,
        *,
        revision: str | None = None,
        device: str = "auto",
        dtype: str = "auto",
        pretokenized: bool = False,
        report: Report = lambda stage, share: None,
    ) -> None:
        self.device = choose_device(device)
        self.dtype = choose_dtype(self.device, dtype)
        loaded = load_pretrained(model, revision, self.dtype, report, pretokenized)
        if loaded.model.config.model_type == "elmo":  # rounding errors would build up along a sentence
            self.dtype = torch.float32
        self.spec = EncoderSpec(loaded.name, loaded.revision, checked_layers(loaded.model.config, layers))
        self._apart, self._top = False, max(self.spec.layers)
        self.width: int = loaded.model.config.hidden_size
        self.tokens = loaded.tokens
        self.model = _without_unused_parts(loaded.model, max(self.spec.layers)).to(self.device)
        self.batch_tokens = BATCH_TOKENS[self.device.type]
        # On a GPU a batch holds one length. With no mask, attention takes its fastest fused kernel
        # and transformers does not stop to read the mask back from the device.
        self.max_padding = 0 if self.device.type == "cuda" else 64
        self._running = threading.Lock()

    def per_layer(self, layers: Sequence[int]) -> "Encoder":
        """The same model, giving these layers side by side in place of a mean. None may be above its highest."""
        other = copy.copy(self)
        other.spec, other._apart = self.spec.with_layers(layers), True
        other.width = self.model.config.hidden_size * len(layers)
        return other

    def encode(self, usages: Sequence[Usage]) -> list[Embedding]:
        """Encode usages. Those that share a text share one pass."""
        if not usages:
            return []
        texts: dict[str, int] = {}
        places = np.array([(texts.setdefault(u.text, len(texts)), u.start, u.end) for u in usages])
        rows = self.tokens.rows(Spans(list(texts), *places.T))
        for empty in np.flatnonzero(rows.row_of_span < 0).tolist():
            raise AnchorlensError(f"The model's tokenizer makes no subword of {usages[empty].word!r}.")
        vectors = np.empty((len(usages), self.width), dtype=np.float32)
        for batch, pooled in self.run(rows):
            vectors[batch.spans] = pooled.cpu().numpy()
        if not np.isfinite(vectors).all():
            raise AnchorlensError("The model's output overflowed. Use the number type float32.")
        pieces = np.split(rows.ids[rows.piece], np.searchsorted(rows.span, np.arange(1, len(usages))))
        return [
            Embedding(vector, self.tokens.names(rows, ids), bool(cut))
            for vector, ids, cut in zip(vectors, pieces, rows.cut, strict=True)
        ]

    def run(self, rows: Rows) -> Iterator[tuple[Batch, torch.Tensor]]:
        """Yield each batch with its spans' fp32 vectors, on the device. Batches shrink if memory runs out."""
        batcher, done = Batcher(rows, self.tokens, self.max_padding), 0
        while done < len(batcher):
            batch = batcher.take(done, self.batch_tokens)
            try:
                pooled = self._pool(batch)
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if len(batch.ids) == 1:
                    raise AnchorlensError(
                        f"The device {self.device} has too little free memory for even one sentence."
                    ) from error
                self.batch_tokens = batch.size // 2
                continue
            done += len(batch.ids)
            yield batch, pooled

    @torch.inference_mode()
    def _pool(self, batch: Batch) -> torch.Tensor:
        given = {"input_ids": batch.ids, "token_type_ids": batch.types, "attention_mask": batch.mask}
        inputs = {name: to_device(array, self.device) for name, array in given.items() if array is not None}
        position, target, weight = (
            to_device(array, self.device) for array in (batch.position, batch.target, batch.weight)
        )

        def wanted(state: torch.Tensor) -> torch.Tensor:
            return state.flatten(0, 1).index_select(0, position)[None]

        top, few = self._top, len(position) < batch.size / 4
        narrows = few and top > 0 and self.model.config.model_type in _NARROWED
        with self._running, ExitStack() as hooks:
            if narrows:
                rest = self.model.encoder.layer[-1].attention.output
                hooks.enter_context(rest.register_forward_pre_hook(lambda _, given: tuple(map(wanted, given))))
            states = self.model(**inputs, output_hidden_states=True).hidden_states
        layers = ((states[n] if narrows and n == top else wanted(states[n]))[0].float() for n in self.spec.layers)
        pieces = (
            torch.cat(list(layers), 1) if self._apart else reduce(torch.Tensor.add_, layers) / len(self.spec.layers)
        )
        pieces *= weight[:, None]
        return torch.zeros(len(batch.spans), self.width, device=self.device).index_add_(0, target, pieces)


def checked_layers(config: Any, layers: Sequence[int] | None) -> tuple[int, ...]:
    top = config.num_hidden_layers
    if layers is None:
        return tuple(range(1 if config.model_type == "xlnet" else top // 2 + 1, top + 1))
    for layer in sorted(layers, reverse=True):
        if not 0 <= layer <= top:
            raise AnchorlensError(f"Layer {layer} is out of range; this encoder has 0 to {top}.")
    return tuple(layers)


def _without_unused_parts(model: Any, highest: int) -> Any:
    # Without a cache, GPT-2 reads its positions back from the device to look for packed sequences.
    model.config.use_cache = model.config.model_type == "gpt2"
    if model.config.model_type in _BLOCKS:
        path, spare = _BLOCKS[model.config.model_type]
        del model.get_submodule(path)[max(1, highest + spare) :]
        if hasattr(model, "pooler"):
            model.pooler = None
    return model
