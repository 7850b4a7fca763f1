"""How many senses WordNet 3.0 gives a word."""

import gzip
from functools import cache

from anchorlens.io.paths import assets_folder

PARTS = ("noun", "verb", "adjective", "adverb")


def sense_count(lemma: str, pos: str | None = None) -> int:
    """In one part of speech or, without one, in all. It is 0 for a word that WordNet lacks."""
    row = _rows_by_word().get(lemma.lower())
    if row is None:
        return 0
    counts = [int(count) for count in row.split()]
    if pos in PARTS:
        return counts[PARTS.index(pos)]
    return sum(counts)


@cache
def _rows_by_word() -> dict[str, str]:
    with gzip.open(assets_folder() / "wordnet" / "senses.tsv.gz", "rt", encoding="utf-8") as file:
        next(file)  # the header
        return dict(line.split("\t", 1) for line in file)
