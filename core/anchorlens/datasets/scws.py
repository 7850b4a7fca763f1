"""SCWS: two words, each in a context of its own, rated for similarity."""

from anchorlens.datasets.downloads import GITHUB, DataFile, PairDataset
from anchorlens.datasets.pairs import Pair, PairSet, part_of_speech
from anchorlens.datasets.tsv import errors_at, tagged_usage, tsv_rows


def read_scws(data: bytes) -> PairSet:
    """Id, two words each with a part of speech, their two contexts, the mean rating, and the ten ratings."""
    pairs = []
    for line, fields in enumerate(tsv_rows(data), 1):
        with errors_at("SCWS", line):
            pairs.append(_pair(fields, line))
    return PairSet("scws", tuple(pairs))


def _pair(fields: list[str], line: int) -> Pair:
    _, word, pos, other_word, _, context, other_context, rating = fields[:8]
    first = tagged_usage(context, "b", word)
    second = tagged_usage(other_context, "b", other_word)
    return Pair(word, first, second, float(rating), "all", line, pos=part_of_speech(pos), other_word=other_word)


_FILE = DataFile(
    "scws/ratings.txt",
    "b371cee6142e6be9fad9129a2b6cc7e3b945b7bc931b355051043fb438c16000",
    (f"{GITHUB}/danlou/LMMS/65f5829a5c9d91a0c46db3633ddf3beb8a0af4e1/external/scws/ratings.txt",),
)
SCWS = PairDataset("scws", "SCWS", "Huang, Socher, Manning and Ng 2012", 2_365_438, (_FILE,), read_scws)
