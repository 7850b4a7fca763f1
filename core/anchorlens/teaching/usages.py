"""One word in many contexts: how its usages lie before and after."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from anchorlens.datasets.collection import TypedTexts
from anchorlens.datasets.pasted import LABEL
from anchorlens.datasets.starter import starter_usages
from anchorlens.datasets.text_tables import Passage
from anchorlens.evaluation.flips import SIDES
from anchorlens.evaluation.system import System
from anchorlens.text.usage import Usage
from anchorlens.vectors import cosine_matrix, top_k, unit
from anchorlens.words.word_study import principal_planes
from anchorlens.words.wording import labels_notice

# Indices among the starter usages of "play".
THEATRE_PLAY = 0
OTHER_THEATRE_PLAY = 1
SPORTS_PLAY = 4


@dataclass(frozen=True, eq=False)
class EncodedUsages:
    """Usages with their sense labels and raw vectors."""

    usages: Sequence[Usage]
    senses: Sequence[str]
    vectors: np.ndarray

    @classmethod
    def encode(cls, system: System, usages: Sequence[Usage], senses: Sequence[str]) -> "EncodedUsages":
        vectors = np.array([embedding.vector for embedding in system.encode(usages)])
        return cls(usages, senses, vectors)

    def projections(self, system: System) -> dict[str, np.ndarray]:
        return principal_planes(system, self.vectors)

    def sense_mean(self, sense: str) -> np.ndarray:
        return self.vectors[np.array(self.senses) == sense].mean(axis=0)

    def mixed_senses(self, system: System, space: str) -> list[tuple[str, str]]:
        """The pairs of senses in which a usage of one is on average nearer to the other's usages than to its own's."""
        cosines = cosine_matrix(system.into(space, self.vectors))
        np.fill_diagonal(cosines, np.nan)
        senses = list(dict.fromkeys(self.senses))
        means = [np.nanmean(cosines[:, np.array(self.senses) == sense], axis=1) for sense in senses]
        taken_for = {(own, senses[nearest]) for own, nearest in zip(self.senses, np.argmax(means, axis=0), strict=True)}
        return [pair for pair in combinations(senses, 2) if pair in taken_for or pair[::-1] in taken_for]

    def mixing_notice(self, system: System) -> str:
        mixed = {side: self.mixed_senses(system, side) for side in SIDES}
        said = {}
        for side, pairs in mixed.items():
            listed = ", and ".join(f"“{first}” with “{second}”" for first, second in pairs)
            said[side] = f"mixes {listed}" if pairs else "parts all the senses"
        if mixed["before"] == mixed["after"]:
            return f"This model {said['after']}, before and after the transform."
        return f"Before the transform, this model {said['before']}. After it, it {said['after']}."

    def notice(self, system: System) -> str | None:
        return labels_notice(system, self.vectors, self.senses)


def encode_starter_usages(system: System, word: str | None = None) -> EncodedUsages:
    """One word's starter usages, or every word's."""
    chosen = [labelled for labelled in starter_usages() if word is None or labelled.word == word]
    usages = [labelled.usage for labelled in chosen]
    senses = [labelled.sense for labelled in chosen]
    return EncodedUsages.encode(system, usages, senses)


@dataclass(frozen=True)
class NearUsage:
    usage: Usage
    sense: str
    cosine: float


def nearest_usages(system: System, usage: Usage, space: str, k: int) -> list[NearUsage]:
    """The nearest to one starter usage among all the others, of any word."""
    starter = encode_starter_usages(system)
    vectors = unit(system.into(space, starter.vectors))
    own_row = starter.usages.index(usage)
    cosines = vectors @ vectors[own_row]
    nearest = []
    for row in top_k(cosines, k + 1):
        if row != own_row:
            nearest.append(NearUsage(starter.usages[row], starter.senses[row], float(cosines[row])))
    return nearest


MADE_UP_PERIOD = "made-up period"
MADE_TO_CHANGE = ("mouse", "fan")  # these have one sense in each made-up period
RANKED_EXAMPLES = ("bank", "bat", "crane", "fan", "match", "mouse", "spring")


@cache
def starter_table() -> TypedTexts:
    """With a grouping that shows what change looks like. All but two words are dealt evenly into its periods."""
    first_senses: dict[str, str] = {}
    passages = []
    for row, labelled in enumerate(starter_usages()):
        is_earlier = row % 2 == 0
        if labelled.word in MADE_TO_CHANGE:
            is_earlier = first_senses.setdefault(labelled.word, labelled.sense) == labelled.sense
        fields = {LABEL: labelled.sense, MADE_UP_PERIOD: "earlier" if is_earlier else "later"}
        passages.append(Passage(labelled.usage, labelled.usage.text, labelled.word, fields))
    return TypedTexts("starter", passages)
