"""The worked examples, and what to notice in each."""

from dataclasses import dataclass

from anchorlens.analysis.comparison import PairwiseCosines
from anchorlens.analysis.wording import group_notice, pair_notice
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.starter import starter_usages
from anchorlens.datasets.wic import PAPER_PAIRS, PaperPair
from anchorlens.text.usage import Usage

# Which of each word's starter usages are shown, and why.
_CHOSEN = {
    "daughter": (
        (0, 1),
        "One sense in two settings, which the paper expects the transform to draw together.",
    ),
    "play": ((0, 4), "Two senses of one word, in the theatre and in sport, which should stay apart."),
    "plant": (
        (0, 1, 4, 6, 8, 10),
        "Three senses, two sentences each: the factory, the living thing and the verb.",
    ),
    "know": ((0, 2), "One sense, knowing a fact, in two forms of the verb."),
}


@dataclass(frozen=True)
class Example:
    usages: tuple[Usage, ...]
    senses: tuple[str, ...]
    point: str
    published: PaperPair | None = None

    @property
    def typed(self) -> list[str]:
        return [usage.marked for usage in self.usages]

    def notice(self, compared: PairwiseCosines) -> str:
        if len(self.usages) > 2:
            return f"{self.point} {group_notice(self.senses, compared.matrices)}"
        text = f"{self.point} {pair_notice(len(set(self.senses)) == 1, compared.cosines(0, 1), compared.thresholds)}"
        if self.published:
            text += (
                f" Published by Liu et al. (2020), for roberta-large and their SGNS guide: "
                f"{self.published.before:.2f} before and {self.published.after:.2f} after."
            )
        return text


def examples(wic: PairSet | None = None) -> dict[str, Example]:
    """The starter examples and, given WiC, the paper's own two pairs."""
    offered = {}
    for word, (places, point) in _CHOSEN.items():
        of_word = [labelled for labelled in starter_usages() if labelled.word == word]
        offered[word] = Example(tuple(of_word[i].usage for i in places), tuple(of_word[i].sense for i in places), point)
    for word, paper in PAPER_PAIRS.items():
        if wic and (pair := paper.among(wic.pairs)):
            point = f"The paper's own pair, from WiC ({pair.split}, line {pair.line}), which labels it the same sense."
            offered[f"{word} (paper)"] = Example((pair.first, pair.second), (word, word), point, paper)
    return offered
