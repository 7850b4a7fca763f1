"""The shipped figures of the small ELMo and of the six tasks. Field names are the keys of their files."""

from functools import cache

from msgspec import Struct

from anchorlens.analysis.probing.score import ProbeScore
from anchorlens.results.shipped import FiguresFile
from anchorlens.utils.statistics import Estimate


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


BILM_FILE = FiguresFile("bilm", BilmFigures)
TASKS_FILE = FiguresFile("tasks", TaskFigures)


@cache
def shipped_bilm() -> BilmFigures:
    return BILM_FILE.read()


@cache
def shipped_tasks() -> TaskFigures:
    return TASKS_FILE.read()
