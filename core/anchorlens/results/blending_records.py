"""The records of the study of the topic guide and the recipe `blended`. Field names are the stored keys."""

from functools import cache

from msgspec import Struct

from anchorlens.results.records import Estimate
from anchorlens.results.shipped import FiguresFile


class TaskScores(Struct, frozen=True):
    """On the tuning sets: one word in two contexts, two words in context, and words alone."""

    one_word: float
    two_words: float
    words_alone: float

    @property
    def objective(self) -> float:
        return (self.one_word + self.two_words + self.words_alone) / 3


class Trial(Struct):
    setting: str
    value: int | float | str
    scores: TaskScores
    kept: bool = False


class BlendSearch(Struct, frozen=True):
    """The `trials` are with roberta-base. `chosen_for_large` is what the same steps choose with roberta-large."""

    chosen: dict[str, int | float]
    trials: list[Trial]
    chosen_for_large: dict[str, int | float]


class Reported(Struct, frozen=True):
    """A system's score on each benchmark and their "mean", and its paired gains over other systems, by name."""

    scores: dict[str, float]
    gains: dict[str, dict[str, Estimate]]


class ModelStudy(Struct, frozen=True):
    """`usages` of `words` words went into every fit. `scws_pairs` of the even lines were scored."""

    usages: int
    words: int
    scws_pairs: int
    systems: dict[str, Reported]


class SliderStop(Struct, frozen=True):
    """The paper's recipe with this `share` of its pull going to the topic. `threshold` is WiC's."""

    share: float
    threshold: float
    result: Reported


class BlendStudy(Struct, frozen=True):
    """`topics` and `slider` are for the shipped roberta-base bundle."""

    models: dict[str, ModelStudy]
    topics: dict[str, Reported]
    slider: list[SliderStop]


BLEND_SEARCH_FILE = FiguresFile("blend_search", BlendSearch)
BLEND_STUDY_FILE = FiguresFile("blend_study", BlendStudy)


@cache
def shipped_search() -> BlendSearch:
    return BLEND_SEARCH_FILE.read()


@cache
def shipped_study() -> BlendStudy:
    return BLEND_STUDY_FILE.read()
