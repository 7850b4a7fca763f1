"""Words with vectors, whatever they were read from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from anchorlens.errors import AnchorlensError


@dataclass(frozen=True, eq=False)
class WordTable:
    """Each word's row in `vectors`. Several words may share a row.

    `note` is a sentence for the user, where the words are not written as in the file.
    """

    rows: dict[str, int]
    vectors: np.ndarray
    note: str = ""

    @classmethod
    def of(cls, words: Sequence[str], vectors: np.ndarray) -> "WordTable":
        """A word that is listed twice keeps its first row."""
        rows: dict[str, int] = {}
        for row, word in enumerate(words):
            rows.setdefault(word, row)
        return cls(rows, vectors)

    def shared_with(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The places in `words` that have a non-zero vector here, case kept, and those vectors."""
        places = np.array([place for place, word in enumerate(words) if word in self.rows], dtype=np.int64)
        rows = [self.rows[words[place]] for place in places]
        vectors = np.asarray(self.vectors[rows], dtype=np.float32)
        broken = places[~np.isfinite(vectors).all(axis=1)]
        if len(broken):
            raise AnchorlensError(f"The guide's vector for {words[broken[0]]!r} holds NaN or infinite values.")
        non_zero = vectors.any(axis=1)
        return places[non_zero], vectors[non_zero]


def decoded(word: bytes) -> str:
    """A word from a vector file. These mix UTF-8 with Windows-1252, and one word is too short to detect which."""
    try:
        return word.decode()
    except UnicodeDecodeError:
        return word.decode("cp1252", "replace")


def check_header(count: int, width: int, bytes_a_number: int, most_bytes: int) -> None:
    if not width or not count or count * width * bytes_a_number > most_bytes:
        raise ValueError(f"its header claims {count:,} x {width:,} numbers, so it is false or the file is truncated")


def check_count(found: int, claimed: int) -> None:
    if found != claimed:
        count = "more" if found > claimed else f"{found:,}"
        raise ValueError(
            f"it has {count} vectors where its header claims {claimed:,}, "
            "so the header is false or the file is truncated"
        )


_CONCEPT = re.compile(r"/c/(?P<language>[a-z-]+)/(?P<word>[^/]+)(/.*)?")
_TAGGED = re.compile(r"(?P<word>.+)[_|/]([A-Z]{1,6}\$?|noun|propn|verb|adj|adv|nn|vb|jj|rb|[nvajr])")
SAMPLE_KEYS = 1000


def with_plain_words(table: WordTable, language_codes: Sequence[str]) -> WordTable:
    """The table under bare words, if most of its keys carry a prefix or a tag."""
    if _most_keys_match(table, _CONCEPT):
        return _without_prefixes(table, language_codes)
    if _most_keys_match(table, _TAGGED):
        return _without_tags(table)
    return table


def _most_keys_match(table: WordTable, pattern: re.Pattern[str]) -> bool:
    step = 1 + len(table.rows) // SAMPLE_KEYS
    matched = [pattern.fullmatch(key) is not None for key in islice(table.rows, 0, None, step)]
    return sum(matched) > len(matched) / 2


def _without_prefixes(table: WordTable, language_codes: Sequence[str]) -> WordTable:
    rows: dict[str, int] = {}
    for code in language_codes:
        prefix = f"/c/{code}/"
        for key, row in table.rows.items():
            if key.startswith(prefix) and (concept := _CONCEPT.fullmatch(key)):
                rows.setdefault(concept["word"], row)
    prefixes = " or ".join(f"/c/{code}/" for code in language_codes)
    if not rows:
        example = next(filter(_CONCEPT.fullmatch, table.rows))
        raise AnchorlensError(f"The guide's words carry a language, as in {example}, and none begins with {prefixes}.")
    return WordTable(rows, table.vectors, f"Its words that begin with {prefixes} are used, without that prefix.")


def _without_tags(table: WordTable) -> WordTable:
    """Files list the most frequent keys first, so a word takes the vector of its commonest tag."""
    rows: dict[str, int] = {}
    for key, row in table.rows.items():
        tagged = _TAGGED.fullmatch(key)
        rows.setdefault(tagged["word"] if tagged else key, row)
    example = next(filter(_TAGGED.fullmatch, table.rows))
    return WordTable(rows, table.vectors, f"Its words carry tags, as in {example}. Each takes its first tag's vector.")
