"""Edge probing: training one small head on a task's frozen vectors, and measuring it."""

import copy
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from anchorlens.statistics import Bootstrap, Estimate
from anchorlens.teaching.features import SpanVectors
from anchorlens.teaching.figures import ProbeScore
from anchorlens.teaching.tasks import Example, Splits

HIDDEN = 128
DROPOUT = 0.3


class ScalarMix(nn.Module):
    """ELMo's mix: gamma times a weighted mean of the layers. The weights are a softmax, so they sum to 1."""

    def __init__(self, layers: int) -> None:
        super().__init__()
        self.scores = nn.Parameter(torch.zeros(layers))
        self.gamma = nn.Parameter(torch.ones(()))

    @property
    def weights(self) -> Tensor:
        return self.scores.softmax(0)

    def forward(self, layers: Tensor) -> Tensor:
        return (self.gamma * self.weights) @ layers


class SpanHead(nn.Module):
    """Each span's static vector and mix go through a hidden layer, and a small classifier labels the result.

    With `mix_at_output`, a second mix joins that hidden layer's output too, as ELMo's did for some tasks.
    """

    def __init__(self, static: int, layers: int, width: int, spans: int, labels: int, mix_at_output: bool) -> None:
        super().__init__()
        self.input_mix = ScalarMix(layers)
        self.output_mix = ScalarMix(layers) if mix_at_output else None
        self.hidden = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(static + width, HIDDEN), nn.Tanh())
        span_width = HIDDEN + width if mix_at_output else HIDDEN
        joined_width = 4 * span_width if spans == 2 else span_width
        self.classifier = nn.Sequential(
            nn.Dropout(DROPOUT), nn.Linear(joined_width, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, labels)
        )

    def forward(self, static: Tensor, layers: Tensor) -> Tensor:
        """`static` is (example, span, width), and `layers` is (example, span, layer, width)."""
        spans = self.hidden(torch.cat([static, self.input_mix(layers)], -1))
        if self.output_mix is not None:
            spans = torch.cat([spans, self.output_mix(layers)], -1)
        if spans.shape[1] == 1:
            return self.classifier(spans[:, 0])
        first, second = spans.unbind(1)
        return self.classifier(torch.cat([first, second, first * second, (first - second).abs()], -1))


EPOCHS = 10
SEEDS = 3  # heads that are trained and averaged; the shuffled control has one
BATCH = 64
MIN_BATCHES = 10  # in an epoch, so that a few labels still give the head enough steps
LEARNING_RATE = 0.001
MIX_LEARNING_RATE = 0.03


@dataclass(frozen=True, eq=False)
class ProbeResult:
    """`correct` is the share of the seeds that got each test example right."""

    score: ProbeScore
    correct: np.ndarray


class Probe:
    """One task's examples over one kind of vectors. Each dimension is standardised on the training spans."""

    def __init__(self, splits: Splits, vectors: SpanVectors) -> None:
        self.splits = splits
        self._labels = sorted({example.label for split in splits for example in split})
        self._row_of = vectors.rows
        training_rows = self._rows(splits.train).unique().numpy()
        self._static = _standardised(vectors.static, training_rows)
        self._layers = _standardised(vectors.layers, training_rows)

    def run(self, labels: int | None = None, shuffled: bool = False, mix_at_output: bool = False) -> ProbeResult:
        """Train on the first `labels` examples. With `shuffled`, the labels of train and dev are dealt at random."""
        train = self.splits.train[:labels]
        heads = []
        dev_curves = []
        for seed in range(1 if shuffled else SEEDS):
            with torch.random.fork_rng(devices=[]):
                torch.manual_seed(seed)
                head, dev_curve = self._fit(train, shuffled, mix_at_output)
            heads.append(head)
            dev_curves.append(dev_curve)
        test = self._rows(self.splits.test), self._targets(self.splits.test)
        correct = np.mean([self._correct(head, *test) for head in heads], axis=0)
        score = ProbeScore(
            labels=len(train),
            accuracy=estimate(correct, self.splits.test),
            by_epoch=np.mean(dev_curves, axis=0).tolist(),
            weights=np.mean([head.input_mix.weights.tolist() for head in heads], axis=0).tolist(),
            gamma=float(np.mean([head.input_mix.gamma.item() for head in heads])),
        )
        return ProbeResult(score, correct)

    def _fit(self, train: Sequence[Example], shuffled: bool, mix_at_output: bool) -> tuple[SpanHead, list[float]]:
        """The head after its best epoch on the dev split, and that split's accuracy after each epoch."""
        rows = self._rows(train)
        targets = self._targets(train, shuffled)
        dev = self._rows(self.splits.dev), self._targets(self.splits.dev, shuffled)
        layers, width = self._layers.shape[1:]
        head = SpanHead(self._static.shape[1], layers, width, rows.shape[1], len(self._labels), mix_at_output)
        optimiser = _optimiser(head)
        best = head
        dev_curve: list[float] = []
        for _ in range(EPOCHS):
            head.train()
            for batch in torch.randperm(len(rows)).chunk(max(len(rows) // BATCH, MIN_BATCHES)):
                optimiser.zero_grad()
                functional.cross_entropy(self._logits(head, rows[batch]), targets[batch]).backward()
                optimiser.step()
            accuracy = float(self._correct(head, *dev).mean())
            if accuracy > max(dev_curve, default=-1):
                best = copy.deepcopy(head)
            dev_curve.append(accuracy)
        return best, dev_curve

    def _logits(self, head: SpanHead, rows: Tensor) -> Tensor:
        static = self._static.index_select(0, rows.flatten()).unflatten(0, rows.shape)
        layers = self._layers.index_select(0, rows.flatten()).unflatten(0, rows.shape)
        return head(static, layers)

    @torch.no_grad()
    def _correct(self, head: SpanHead, rows: Tensor, targets: Tensor) -> np.ndarray:
        head.eval()
        logits = torch.cat([self._logits(head, batch) for batch in rows.split(BATCH)])
        return (logits.argmax(1) == targets).numpy()

    def _rows(self, examples: Sequence[Example]) -> Tensor:
        return torch.tensor([[self._row_of[span] for span in example.spans] for example in examples])

    def _targets(self, examples: Sequence[Example], shuffled: bool = False) -> Tensor:
        targets = torch.tensor([self._labels.index(example.label) for example in examples])
        return targets[torch.randperm(len(targets))] if shuffled else targets


def _standardised(vectors: np.ndarray, training_rows: np.ndarray) -> Tensor:
    training = vectors[training_rows]
    return torch.from_numpy((vectors - training.mean(0)) / (training.std(0) + 1e-6)).float()


def _optimiser(head: SpanHead) -> torch.optim.Optimizer:
    mixes = [weight for name, weight in head.named_parameters() if "mix" in name]
    others = [weight for name, weight in head.named_parameters() if "mix" not in name]
    groups: list[dict[str, object]] = [{"params": others}, {"params": mixes, "lr": MIX_LEARNING_RATE}]
    return torch.optim.Adam(groups, lr=LEARNING_RATE, fused=True)


def majority(splits: Splits) -> Estimate:
    """The accuracy of always giving the commonest training label."""
    ((commonest, _),) = Counter(example.label for example in splits.train).most_common(1)
    return estimate(np.array([example.label == commonest for example in splits.test]), splits.test)


def estimate(values: np.ndarray, examples: Sequence[Example]) -> Estimate:
    """The mean of a value for each example. Its interval resamples whole sources."""
    return Bootstrap([example.source for example in examples]).mean(values).estimate()
