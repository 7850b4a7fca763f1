"""WiC, the Word-in-Context dataset (Pilehvar and Camacho-Collados, 2019)."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from anchorlens.datasets.pairs import Pair, PairDataset, PairSet, part_of_speech
from anchorlens.datasets.tsv import token_usage
from anchorlens.errors import AnchorlensError
from anchorlens.io.downloads import DataFile
from anchorlens.io.files import write_file
from anchorlens.text.forms import forms_of
from anchorlens.text.usage import Usage

SPLITS = ("train", "dev", "test")
PAIRS_DIGEST = "300f206cb573eb00cb55bb9d425307d05ddff56f84855728c7b4a0a0c6014385"
MAX_BYTES = 5_000_000
WIC_FILE = DataFile(
    "wic/WiC_dataset.zip",
    "f1a2fb67d903c5b9b1180f1035d4228f7c0254e8f5f868d556235457046bd4b2",
    ("https://pilehvar.github.io/wic/package/WiC_dataset.zip",),
)
_ROW = re.compile(r"([^\t]+)\t([^\t]+)\t(\d{1,4})-(\d{1,4})\t([^\t]+)\t([^\t]+)")


@dataclass(frozen=True)
class PaperPair:
    """A pair that Liu et al. (2020) discuss, with their cosines for roberta-large and their SGNS guide."""

    split: str
    line: int
    before: float
    after: float

    def among(self, pairs: Sequence[Pair]) -> Pair | None:
        for pair in pairs:
            if pair.split == self.split and pair.line == self.line:
                return pair
        return None


PAPER_PAIRS = {"daughter": PaperPair("dev", 36, 0.48, 0.67), "know": PaperPair("train", 3546, 0.42, 0.65)}


def read_wic(data: bytes) -> PairSet:
    """Read a zip in WiC's format."""
    if len(data) > MAX_BYTES:
        raise AnchorlensError(f"The file is over {MAX_BYTES / 1e6:.0f} MB, far more than WiC's zip.")
    pairs: list[Pair] = []
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for split in SPLITS:
                pairs += _read_split(archive, split)
    except (zipfile.BadZipFile, zlib.error, UnicodeError, RuntimeError, OSError, EOFError) as error:
        raise AnchorlensError(f"The file is not a readable zip of WiC: {error}.") from error

    examples: list[Usage] = []
    for paper_pair in PAPER_PAIRS.values():
        if pair := paper_pair.among(pairs):
            examples += [pair.first, pair.second]
    return PairSet("wic", tuple(pairs), "train", tuple(examples))


def _read_split(archive: zipfile.ZipFile, split: str) -> list[Pair]:
    rows = _lines(archive, f"{split}.data.txt")
    labels = _lines(archive, f"{split}.gold.txt")
    if len(rows) != len(labels):
        raise AnchorlensError(f"WiC's {split} split has {len(rows)} pairs but {len(labels)} labels.")
    pairs = []
    for line, (row, label) in enumerate(zip(rows, labels, strict=True), 1):
        pairs.append(_pair(row, label.strip(), split, line))
    return pairs


def _lines(archive: zipfile.ZipFile, name: str) -> list[str]:
    for member in archive.infolist():
        if member.filename.rpartition("/")[2] == name and member.file_size <= MAX_BYTES:
            return re.split(r"\r?\n", archive.read(member).decode("utf-8-sig").strip())
    raise AnchorlensError(f"The zip has no {name} of a likely size, so it is not WiC with all its labels.")


def _pair(row: str, label: str, split: str, line: int) -> Pair:
    where = f"WiC {split}, line {line}"
    match = _ROW.fullmatch(row)
    if not match or label not in ("T", "F"):
        raise AnchorlensError(f"{where}, is not five tab-separated fields with a label T or F.")
    word, pos, first_index, second_index, first_text, second_text = match.groups()
    try:
        first = token_usage(first_text, int(first_index))
        second = token_usage(second_text, int(second_index))
    except ValueError as error:
        raise AnchorlensError(f"{where}, {str(error).removeprefix('it ')}") from error

    doubt = None
    for usage in (first, second):
        if not _could_be_form(usage.word, word):
            doubt = f"{where}, marks “{usage.word}”, not a form of “{word}”. It is scored as published."
    return Pair(word, first, second, label == "T", split, line, doubt, part_of_speech(pos))


def _could_be_form(found: str, word: str) -> bool:
    """Nearly all forms keep the word's first letter, so the dictionary is asked only about the rest."""
    return found[0].lower() == word[0].lower() or bool(forms_of(found) & forms_of(word))


def read_official_wic(data: bytes) -> PairSet:
    pairs = read_wic(data)
    if pairs.digest != PAIRS_DIGEST:
        raise AnchorlensError(
            "The zip's pairs are not those of WiC 1.0, so the stored cosines would not match its rows."
        )
    return pairs


def accept_upload(data: bytes) -> PairSet:
    """Check an uploaded zip and keep it for next time. A zip of the same files, packed again, will do."""
    pairs = read_official_wic(data)
    target = WIC_FILE.path if WIC_FILE.matches(data) else _repacked_path()
    with suppress(AnchorlensError):  # the data folder may be read-only
        write_file(target, data)
    return pairs


def _repacked_path() -> Path:
    return WIC_FILE.path.with_name("WiC_uploaded.zip")


class _Wic(PairDataset):
    """An uploaded zip stands in for the download."""

    @property
    def present(self) -> bool:
        return super().present or _repacked_path().is_file()

    def load(self) -> PairSet:
        if _repacked_path().is_file():
            return self.read(_repacked_path().read_bytes())
        return super().load()


WIC = _Wic("wic", "WiC", "Pilehvar and Camacho-Collados 2019, CC BY-NC 4.0", 275_984, (WIC_FILE,), read_official_wic)
