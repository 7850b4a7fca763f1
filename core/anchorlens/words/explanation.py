"""Why a pair has its cosine: what each context word adds, and what a few dimensions do."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from anchorlens.bundle.scores import SPACES
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import moves
from anchorlens.text.languages import Language
from anchorlens.text.usage import Usage
from anchorlens.text.words import word_spans
from anchorlens.vectors import paired_cosines, top_k, unit

if TYPE_CHECKING:
    import pandas as pd

# In a text, since each word costs a pass over all of it.
MAX_WORDS = 400
MAX_CHARACTERS = 10_000
LARGEST_DIMENSIONS = 5
STAND_IN = "..."
NEGLIGIBLE = 0.01
HIGH_COSINE = 0.7

Span = tuple[int, int]


class WordEffect(NamedTuple):
    """`raw`, `before` and `after` are the cosine as typed, less the cosine with this word hidden."""

    sentence: int
    word: str
    start: int
    end: int
    raw: float
    before: float
    after: float


class Concentration(NamedTuple):
    """A cosine is a sum with a term for each dimension. `largest` is the sum of the five largest terms."""

    cosine: float
    largest: float
    width: int


@dataclass(frozen=True)
class Explanation:
    """`untried` counts the context words that were too far from the target to be tried."""

    usages: tuple[Usage, Usage]
    effects: list[WordEffect]
    concentrations: dict[str, Concentration]
    untried: int
    truncated: bool

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.effects, columns=WordEffect._fields)

    def strongest(self, space: str) -> WordEffect | None:
        """The word whose hiding moves the cosine furthest, either way."""
        return max(self.effects, key=lambda effect: abs(getattr(effect, space)), default=None)


def explain(system: System, first: Usage, second: Usage, max_characters: int | None = None) -> Explanation:
    """Hide each context word in turn, all in one call to the model.

    With `max_characters`, the model reads about so much for each sentence, so in a long one only near words are tried.
    """
    usages = (first, second)
    tried: list[tuple[int, Span]] = []
    untried = 0
    for side, usage in enumerate(usages):
        if len(usage.text) > MAX_CHARACTERS:
            raise AnchorlensError(
                f"Sentence {side + 1} has {len(usage.text):,} characters, and up to {MAX_CHARACTERS:,} can be "
                "explained. Shorten it."
            )
        spans = context_spans(usage, system.language)
        chosen = _nearest(spans, usage, max_characters // len(usage.text)) if max_characters else spans
        if len(chosen) > MAX_WORDS:
            raise AnchorlensError(
                f"Sentence {side + 1} has {len(chosen):,} words, and up to {MAX_WORDS} can be explained. Shorten it."
            )
        tried += [(side, span) for span in chosen]
        untried += len(spans) - len(chosen)

    # The pair itself goes along, since a bundle's stored vectors are rounded.
    embeddings = system.model.encode([*usages, *(without(usages[side], [span]) for side, span in tried)])
    raw = np.array([embedding.vector for embedding in embeddings])
    other_sides = [1 - side for side, _ in tried]
    concentrations = {}
    falls = []
    for space in SPACES:
        vectors = system.into(space, raw)
        concentrations[space] = concentration(vectors[0], vectors[1])
        falls.append(concentrations[space].cosine - paired_cosines(vectors[2:], vectors[other_sides]))

    effects = []
    for (side, (start, end)), word_falls in zip(tried, np.transpose(falls).tolist(), strict=True):
        effects.append(WordEffect(side + 1, usages[side].text[start:end], start, end, *word_falls))
    return Explanation(usages, effects, concentrations, untried, embeddings[0].truncated or embeddings[1].truncated)


def context_spans(usage: Usage, language: Language) -> list[Span]:
    """Every word that does not overlap the target."""
    spans = word_spans(usage.text, language)
    return [(start, end) for start, end in spans if all(end <= first or start >= last for first, last in usage.spans)]


def _nearest(spans: list[Span], usage: Usage, count: int) -> list[Span]:
    by_distance = sorted(spans, key=lambda span: max(span[0] - usage.end, usage.start - span[1]))
    return sorted(by_distance[: max(count, 2)])


def without(usage: Usage, spans: Sequence[Span]) -> Usage:
    """The usage with these context words left out, which any model can read and anyone can type.

    Dots stand in where the target would come to open the text, since many models have another token for a first word.
    """
    bounds = [0, *(edge for span in usage.spans for edge in span), len(usage.text)]
    pieces = [usage.text[start:end] for start, end in pairwise(bounds)]  # the odd ones are the target's parts
    left = pieces[0]
    for start, end in sorted(spans, reverse=True):
        index = bisect_right(bounds, start) - 1
        pieces[index] = _cut_out(pieces[index], start - bounds[index], end - bounds[index])
    if not pieces[0].strip() and left.strip() and left[-1].isspace():
        pieces[0] = f"{STAND_IN} "
    pieces[-1] = pieces[-1].rstrip()
    first, *more = list(pairwise(accumulate(map(len, pieces))))[::2]
    return Usage("".join(pieces), *first, tuple(more))


def _cut_out(text: str, start: int, end: int) -> str:
    """A space beside the word goes with it, unless that would join two other words."""
    before = text[:start]
    after = text[end:]
    if before.endswith(" ") and after.startswith(tuple(" .,;:!?)")):
        return before[:-1] + after
    if not before:
        return after.removeprefix(" ")
    return before + after


def concentration(first: np.ndarray, second: np.ndarray) -> Concentration:
    """As in Timkey and van Schijndel (2021)."""
    terms = unit(first) * unit(second)
    largest = terms[top_k(terms, LARGEST_DIMENSIONS)].sum()
    return Concentration(float(paired_cosines(first, second)), float(largest), len(terms))


def words_notice(explanation: Explanation, numbers: tuple[int, int] = (1, 2)) -> str:
    strongest = explanation.strongest("after")
    if strongest is None:
        return "Neither text has another word to leave out."
    cosine = explanation.concentrations["after"].cosine
    if abs(strongest.after) < NEGLIGIBLE:
        return f"No one word matters much: after the transform, leaving any out moves the cosine by under {NEGLIGIBLE}."
    return (
        f"“{strongest.word}”, in sentence {numbers[strongest.sentence - 1]}, matters most. "
        f"Without it, the cosine after the transform {moves(cosine, cosine - strongest.after)}."
    )


def dimensions_notice(explanation: Explanation) -> str:
    raw = explanation.concentrations["raw"]
    fact = f"Five of the {raw.width:,} dimensions give {raw.largest:.2f} of the raw cosine of {raw.cosine:.2f}."
    if raw.largest <= raw.cosine / 2 or raw.cosine < HIGH_COSINE:
        return f"{fact} In some models a few give nearly all of it (Timkey and van Schijndel, 2021)."
    return (
        f"{fact} Such dimensions are much the same for every word, which is why raw cosines are all high "
        "(Timkey and van Schijndel, 2021)."
    )
