"""CoSimLex: two words inside one context, rated for similarity in each of two contexts."""

from anchorlens.datasets.downloads import GITHUB, DataFile, PairDataset
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.datasets.tsv import errors_at, tagged_usage, tsv_rows


def read_cosimlex(data: bytes) -> PairSet:
    """Each line gives two consecutive pairs: its two words in the first context, then in the second."""
    header, *rows = tsv_rows(data)
    pairs = []
    for line, fields in enumerate(rows, 2):
        with errors_at("CoSimLex", line):
            row = dict(zip(header, fields, strict=True))
            pairs.append(_pair(row, 1, line))
            pairs.append(_pair(row, 2, line))
    return PairSet("cosimlex", tuple(pairs))


def _pair(row: dict[str, str], context: int, line: int) -> Pair:
    text = row[f"context{context}"]
    first = tagged_usage(text, "strong", row[f"word1_context{context}"])
    second = tagged_usage(text, "strong", row[f"word2_context{context}"])
    rating = float(row[f"sim{context}"])
    return Pair(row["word1"], first, second, rating, "all", line, other_word=row["word2"])


_REPOSITORY = f"{GITHUB}/tslwn/graded-similarity/d6c6e2c8651f4cf29d1d5f456d233d0b52f19b49"
_FILE = DataFile(
    "cosimlex/cosimlex_en.csv",
    "6ea7d38f092b54dcb1b3373e96b33e487851dfe5052d6c5daae6a9905c34a717",
    (f"{_REPOSITORY}/data/cosimlex_dataset/cosimlex_en.csv",),
)
COSIMLEX = PairDataset("cosimlex", "CoSimLex", "Armendariz et al. 2020", 291_788, (_FILE,), read_cosimlex)
