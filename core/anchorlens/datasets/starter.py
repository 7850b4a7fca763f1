"""The starter usages: the project's own sentences, with model-labelled senses, and pairs drawn from them."""

import hashlib
from dataclasses import dataclass
from functools import cache
from itertools import combinations, groupby, zip_longest

from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.io.paths import assets_folder
from anchorlens.text.usage import Usage, as_usage

SAME_PAIRS_A_WORD = 8


@dataclass(frozen=True)
class LabelledUsage:
    word: str
    sense: str
    usage: Usage


@cache
def starter_usages() -> tuple[LabelledUsage, ...]:
    lines = (assets_folder() / "starter" / "usages.tsv").read_text(encoding="utf-8").splitlines()
    usages = []
    for line in lines[1:]:
        word, sense, text = line.split("\t")
        usages.append(LabelledUsage(word, sense, as_usage(text)))
    return tuple(usages)


def unrelated_usages() -> tuple[Usage, ...]:
    """Usages of eight different words, which show what a cosine is with no likeness behind it."""
    return tuple(labelled.usage for labelled in starter_usages()[30::80])


@cache
def starter_pairs() -> PairSet:
    """Eight same-sense pairs a word, and as many different-sense pairs in all, dealt evenly over the words."""
    same = []
    different_by_word = []
    for _, usages in groupby(starter_usages(), lambda labelled: labelled.word):
        candidates = sorted(combinations(usages, 2), key=_shuffle_key)
        same += [(a, b) for a, b in candidates if a.sense == b.sense][:SAME_PAIRS_A_WORD]
        different_by_word.append([(a, b) for a, b in candidates if a.sense != b.sense])

    different = []
    for one_of_each_word in zip_longest(*different_by_word):
        different += [pair for pair in one_of_each_word if pair]
    chosen = sorted(same + different[: len(same)], key=_shuffle_key)

    pairs = []
    for line, (a, b) in enumerate(chosen, 1):
        pairs.append(Pair(a.word, a.usage, b.usage, a.sense == b.sense, "all", line))
    examples = tuple(labelled.usage for labelled in starter_usages())
    return PairSet("starter", tuple(pairs), fit_split="all", examples=examples)


def _shuffle_key(pair: tuple[LabelledUsage, LabelledUsage]) -> bytes:
    """An order that is arbitrary, but the same everywhere."""
    return hashlib.sha256((pair[0].usage.key + pair[1].usage.key).encode()).digest()
