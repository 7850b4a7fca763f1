"""The trophy and the suitcase: a pronoun that only knowledge of the world can resolve.

Each noun takes the pronoun's place in turn, and the forward model says which makes the rest of the sentence likelier.
"""

from functools import cache
from typing import NamedTuple

from anchorlens.lessons.predictions import small_bilm, split_words

NOUNS = ("trophy", "suitcase")
SENTENCES = {
    "The trophy does not fit in the suitcase because [it] is too big.": "trophy",
    "The trophy does not fit in the suitcase because [it] is too small.": "suitcase",
}


class Resolution(NamedTuple):
    sentence: str
    answer: str
    shares: dict[str, float]  # by noun; they sum to 1

    @property
    def chosen(self) -> str:
        return max(self.shares, key=self.shares.__getitem__)


def noun_shares(sentence: str, nouns: tuple[str, ...]) -> dict[str, float]:
    """The nouns themselves are not scored, so a commoner one gains nothing by that."""
    words, pronoun = split_words(sentence)
    assert pronoun is not None
    rest = words[pronoun + 1 :]
    model = small_bilm()
    forward, _ = model.predict([[*words[:pronoun], "the", noun, *rest] for noun in nouns])
    likelihoods = forward[:, range(-len(rest), 0), model.labels(rest)].sum(1)
    return dict(zip(nouns, likelihoods.softmax(0).tolist(), strict=True))


@cache
def resolutions() -> tuple[Resolution, ...]:
    return tuple(Resolution(sentence, answer, noun_shares(sentence, NOUNS)) for sentence, answer in SENTENCES.items())


def describe_resolutions(found: tuple[Resolution, ...]) -> str:
    if len({one.chosen for one in found}) == 1:
        return (
            f"The model says **{found[0].chosen}** both times, so it gets one right and one **wrong**. That is no "
            "better than guessing: the word that settles the matter does not change its answer."
        )
    if all(one.chosen == one.answer for one in found):
        return "The model gets both right. Two coin tosses would too, one time in four, so this proves little."
    return "The model gets both **wrong**."
