"""The text that every method gets, and what a method reports."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from anchorlens.anchors.plan import Plan, make_plan
from anchorlens.anchors.run import RunSettings
from anchorlens.datasets.corpus import Corpus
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
        nothing = np.zeros(len(plan.word), dtype=bool)
        spans, _ = plan.spans(plan.unfinished(nothing), nothing)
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
