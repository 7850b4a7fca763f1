"""WordNet 3.0: its senses, from a download, and how many each word has, from a table that is shipped."""

import gzip
import os
import re
import zipfile
from bisect import bisect_left
from functools import cache
from pathlib import Path

from anchorlens.datasets.dictionary import Entry
from anchorlens.errors import AnchorlensError
from anchorlens.io.downloads import GITHUB, DataFile, Dataset
from anchorlens.io.paths import assets_folder

PARTS = ("noun", "verb", "adjective", "adverb")
FOLDER_VARIABLE = "WNSEARCHDIR"  # WordNet's own name for the folder of an installed copy
WORDNET = Dataset(
    "wordnet",
    "WordNet 3.0, for senses' definitions",
    "Princeton University, WordNet licence",
    10_775_600,
    (
        DataFile(
            "wordnet/wordnet.zip",
            "cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59",
            (f"{GITHUB}/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip",),
        ),
    ),
)
_FILES = {"noun": "data.noun", "verb": "data.verb", "adjective": "data.adj", "adverb": "data.adv"}
_PART_BY_DIGIT = dict(zip("12345", (*PARTS, "adjective"), strict=True))  # in a sense key


class WordNet:
    """A dictionary. A sense's weight is how often WordNet's makers met it in text, with a little for its rank."""

    def __init__(self, folder: Path | zipfile.Path) -> None:
        try:
            self._index = sorted((folder / "index.sense").read_text("ascii").splitlines())
            self._data = {part: (folder / name).read_bytes() for part, name in _FILES.items()}
        except OSError as error:
            raise AnchorlensError(f"WordNet cannot be read from {folder}: {error}.") from error

    def __call__(self, word: str) -> list[Entry]:
        lemma = "_".join(word.lower().split())
        lines = self._index[bisect_left(self._index, f"{lemma}%") : bisect_left(self._index, f"{lemma}&")]
        return sorted(map(self._entry, lines), key=lambda entry: -entry.weight)

    def _entry(self, line: str) -> Entry:
        key, offset, rank, count = line.split()
        lemma, _, numbers = key.replace("_", " ").partition("%")
        part = _PART_BY_DIGIT[numbers[0]]
        data = self._data[part]
        head, _, gloss = data[int(offset) : data.index(b"\n", int(offset))].decode().partition("|")
        fields = head.split()
        synonyms = [re.sub(r"\(.*", "", word).replace("_", " ") for word in fields[4::2][: int(fields[3], 16)]]
        definition = re.split(r'[;:]\s*"', gloss)[0].strip(" ;")
        examples = re.findall('"(.+?)"', gloss.partition(definition)[2])
        return Entry(lemma, key, definition, tuple(examples), int(count) + 1 / int(rank), tuple(synonyms), part)


def part_of_speech(tag: str) -> str | None:
    """One of PARTS, from a name or a tag such as n, NN, NOUN, VBD, JJ or adv."""
    for part, start in zip(PARTS, ("n", "v", "adj|j|[as]$", "adv|r"), strict=True):
        if re.match(start, tag.strip().lower()):
            return part
    return None


def has_wordnet() -> bool:
    return bool(os.environ.get(FOLDER_VARIABLE)) or WORDNET.present


def open_wordnet() -> WordNet:
    if not has_wordnet():
        raise AnchorlensError("WordNet is not here yet. Fetch it with: anchorlens data wordnet")
    return _opened(Path(os.environ.get(FOLDER_VARIABLE) or WORDNET.files[0].path))


@cache
def _opened(path: Path) -> WordNet:
    is_download = path == WORDNET.files[0].path
    return WordNet(zipfile.Path(WORDNET.files[0].verified(), "wordnet/") if is_download else path)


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
