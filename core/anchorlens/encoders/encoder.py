"""The encoder: a usage's embedding is the mean over its subwords and over the chosen layers."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch

from anchorlens.encoders.batching import BATCH_LIMITS, Batch, Batcher
from anchorlens.encoders.devices import (
    choose_device,
    choose_dtype,
    device_lock,
    is_out_of_memory,
    memory_for,
    to_device,
)
from anchorlens.encoders.loading import load_model
from anchorlens.encoders.model import ContextualModel, LoadOptions, ModelInputs
from anchorlens.encoders.prompts import RowMaker, check_template
from anchorlens.encoders.queue import small_batches
from anchorlens.encoders.spec import Embedding, EncoderSpec, Report, no_report
from anchorlens.encoders.tokens import Spans, TokenRows
from anchorlens.errors import AnchorlensError
from anchorlens.text.usage import Usage

CHARACTERS_AT_ONCE = 200_000  # a tokenizer needs hundreds of bytes for each token


class Encoder:
    """A contextual model on a device, and a choice of layers.

    `echo`, `template` and `prompt` are as in EncoderSpec. An echo of None is on for a causal model and off for any
    other, and a prompt of None is the model's own.
    With `pretokenized`, texts are words that were split at white space already, and reach the model as they are.
    """

    def __init__(
        self,
        model: str,
        layers: Sequence[int] | None = None,
        *,
        revision: str | None = None,
        device: str = "auto",
        dtype: str = "auto",
        echo: bool | None = False,
        template: str | None = None,
        prompt: str | None = None,
        pretokenized: bool = False,
        report: Report = no_report,
    ) -> None:
        self.device = choose_device(device)
        if template is not None:
            check_template(template)
        options = LoadOptions(choose_dtype(self.device, dtype), pretokenized, report, template)
        loaded = load_model(model, revision, options)
        self.model = loaded.model
        if echo is None:
            echo = self.model.is_causal
        if prompt is None:
            prompt = self.model.prompt
        self.spec = EncoderSpec(
            loaded.name, loaded.revision, checked_layers(self.model, layers), echo, template, prompt
        )
        self.tokenizer = self.model.tokenizer
        self.rows = RowMaker(self.tokenizer, self.spec, self.model.is_causal, self.model.start_token)
        self.dtype = self.model.dtype
        self.width = self.model.width
        self.batch_limits = BATCH_LIMITS[self.device.type]
        self._pretokenized = pretokenized
        self._per_layer = False
        self._lock = device_lock(self.device)

        self.model.drop_layers_above(max(self.spec.layers))
        if self.device.type == "cuda":
            torch.backends.cuda.enable_cudnn_sdp(False)  # it makes a new plan for each shape of batch
        with self._lock, memory_for("this model", self.device):
            self.model.module.to(self.device)

    @classmethod
    def from_spec(
        cls, spec: EncoderSpec, device: str = "auto", dtype: str = "auto", report: Report = no_report
    ) -> "Encoder":
        """The very encoder that a run or a bundle was made with. A spec with no layers gets the model's defaults."""
        return cls(
            spec.model,
            spec.layers or None,
            revision=spec.revision,
            device=device,
            dtype=dtype,
            echo=spec.echo if spec.layers else None,
            template=spec.template,
            prompt=spec.prompt if spec.layers else None,
            report=report,
        )

    def per_layer(self, layers: Sequence[int]) -> "Encoder":
        """The same model, giving these layers side by side in place of a mean. None may be above its highest."""
        other = copy.copy(self)
        other.spec = self.spec.with_layers(layers)
        other.width = self.model.width * len(layers)
        other._per_layer = True
        return other

    def encode(self, usages: Sequence[Usage]) -> list[Embedding]:
        """Usages that share a text share one pass. A target in several parts is the mean of all their subwords."""
        parts = dict.fromkeys(part for usage in usages for part in usage.each_part())
        embeddings: dict[Usage, Embedding] = {}
        for batch in small_batches(list(parts), CHARACTERS_AT_ONCE):
            embeddings.update(zip(batch, self._encode_parts(batch), strict=True))
        return [_joined([embeddings[part] for part in usage.each_part()]) for usage in usages]

    def _encode_parts(self, usages: Sequence[Usage]) -> list[Embedding]:
        rows = self.rows(self._spans(usages))
        if (rows.row_of_span < 0).any():
            word = usages[int(rows.row_of_span.argmin())].word
            raise AnchorlensError(f"The model's tokenizer makes no subword of {word!r}.")

        vectors = np.empty((len(usages), self.width), dtype=np.float32)
        with self._lock:
            for batch, pooled in self.run(rows):
                vectors[batch.spans] = pooled.cpu().numpy()
        if not np.isfinite(vectors).all():
            raise AnchorlensError("The model's output overflowed. Use the number type float32.")

        span_bounds = np.searchsorted(rows.subword_span, np.arange(1, len(usages)))
        subword_ids = np.split(rows.ids[rows.subword_index], span_bounds)
        embeddings = []
        for vector, ids, truncated in zip(vectors, subword_ids, rows.truncated.tolist(), strict=True):
            embeddings.append(Embedding(vector, self.tokenizer.subwords(rows, ids), truncated))
        return embeddings

    def cost(self, texts: Sequence[str], span_counts: np.ndarray) -> np.ndarray:
        """The most tokens that the model is given for texts with so many spans each."""
        if self.spec.template:
            texts = [f"{text} {self.spec.template}" for text in texts]
        if self.spec.echo:
            texts = [f"{text} {text}" for text in texts]
        cost = self.tokenizer.cost([self.spec.prompt + text for text in texts], span_counts)
        if self.spec.template:
            return np.minimum(cost, self.tokenizer.window) * span_counts
        if self.model.is_causal and not self.spec.echo:  # a text's first word may get a row of its own
            cost += 1 + self.tokenizer.lengths([text.partition(" ")[0] for text in texts])
        return cost

    def run(self, rows: TokenRows) -> Iterator[tuple[Batch, torch.Tensor]]:
        """Yield each batch with its spans' fp32 vectors, on the device. Batches shrink if memory runs out."""
        batcher = Batcher(rows, self.tokenizer.special, self.tokenizer.window)
        done = 0
        while done < len(batcher):
            batch = batcher.take(done, self.batch_limits)
            try:
                with self._lock:
                    pooled = self._pool(batch)
            except (RuntimeError, MemoryError) as error:
                self._shrink_batches(batch, error)
                continue
            done += len(batch.ids)
            yield batch, pooled

    def _spans(self, usages: Sequence[Usage]) -> Spans:
        """White space around a text is dropped, since it would change the first word's token."""
        index_of_text: dict[str, int] = {}
        spans = []
        for usage in usages:
            text = usage.text if self._pretokenized else usage.text.strip()
            dropped = usage.text.index(text)
            index = index_of_text.setdefault(text, len(index_of_text))
            spans.append((index, max(usage.start - dropped, 0), min(usage.end - dropped, len(text))))
        return Spans(list(index_of_text), *np.array(spans).T)

    def _shrink_batches(self, failed: Batch, error: Exception) -> None:
        if not is_out_of_memory(error):
            raise error
        if len(failed.ids) == 1:
            raise AnchorlensError(
                f"The device {self.device} has too little free memory for even one sentence."
            ) from error
        self.batch_limits = replace(self.batch_limits, tokens=failed.size // 2)

    @torch.inference_mode()
    def _pool(self, batch: Batch) -> torch.Tensor:
        inputs = ModelInputs(
            ids=to_device(batch.ids, self.device),
            types=None if batch.types is None else to_device(batch.types, self.device),
            mask=None if batch.mask is None else to_device(batch.mask, self.device),
            positions=to_device(batch.positions, self.device),
        )
        states = self.model.hidden_states(inputs, self.spec.layers)
        if self._per_layer:
            subwords = torch.cat(states, dim=1).float()
        else:
            subwords = states[0].float()
            for state in states[1:]:
                subwords += state
            subwords /= len(states)
        subwords *= to_device(batch.weights, self.device)[:, None]
        pooled = torch.zeros(len(batch.spans), self.width, device=self.device)
        return pooled.index_add_(0, to_device(batch.targets, self.device), subwords)


def _joined(parts: list[Embedding]) -> Embedding:
    if len(parts) == 1:
        return parts[0]
    vector = np.average([part.vector for part in parts], axis=0, weights=[len(part.subwords) for part in parts])
    subwords = tuple(subword for part in parts for subword in part.subwords)
    return Embedding(vector.astype(np.float32), subwords, any(part.truncated for part in parts))


def checked_layers(model: ContextualModel, layers: Sequence[int] | None) -> tuple[int, ...]:
    if layers is None:
        return model.default_layers()
    if outside := [layer for layer in layers if not 0 <= layer <= model.depth]:
        raise AnchorlensError(f"Layer {max(outside)} is out of range; this encoder has 0 to {model.depth}.")
    return tuple(layers)
