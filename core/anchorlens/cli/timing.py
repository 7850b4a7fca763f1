"""The ways to extract vectors that `bench` times, and the machine's peak. No time includes loading the model."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from anchorlens.anchors.distributed import ProcessGroup
from anchorlens.anchors.encode import encode_plan
from anchorlens.anchors.plan import Plan, make_plan
from anchorlens.anchors.run import RunSettings
from anchorlens.anchors.sums import RunningSums
from anchorlens.datasets.corpus import Corpus
from anchorlens.encoders.devices import choose_device, choose_dtype, dtype_name
from anchorlens.encoders.encoder import Encoder, checked_layers
from anchorlens.encoders.loading import load_model
from anchorlens.encoders.model import LoadOptions, operations_a_token
from anchorlens.encoders.transformer import TransformerModel, quiet
from anchorlens.errors import AnchorlensError
from anchorlens.text.usage import Usage

PROBES = 256


@dataclass(frozen=True)
class Workload:
    sentences: list[str]
    model: str
    layers: tuple[int, ...] | None
    device: str
    dtype: str
    sample_seconds: float

    @contextmanager
    def corpus(self) -> Iterator[Corpus]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "corpus.txt")
            path.write_text("\n\n".join(self.sentences), encoding="utf-8")
            yield Corpus((path,))

    def plan(self) -> Plan:
        """The plan that `anchorlens anchors` makes with default flags."""
        with self.corpus() as corpus:
            return make_plan(corpus, RunSettings.words, RunSettings.contexts)

    def usages(self) -> list[Usage]:
        """The plan's usages, shuffled so that any first part is a fair sample."""
        plan = self.plan()
        spans, _ = plan.window(np.arange(len(plan.usage_bounds) - 1), np.zeros(len(plan.word), dtype=bool)).split({})
        order = np.random.default_rng(0).permutation(len(spans.text))
        return [Usage(spans.texts[spans.text[i]], int(spans.start[i]), int(spans.end[i])) for i in order]


@dataclass
class Timing:
    """`tokens` and `flops` leave out padding. `probes` are vectors to compare with fp32."""

    dtype: str
    contexts: int = 0
    tokens: int = 0
    flops: float = 0
    seconds: float = 0
    probes: dict[Usage, np.ndarray] = field(default_factory=dict)


# Rows, inner size and columns: one square product, and two of a transformer's own shapes.
SHAPES = {"cpu": [(2048, 2048, 2048), (1024, 768, 3072), (1024, 3072, 768)], "gpu": [(8192, 8192, 8192)]}


def clock(device: torch.device) -> float:
    """The time, once the device has finished its queue."""
    if device.type != "cpu":
        torch.accelerator.synchronize(device)
    return time.perf_counter()


def peaks(device_name: str, dtype: str, seconds: float) -> dict[str, float]:
    """The fastest single matrix product seen, in FLOP/s, for fp32 and for the chosen number type."""
    device = choose_device(device_name)
    shapes = SHAPES["cpu" if device.type == "cpu" else "gpu"]
    fastest = {}
    for kind in {torch.float32, choose_dtype(device, dtype)}:
        rates = [_fastest_product(shape, device, kind, seconds / len(shapes)) for shape in shapes]
        fastest[dtype_name(kind)] = max(rates)
    return fastest


def _fastest_product(shape: tuple[int, int, int], device: torch.device, dtype: torch.dtype, seconds: float) -> float:
    rows, inner, columns = shape
    left = torch.randn(rows, inner, device=device).to(dtype)
    right = torch.randn(columns, inner, device=device).to(dtype)
    out = left @ right.T
    deadline = clock(device) + seconds
    times: list[float] = []
    while not times or clock(device) < deadline:
        began = clock(device)
        torch.mm(left, right.T, out=out)
        times.append(clock(device) - began)
    return 2 * rows * inner * columns / min(times)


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
    return replace(time_extraction(work, encoder), probes=probes)


def time_extraction(work: Workload, encoder: Encoder) -> Timing:
    began = clock(encoder.device)
    plan = work.plan()
    sums = RunningSums.empty(plan, encoder.width, encoder.device)
    encode_plan(plan, encoder, sums, ProcessGroup(encoder.device))
    seconds = clock(encoder.device) - began

    flops = sums.tokens * operations_a_token(encoder.model.module)
    return Timing(dtype_name(encoder.dtype), int(sums.done.sum()), sums.tokens, flops, seconds)
