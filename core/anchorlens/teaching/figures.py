"""The records of the lessons' shipped figures. Their field names are the stored keys."""

import json
from functools import cache
from pathlib import Path
from typing import Generic, NamedTuple

import msgspec
from msgspec import Struct

from anchorlens.io.paths import assets_folder
from anchorlens.io.stored import ManifestFormat, Record
from anchorlens.statistics import Estimate

STORED_DIGITS = 5


class FiguresFile(Generic[Record]):
    def __init__(self, name: str, record_type: type[Record]) -> None:
        self.name = name
        self._format = ManifestFormat("figures", 1, record_type, indent=None)

    @property
    def path(self) -> Path:
        return assets_folder() / "figures" / f"{self.name}.json"

    def read(self) -> Record:
        return self._format.read(self.path)

    def write(self, record: Record) -> None:
        text = json.dumps(msgspec.to_builtins(record))
        rounded = json.loads(text, parse_float=lambda number: round(float(number), STORED_DIGITS))
        self._format.write(self.path, msgspec.convert(rounded, self._format.record_type))


class ProbeScore(Struct, frozen=True):
    """Means over the seeds. `accuracy` is on the test split, and `by_epoch` on the dev split."""

    labels: int
    accuracy: Estimate
    by_epoch: list[float]
    weights: list[float]  # of the layers, in the mix at the head's input
    gamma: float


class Perplexity(Struct, frozen=True):
    forward: float
    backward: float


class SenseSeparation(Struct, frozen=True):
    """The AUC of centred cosines on the starter pairs."""

    pairs: int
    trained: float
    untrained: float
    gain: Estimate


class Fading(Struct, frozen=True):
    """By model, how much of a prediction changes when the word at each distance is replaced.

    `kept` is the change at the farthest distance over that at the nearest, and `gap` the transformer's less the biLM's.
    """

    sentences: int
    distances: list[int]
    change: dict[str, list[Estimate]]
    kept: dict[str, float]
    gap: Estimate


class BilmFigures(Struct, frozen=True):
    words: int
    parameters: int
    vocabulary: int
    held_out_sentences: int
    unknown_share: float  # of the held-out tokens
    bilm: Perplexity
    trigram: Perplexity
    senses: SenseSeparation
    fading: Fading


class Cell(Struct, frozen=True):
    """One task on one kind of vectors. `gain` is over static vectors alone."""

    score: ProbeScore
    gain: Estimate
    shuffled: float
    by_labels: list[tuple[int, float]]  # test accuracy, by the number of training examples


class OutputMix(Struct, frozen=True):
    """With a mix at the head's output too. `gain` is over the mix at its input alone."""

    accuracy: float
    gain: Estimate


class TaskResult(Struct, frozen=True):
    train: int
    test: int
    coverage: float  # the share of the spans' words that have a static vector
    majority: float
    larger_static: float  # static vectors alone, from the guide's whole file
    cells: dict[str, Cell]
    transform_gain: Estimate  # after, over before
    output_mix: dict[str, OutputMix]


class TaskFigures(Struct, frozen=True):
    tasks: dict[str, TaskResult]


class LayerProbe(Struct, frozen=True):
    """Each list has an entry for every layer."""

    accuracy: list[float]
    shuffled: list[float]  # the accuracy when training labels are dealt at random
    baseline: float  # the accuracy of always guessing the commonest label
    mix: list[float]
    test: int


class PosProbe(LayerProbe, frozen=True):
    train: int


class SenseProbe(LayerProbe, frozen=True):
    chance: float
    raw: float  # the accuracy on the bundle's raw vectors


class LearningCurves(Struct, frozen=True):
    labels: list[int]
    accuracy: dict[str, list[float]]  # by kind of vector, at each number of labels


class SenseGain(Struct, frozen=True):
    """Word-sense accuracy under one transform."""

    guide: str
    recipe: str
    before: float
    after: float
    over_raw: Estimate
    over_before: Estimate

    def over(self, baseline: str) -> Estimate:
        return self.over_raw if baseline == "raw" else self.over_before


class Probes(Struct, frozen=True):
    encoder: str
    pos: PosProbe
    curves: LearningCurves
    sense: SenseProbe
    transformed: list[SenseGain]


PROBES_FILE = FiguresFile("probes", Probes)
BILM_FILE = FiguresFile("bilm", BilmFigures)
TASKS_FILE = FiguresFile("tasks", TaskFigures)


@cache
def shipped_probes() -> Probes:
    return PROBES_FILE.read()


@cache
def shipped_bilm() -> BilmFigures:
    return BILM_FILE.read()


@cache
def shipped_tasks() -> TaskFigures:
    return TASKS_FILE.read()


class TaskScores(NamedTuple):
    baseline: float
    with_elmo: float


SOURCE = "Peters et al. (2018)"
PUBLISHED_WEIGHTS = 93_600_000  # of the original model, as its authors list it with the downloads
PUBLISHED_WORDS = 800_000_000  # roughly; the One Billion Word Benchmark, which it read ten times
# In the order of datasets.tasks.TASKS.
PUBLISHED_SCORES = {
    "Question answering (SQuAD)": TaskScores(81.1, 85.8),
    "Entailment (SNLI)": TaskScores(88.0, 88.7),
    "Semantic roles": TaskScores(81.4, 84.6),
    "Coreference": TaskScores(67.2, 70.4),
    "Named entities": TaskScores(90.15, 92.22),
    "Sentiment (SST-5)": TaskScores(51.4, 54.7),
}
SECTIONS = {
    "Two language models": "A **forward** LSTM predicts each word from those before it, and a **backward** LSTM from "
    "those after it. They are trained together on plain text, then frozen. A word's vector at a layer is the two "
    "states side by side. A task learns its own mix of the layers, and takes it beside a static vector.",
    "What it showed": "Pretrain once, then adapt. Semantic role labelling reached its baseline's score in 98% fewer "
    "epochs, and with less data. Lower layers were better for part of speech, and upper ones for word sense.",
    "Its limits": "They are those of recurrent networks: weak long-range context, unstable gradients, and training "
    "that is hard to parallelise. Each direction also reads only its own side of the word.",
    "What transformers changed": "Attention lets every word see every other in one step, both sides at once, and "
    "all positions train in parallel. That made far deeper models practical. They read subwords in place of "
    "characters, and BERT and RoBERTa learn by filling in masked words.",
}
