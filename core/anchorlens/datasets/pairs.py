"""Pairs of usages with a label: the same sense or not, a rating, or none. They know no encoder."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from anchorlens.io.downloads import Dataset
from anchorlens.statistics import Bootstrap
from anchorlens.text.usage import Usage

Kind = Literal["binary", "graded", "unlabelled"]

_POS_SPELLINGS = {
    "noun": ("n", "noun", "nn"),
    "verb": ("v", "verb", "vb"),
    "adjective": ("a", "j", "adj", "adjective", "jj"),
    "adverb": ("r", "adv", "adverb", "rb"),
}


def part_of_speech(written: str) -> str | None:
    """A dataset's tag under its common name. An unknown tag is kept."""
    tag = written.strip()
    for name, spellings in _POS_SPELLINGS.items():
        if tag.lower() in spellings:
            return name
    return tag or None


@dataclass(frozen=True)
class Pair:
    """`line` counts from 1 within the split. `doubt` says what looks wrong in the published row.

    `word` is the first usage's lemma, and `other_word` the second's where the pair is of two words.
    """

    word: str
    first: Usage
    second: Usage
    label: bool | float | None
    split: str
    line: int
    doubt: str | None = None
    pos: str | None = None
    other_word: str | None = None

    @property
    def same(self) -> bool:
        return self.label is True

    @property
    def lemmas(self) -> tuple[str, str]:
        return self.word, self.other_word or self.word

    @property
    def title(self) -> str:
        return " / ".join(dict.fromkeys(self.lemmas))

    @property
    def key(self) -> str:
        """Names the two usages, by their first parts, whatever the pair's row, label or order."""
        keys = sorted(usage.each_part()[0].key for usage in (self.first, self.second))
        return hashlib.sha256("".join(keys).encode()).hexdigest()[:16]


def usages_of(pairs: Iterable[Pair]) -> list[Usage]:
    """The pairs' usages in order, each once."""
    usages = []
    for pair in pairs:
        usages += [pair.first, pair.second]
    return list(dict.fromkeys(usages))


@dataclass(frozen=True, eq=False)
class PairSet:
    """Thresholds are fitted on `fit_split`, where there is one. A bundle stores the vectors of the `examples`.

    `columns` are those of a user's file that play no role, by name. Each has a cell for each pair.
    """

    name: str
    pairs: tuple[Pair, ...]
    fit_split: str | None = None
    examples: tuple[Usage, ...] = ()
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        """Names the usages and labels, in order."""
        digest = hashlib.sha256()
        for pair, label in zip(self.pairs, self.labels, strict=True):
            digest.update(f"{pair.first.key}{pair.second.key}{label:g}".encode())
        return digest.hexdigest()

    @cached_property
    def kind(self) -> Kind:
        for pair in self.pairs:
            if isinstance(pair.label, bool):
                return "binary"
            if pair.label is not None:
                return "graded"
        return "unlabelled"

    @cached_property
    def same(self) -> np.ndarray:
        return np.array([pair.same for pair in self.pairs])

    @cached_property
    def labels(self) -> np.ndarray:
        """NaN where a pair has none."""
        return np.array([pair.label for pair in self.pairs], dtype=float)

    @cached_property
    def split(self) -> np.ndarray:
        return np.array([pair.split for pair in self.pairs])

    @cached_property
    def splits(self) -> list[str]:
        return list(dict.fromkeys(pair.split for pair in self.pairs))

    @property
    def held_out_split(self) -> str | None:
        """The split that headline figures come from, where another one fits the thresholds."""
        return "test" if self.fit_split == "train" else None

    @cached_property
    def words(self) -> np.ndarray:
        """A number for each pair's word, whatever its case or the pairs' order."""
        return np.unique(np.array([pair.word.casefold() for pair in self.pairs], dtype=object), return_inverse=True)[1]

    @cached_property
    def bootstrap(self) -> Bootstrap:
        """Pairs of one word are alike, so words are drawn. All systems get the same samples."""
        return Bootstrap(self.words)

    @cached_property
    def keys(self) -> list[str]:
        return [pair.key for pair in self.pairs]

    @cached_property
    def searchable(self) -> list[str]:
        return [f"{p.title}\n{p.first.text}\n{p.second.text}".casefold() for p in self.pairs]

    @property
    def usages(self) -> list[Usage]:
        """Every usage, once."""
        return list(dict.fromkeys([*self.examples, *usages_of(self.pairs)]))

    def rows_in(self, split: str | None) -> np.ndarray:
        """The rows of a split or, with None, all rows."""
        if split is None:
            return np.arange(len(self.pairs))
        return np.flatnonzero(self.split == split)


@dataclass(frozen=True)
class PairDataset(Dataset):
    """A dataset of one file, whose bytes `read` turns into pairs."""

    read: Callable[[bytes], PairSet]

    def load(self) -> PairSet:
        """The pairs from the data folder, fetched first if they are absent."""
        return self.read(self.files[0].fetch().read_bytes())
