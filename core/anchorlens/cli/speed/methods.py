"""The methods that are timed. Loading the model and one warm-up batch are left out of each."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
import torch

from anchorlens.anchors.checkpoint import RunningSums
from anchorlens.anchors.distributed import ProcessGroup
from anchorlens.anchors.encode import encode_plan
from anchorlens.cli.speed.arithmetic import clock, flops_a_token
from anchorlens.cli.speed.workload import PROBES, Timing, Workload
from anchorlens.encoders.devices import choose_device, dtype_name
from anchorlens.encoders.encoder import Encoder, checked_layers
from anchorlens.encoders.loading import load_pretrained, quiet
from anchorlens.errors import AnchorlensError
from anchorlens.text.usage import Usage

AUTHORS_LENGTH = 100
BATCH_ROWS = 32


class _Plain:
    """The model in fp32, as transformers loads it."""

    def __init__(self, work: Workload) -> None:
        loaded = load_pretrained(work.model, None, torch.float32, lambda stage, share: None)
        if loaded.tokenizer is None:
            raise AnchorlensError("The benchmark compares transformers code, so it cannot time ELMo.")
        self.name, self.device = loaded.name, choose_device(work.device)
        self.window = loaded.tokens.room + loaded.tokens.specials
        self.model, self.tokenizer = loaded.model.to(self.device), loaded.tokenizer
        self.layers = checked_layers(self.model.config, work.layers)
        if self.tokenizer.pad_token is None:
            self.tokenizer.pad_token = self.tokenizer.eos_token

    def lengths(self, texts: Sequence[str]) -> list[int]:
        return [len(ids) for ids in self.tokenizer(list(texts), verbose=False)["input_ids"]]

    @torch.inference_mode()
    def vectors(self, rows: Sequence[Sequence[Usage]], pad_to: int | None = None) -> list[np.ndarray]:
        """One pass for each row, whose usages share a text."""
        texts = [row[0].text for row in rows]
        padding = (
            {"padding": "max_length", "max_length": max(pad_to, *self.lengths(texts))} if pad_to else {"padding": True}
        )
        inputs = self.tokenizer(texts, return_offsets_mapping=True, return_tensors="pt", **padding)
        offsets = inputs.pop("offset_mapping").numpy()
        states = self.model(**inputs.to(self.device), output_hidden_states=True).hidden_states
        mixed = torch.stack([states[layer] for layer in self.layers]).mean(0).cpu().numpy()
        return [
            mixed[i][(offsets[i, :, 0] < usage.end) & (offsets[i, :, 1] > usage.start)].mean(0)
            for i, row in enumerate(rows)
            for usage in row
        ]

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
        timing.flops = timing.tokens * flops_a_token(self.model)
        return timing


def authors(work: Workload) -> Timing:
    """Liu et al.'s recipe, written from its description: one fp32 pass for each context, padded to 100 tokens."""
    plain = _Plain(work)
    return plain.sampled(
        work.usages(),
        work.sample_seconds,
        lambda batch: plain.vectors([[u] for u in batch], min(AUTHORS_LENGTH, plain.window)),
    )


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
    plain, usages = _Plain(work), work.usages()
    plain.vectors([usages[:1]])
    began, by_text = clock(plain.device), defaultdict(list)
    vectors: dict[Usage, np.ndarray] = {}
    for usage in usages:
        by_text[usage.text].append(usage)
    lengths = dict(zip(by_text, plain.lengths(list(by_text)), strict=True))
    rows = [by_text[text] for text in sorted(by_text, key=lengths.__getitem__)]
    for start in range(0, len(rows), BATCH_ROWS):
        batch = rows[start : start + BATCH_ROWS]
        vectors.update(zip((usage for row in batch for usage in row), plain.vectors(batch), strict=True))
    seconds, tokens = clock(plain.device) - began, sum(lengths.values())
    probes = {usage: vectors[usage] for usage in usages[: 4 * PROBES]}  # the others' probes are among these
    return Timing("float32", len(usages), tokens, tokens * flops_a_token(plain.model), seconds, probes)


def ours(work: Workload) -> Timing:
    """What `anchorlens anchors` does, from reading the text and planning to the finished anchors."""
    encoder = Encoder(work.model, work.layers, device=work.device, dtype=work.dtype)
    sample = work.usages()[:PROBES]
    probes = {usage: embedding.vector for usage, embedding in zip(sample, encoder.encode(sample), strict=True)}
    began, plan = clock(encoder.device), work.plan()
    tally = RunningSums.empty(plan, encoder.width, encoder.device)
    encode_plan(plan, encoder, tally, ProcessGroup(encoder.device))
    totals = {"contexts": int(tally.done.sum()), "tokens": tally.tokens}
    seconds, flops = clock(encoder.device) - began, totals["tokens"] * flops_a_token(encoder.model)
    return Timing(dtype_name(encoder.dtype), totals["contexts"], totals["tokens"], flops, seconds, probes)
