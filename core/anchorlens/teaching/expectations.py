"""What the small biLM expects at each word of a sentence, from the left and from the right."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from anchorlens.datasets.starter import starter_usages
from anchorlens.encoders.spec import SMALL_ELMO, shipped_model
from anchorlens.errors import AnchorlensError
from anchorlens.text.usage import Usage, read_marks

if TYPE_CHECKING:
    from anchorlens.teaching.bilm.model import LanguageModel

MAX_WORDS = 60
GUESSES = 6
DIRECTIONS = ("forward", "backward")
MARKER_NAMES = {"<S>": "(the start)", "</S>": "(the end)", "<UNK>": "(a rare word)"}
# The word and sense of each starter usage that is offered as an example.
EXAMPLES = {
    "play: theatre": ("play", "theatre"),
    "play: sport": ("play", "sports move"),
    "plant: factory": ("plant", "factory"),
    "plant: living thing": ("plant", "living thing"),
    "plant: to sow": ("plant", "put in the ground"),
}


class Guess(NamedTuple):
    word: str
    probability: float


@dataclass(frozen=True, eq=False)
class Reading:
    """A sentence as the biLM read it. `surprise` and `guesses` hold, for each direction, an entry for each word.

    Surprise is in bits. A word outside the vocabulary is scored as "a rare word", and is not `known`.
    """

    words: list[str]
    known: list[bool]
    surprise: dict[str, np.ndarray]
    guesses: dict[str, list[list[Guess]]]
    marked: int | None  # the word in brackets, if there is one


@cache
def small_bilm() -> "LanguageModel":
    """It keeps no state, so visitors share it."""
    from anchorlens.teaching.bilm.model import load_language_model

    folder = shipped_model(SMALL_ELMO)
    assert folder is not None
    return load_language_model(folder)


def example_sentences() -> dict[str, str]:
    """The first starter usage of each sense."""
    first: dict[tuple[str, str], str] = {}
    for labelled in starter_usages():
        first.setdefault((labelled.word, labelled.sense), labelled.usage.marked)
    return {title: first[sense] for title, sense in EXAMPLES.items()}


def split_words(typed: str) -> tuple[list[str], int | None]:
    """A sentence's words and punctuation marks, and the place of the one in brackets."""
    from anchorlens.encoders.elmo import WORD

    usage = read_marks(typed)
    matches = list(WORD.finditer(usage.text if isinstance(usage, Usage) else usage))
    if len(matches) > MAX_WORDS:
        raise AnchorlensError(f"The sentence has {len(matches)} words and marks, and the limit here is {MAX_WORDS}.")
    marked = None
    if isinstance(usage, Usage):
        marked = next(place for place, match in enumerate(matches) if match.end() > usage.start)
    return [match[0] for match in matches], marked


@lru_cache(maxsize=256)
def read_sentence(typed: str) -> Reading:
    words, marked = split_words(typed)
    model = small_bilm()
    labels = model.labels(words)
    surprise = {}
    guesses: dict[str, list[list[Guess]]] = {}
    for direction, log_probabilities in zip(DIRECTIONS, model.predict([words])[:, 0], strict=True):
        surprise[direction] = -log_probabilities[range(len(words)), labels].numpy() / math.log(2)
        likeliest = log_probabilities.exp().topk(GUESSES)
        guesses[direction] = []
        for probabilities, ids in zip(likeliest.values.tolist(), likeliest.indices.tolist(), strict=True):
            names = [MARKER_NAMES.get(model.vocabulary[n], model.vocabulary[n]) for n in ids]
            guesses[direction].append(list(map(Guess, names, probabilities)))
    known = [model.vocabulary[label] == word for label, word in zip(labels, words, strict=True)]
    return Reading(words, known, surprise, guesses, marked)


def describe_word(reading: Reading, place: int, shown: str) -> str:
    """`shown` is the word, made safe for wherever the sentence goes."""
    forward, backward = (float(reading.surprise[direction][place]) for direction in DIRECTIONS)
    chances = f"{chance(forward)} from the words before it, and {chance(backward)} from the words after it"
    if not reading.known[place]:
        return f"{shown} is too rare for the model to name. It gave some rare word a chance of {chances}."
    if abs(forward - backward) < 1:
        verdict = "The two sides helped about equally."
    else:
        verdict = f"What comes {'before' if forward < backward else 'after'} it helped more."
    return f"The model gave {shown} a chance of {chances}. {verdict}"


def chance(bits: float) -> str:
    probability = 2**-bits
    if probability >= 0.05:
        return f"{probability:.0%}"
    return f"1 in {float(f'{1 / probability:.2g}'):,.0f}"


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
