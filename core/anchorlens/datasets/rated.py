"""The benchmarks whose pairs have ratings: Usim, CoSimLex and SCWS."""

from anchorlens.datasets.pairs import Pair, PairDataset, PairSet, part_of_speech
from anchorlens.datasets.tsv import errors_at, tagged_usage, token_usage, tsv_rows
from anchorlens.io.downloads import GITHUB, DataFile


def read_usim(data: bytes) -> PairSet:
    """Two lines a pair: sentence, token index, mean rating, and an id such as `bright.a 1`."""
    rows = tsv_rows(data)
    pairs = []
    for line in range(1, len(rows) + 1, 2):
        with errors_at("Usim", line):
            pairs.append(_usim_pair(rows[line - 1], rows[line], line))
    return PairSet("usim", tuple(pairs))


def _usim_pair(first_row: list[str], second_row: list[str], line: int) -> Pair:
    first_text, first_index, rating, pair_id = first_row
    second_text, second_index, second_rating, _ = second_row
    first = token_usage(first_text, int(first_index))
    second = token_usage(second_text, int(second_index))
    word, _, pos = pair_id.split()[0].partition(".")
    initials = {first.word[0].lower(), second.word[0].lower()}
    if rating != second_rating or initials != {word[0]}:
        raise ValueError(f"it and the next line are not two usages of {word!r} with one rating.")
    return Pair(word, first, second, float(rating), "all", line, pos=part_of_speech(pos))


_USIM_FILE = DataFile(
    "usim/usim_en.txt",
    "cc54765a22daee8166b4862c34aa3a80d4a265aacd6fa0cb90cfb9f73c465b21",
    (f"{GITHUB}/qianchu/adjust_cwe/5ec4d09b5d28f1770607de84e8cfd6b35e045836/eval_data/usim/usim_en.txt",),
)
USIM = PairDataset(
    "usim", "Usim", "Erk, McCarthy and Gaylord 2013, as prepared by Liu et al.", 403_229, (_USIM_FILE,), read_usim
)


def read_cosimlex(data: bytes) -> PairSet:
    """Each line gives two consecutive pairs: its two words in the first context, then in the second."""
    header, *rows = tsv_rows(data)
    pairs = []
    for line, fields in enumerate(rows, 2):
        with errors_at("CoSimLex", line):
            row = dict(zip(header, fields, strict=True))
            pairs.append(_cosimlex_pair(row, 1, line))
            pairs.append(_cosimlex_pair(row, 2, line))
    return PairSet("cosimlex", tuple(pairs))


def _cosimlex_pair(row: dict[str, str], context: int, line: int) -> Pair:
    text = row[f"context{context}"]
    first = tagged_usage(text, "strong", row[f"word1_context{context}"])
    second = tagged_usage(text, "strong", row[f"word2_context{context}"])
    rating = float(row[f"sim{context}"])
    return Pair(row["word1"], first, second, rating, "all", line, other_word=row["word2"])


_REPOSITORY = f"{GITHUB}/tslwn/graded-similarity/d6c6e2c8651f4cf29d1d5f456d233d0b52f19b49"
_COSIMLEX_FILE = DataFile(
    "cosimlex/cosimlex_en.csv",
    "6ea7d38f092b54dcb1b3373e96b33e487851dfe5052d6c5daae6a9905c34a717",
    (f"{_REPOSITORY}/data/cosimlex_dataset/cosimlex_en.csv",),
)
COSIMLEX = PairDataset("cosimlex", "CoSimLex", "Armendariz et al. 2020", 291_788, (_COSIMLEX_FILE,), read_cosimlex)


def read_scws(data: bytes) -> PairSet:
    """Id, two words each with a part of speech, their two contexts, the mean rating, and the ten ratings."""
    pairs = []
    for line, fields in enumerate(tsv_rows(data), 1):
        with errors_at("SCWS", line):
            pairs.append(_scws_pair(fields, line))
    return PairSet("scws", tuple(pairs))


def _scws_pair(fields: list[str], line: int) -> Pair:
    _, word, pos, other_word, _, context, other_context, rating = fields[:8]
    first = tagged_usage(context, "b", word)
    second = tagged_usage(other_context, "b", other_word)
    return Pair(word, first, second, float(rating), "all", line, pos=part_of_speech(pos), other_word=other_word)


_SCWS_FILE = DataFile(
    "scws/ratings.txt",
    "b371cee6142e6be9fad9129a2b6cc7e3b945b7bc931b355051043fb438c16000",
    (f"{GITHUB}/danlou/LMMS/65f5829a5c9d91a0c46db3633ddf3beb8a0af4e1/external/scws/ratings.txt",),
)
SCWS = PairDataset("scws", "SCWS", "Huang, Socher, Manning and Ng 2012", 2_365_438, (_SCWS_FILE,), read_scws)
