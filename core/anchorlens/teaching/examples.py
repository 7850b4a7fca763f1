"""The worked examples, and what to notice in each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.starter import starter_usages
from anchorlens.datasets.wic import PAPER_PAIRS, PaperPair
from anchorlens.evaluation.comparison import PairwiseCosines
from anchorlens.evaluation.wording import group_notice, pair_notice
from anchorlens.text.usage import Usage

FIXED_EXAMPLE = "mouse (fixed)"
_DEFAULT = "roberta-base's default transform"


@dataclass(frozen=True)
class Example:
    usages: tuple[Usage, ...]
    senses: tuple[str, ...]
    description: str
    published: PaperPair | None = None

    @property
    def typed(self) -> list[str]:
        return [usage.marked for usage in self.usages]

    def notice(self, pairwise: PairwiseCosines) -> str:
        if len(self.usages) > 2:
            return f"{self.description} {group_notice(self.senses, pairwise.matrices)}"
        same = self.senses[0] == self.senses[1]
        text = f"{self.description} {pair_notice(same, pairwise.cosines(0, 1), pairwise.thresholds)}"
        if self.published:
            text += (
                f" Published by Liu et al. (2020), for roberta-large and their SGNS guide: "
                f"{self.published.before:.2f} before and {self.published.after:.2f} after."
            )
        return text


@lru_cache(maxsize=4)
def examples(wic: PairSet | None = None) -> Mapping[str, Example]:
    """The starter examples and, given WiC, the paper's own two pairs."""
    offered = {
        FIXED_EXAMPLE: _starter_example(
            "mouse", (3, 11), f"Two senses, chosen because {_DEFAULT} fixes their verdict."
        ),
        "watch (broken)": _starter_example(
            "watch", (6, 10), f"One sense, chosen because {_DEFAULT} breaks its verdict."
        ),
        "daughter": _starter_example(
            "daughter", (0, 1), "One sense in two settings, which the paper expects the transform to draw together."
        ),
        "play": _starter_example(
            "play", (0, 4), "Two senses of one word, in the theatre and in sport, which should stay apart."
        ),
        "plant": _starter_example(
            "plant",
            (0, 1, 4, 6, 8, 10),
            "Three senses, two sentences each: the factory, the living thing and the verb.",
        ),
        "know": _starter_example("know", (0, 2), "One sense, knowing a fact, in two forms of the verb."),
    }
    if wic is None:
        return offered
    for word, published in PAPER_PAIRS.items():
        if pair := published.among(wic.pairs):
            description = (
                f"The paper's own pair, from WiC ({pair.split}, line {pair.line}), which labels it the same sense."
            )
            offered[f"{word} (paper)"] = Example((pair.first, pair.second), (word, word), description, published)
    return offered


def _starter_example(word: str, indices: Sequence[int], description: str) -> Example:
    """`indices` count within the word's starter usages."""
    of_word = [labelled for labelled in starter_usages() if labelled.word == word]
    usages = tuple(of_word[index].usage for index in indices)
    senses = tuple(of_word[index].sense for index in indices)
    return Example(usages, senses, description)
