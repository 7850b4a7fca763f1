"""Usim: two usages of one word, rated for how alike they are."""

from anchorlens.datasets.downloads import GITHUB, DataFile, PairDataset
from anchorlens.datasets.pairs import Pair, PairSet, part_of_speech
from anchorlens.datasets.tsv import errors_at, token_usage, tsv_rows


def read_usim(data: bytes) -> PairSet:
    """Two lines a pair: sentence, token index, mean rating, and an id such as `bright.a 1`."""
    rows = tsv_rows(data)
    pairs = []
    for line in range(1, len(rows) + 1, 2):
        with errors_at("Usim", line):
            pairs.append(_pair(rows[line - 1], rows[line], line))
    return PairSet("usim", tuple(pairs))


def _pair(first_row: list[str], second_row: list[str], line: int) -> Pair:
    first_text, first_index, rating, pair_id = first_row
    second_text, second_index, second_rating, _ = second_row
    first = token_usage(first_text, int(first_index))
    second = token_usage(second_text, int(second_index))
    word, _, pos = pair_id.split()[0].partition(".")
    initials = {first.word[0].lower(), second.word[0].lower()}
    if rating != second_rating or initials != {word[0]}:
        raise ValueError(f"it and the next line are not two usages of {word!r} with one rating.")
    return Pair(word, first, second, float(rating), "all", line, pos=part_of_speech(pos))


_FILE = DataFile(
    "usim/usim_en.txt",
    "cc54765a22daee8166b4862c34aa3a80d4a265aacd6fa0cb90cfb9f73c465b21",
    (f"{GITHUB}/qianchu/adjust_cwe/5ec4d09b5d28f1770607de84e8cfd6b35e045836/eval_data/usim/usim_en.txt",),
)
USIM = PairDataset(
    "usim", "Usim", "Erk, McCarthy and Gaylord 2013, as prepared by Liu et al.", 403_229, (_FILE,), read_usim
)
