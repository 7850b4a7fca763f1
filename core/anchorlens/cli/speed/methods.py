"""The methods that are timed. Loading the model and one warm-up batch are left out of each."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np
import torch

from anchorlens.anchors.checkpoint import RunningSums
from anchorlens.anchors.distributed import ProcessGroup
from anchorlens.anchors.encode import encode_plan
from anchorlens.cli.speed.arithmetic import clock
from anchorlens.cli.speed.workload import PROBES, Timing, Workload
from anchorlens.encoders.devices import choose_device, dtype_name
from anchorlens.encoders.encoder import Encoder, checked_layers
from anchorlens.encoders.families.base import LoadOptions, operations_a_token
from anchorlens.encoders.families.transformer import TransformerModel, quiet
from anchorlens.encoders.loading import load_model
from anchorlens.errors import AnchorlensError
from anchorlens.text.usage import Usage

AUTHORS_LENGTH = 100
BATCH_ROWS = 32


class _Plain:
    """The model in fp32, as transformers loads it."""

    def __init__(self, work: Workload) -> None:
        loaded = load_model(work.model, None, LoadOptions())
        if not isinstance(loaded.model, TransformerModel):
            raise AnchorlensError("The benchmark compares transformers code, so it cannot time ELMo.")
        self.name = loaded.name
        self.device = choose_device(work.device)
        self.window = loaded.model.tokenizer.window
        self.model = loaded.model.module.to(self.device)
        self.tokenizer = loaded.model.hub_tokenizer
        self.layers = checked_layers(loaded.model, work.layers)
        if self.tokenizer.pad_token is None:
            self.tokenizer.pad_token = self.tokenizer.eos_token

    def lengths(self, texts: Sequence[str]) -> list[int]:
        return [len(ids) for ids in self.tokenizer(list(texts), verbose=False)["input_ids"]]

    @torch.inference_mode()
    def vectors(self, rows: Sequence[Sequence[Usage]], pad_to: int | None = None) -> list[np.ndarray]:
        """One pass for each row, whose usages share a text."""
        texts = [row[0].text for row in rows]
        padding: dict[str, object] = {"padding": True}
        if pad_to:
            padding = {"padding": "max_length", "max_length": max(pad_to, *self.lengths(texts))}
        inputs = self.tokenizer(texts, return_offsets_mapping=True, return_tensors="pt", **padding)
        offsets = inputs.pop("offset_mapping").numpy()
        states = self.model(**inputs.to(self.device), output_hidden_states=True).hidden_states
        mixed = torch.stack([states[layer] for layer in self.layers]).mean(0).cpu().numpy()
        vectors = []
        for row, row_states, row_offsets in zip(rows, mixed, offsets, strict=True):
            for usage in row:
                inside = (row_offsets[:, 0] < usage.end) & (row_offsets[:, 1] > usage.start)
                vectors.append(row_states[inside].mean(0))
        return vectors

    def sampled(
        self, usages: list[Usage], seconds: float, encode: Callable[[list[Usage]], Sequence[np.ndarray]]
    ) -> Timing:
        """Time a method that reads the whole sentence for each context, on as many as the time allows."""
        timing = Timing("float32")
        encode(usages[:2])
        while timing.contexts < len(usages) and timing.seconds < seconds:
            batch = usages[timing.contexts : timing.contexts + BATCH_ROWS]
            began = clock(self.device)
            vectors = encode(batch)
            timing.seconds += clock(self.device) - began
            if len(timing.probes) < PROBES:
                timing.probes.update(zip(batch, vectors, strict=True))
            timing.contexts += len(batch)
            timing.tokens += sum(self.lengths([usage.text for usage in batch]))
        timing.flops = timing.tokens * operations_a_token(self.model)
        return timing


def authors(work: Workload) -> Timing:
    """Liu et al.'s recipe, written from its description: one fp32 pass for each context, padded to 100 tokens."""
    plain = _Plain(work)

    def encode(batch: list[Usage]) -> list[np.ndarray]:
        return plain.vectors([[usage] for usage in batch], pad_to=min(AUTHORS_LENGTH, plain.window))

    return plain.sampled(work.usages(), work.sample_seconds, encode)


def minicons(work: Workload) -> Timing:
    from minicons.cwe import CWE

    plain = _Plain(work)
    with quiet():
        extractor = CWE(plain.name, device=str(plain.device))
    plain.model = extractor.model  # one copy in memory

    @torch.inference_mode()
    def encode(batch: list[Usage]) -> list[np.ndarray]:
        layers = extractor.extract_representation([(u.text, (u.start, u.end)) for u in batch], layer=list(plain.layers))
        return list(torch.stack(layers if isinstance(layers, list) else [layers]).mean(0).cpu().numpy())

    # minicons searches for the word's tokens as they are after a space, so it cannot find the others.
    findable = [u for u in work.usages() if u.text[u.start - 1 : u.start] in ("", " ")]
    return plain.sampled(findable, work.sample_seconds, encode)


def sorted_loop(work: Workload) -> Timing:
    """A careful user's own loop: sentences sorted by length, and all of a sentence's words from one pass."""
    plain = _Plain(work)
    usages = work.usages()
    plain.vectors([usages[:1]])

    began = clock(plain.device)
    by_text = defaultdict(list)
    for usage in usages:
        by_text[usage.text].append(usage)
    lengths = dict(zip(by_text, plain.lengths(list(by_text)), strict=True))
    rows = sorted(by_text.values(), key=lambda row: lengths[row[0].text])
    vectors: dict[Usage, np.ndarray] = {}
    for start in range(0, len(rows), BATCH_ROWS):
        batch = rows[start : start + BATCH_ROWS]
        vectors.update(zip(chain.from_iterable(batch), plain.vectors(batch), strict=True))
    seconds = clock(plain.device) - began

    tokens = sum(lengths.values())
    probes = {usage: vectors[usage] for usage in usages[: 4 * PROBES]}  # the others' probes are among these
    return Timing("float32", len(usages), tokens, tokens * operations_a_token(plain.model), seconds, probes)


def ours(work: Workload) -> Timing:
    """What `anchorlens anchors` does, from reading the text and planning to each word's sum."""
    encoder = Encoder(work.model, work.layers, device=work.device, dtype=work.dtype)
    sample = work.usages()[:PROBES]
    probes = {usage: embedding.vector for usage, embedding in zip(sample, encoder.encode(sample), strict=True)}

    began = clock(encoder.device)
    plan = work.plan()
    sums = RunningSums.empty(plan, encoder.width, encoder.device)
    encode_plan(plan, encoder, sums, ProcessGroup(encoder.device))
    seconds = clock(encoder.device) - began

    flops = sums.tokens * operations_a_token(encoder.model.module)
    return Timing(dtype_name(encoder.dtype), int(sums.done.sum()), sums.tokens, flops, seconds, probes)
