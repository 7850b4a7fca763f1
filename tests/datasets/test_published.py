"""Published files, given as a user's own, against readers that know only that dataset."""

import csv
import json

import pytest

from anchorlens.datasets.pair_files import files_at, read_files
from anchorlens.datasets.rated import read_cosimlex, read_scws
from support import PUBLIC_DATA


def public(name):
    if not (PUBLIC_DATA / name).exists():
        pytest.skip(f"{name} is not in the public data")
    return PUBLIC_DATA / name


def read_whole(path):
    file = read_files(files_at(path))
    assert file.problems == []
    return file


def parts(text, start, end):
    return text[:start].lstrip(), text[start:end], text[end:].rstrip()


@pytest.mark.parametrize(
    ("name", "reader"), [("cosimlex/cosimlex_en.csv", read_cosimlex), ("scws/ratings.txt", read_scws)]
)
def test_the_benchmarks_files_give_the_benchmarks_pairs(name, reader):
    found = read_whole(public(name)).pairs.pairs
    for pair, expected in zip(found, reader(public(name).read_bytes()).pairs, strict=True):
        for usage, wanted in ((pair.first, expected.first), (pair.second, expected.second)):
            assert usage.parts == parts(wanted.text, wanted.start, wanted.end)
        assert (pair.lemmas, pair.label, pair.line) == (expected.lemmas, expected.label, expected.line)


@pytest.mark.parametrize("languages", ["fr-fr", "zh-zh"])
def test_mcl_wic(languages):
    path = public(f"languages/dev.{languages}.data")
    tags = {row["id"]: row["tag"] for row in json.loads(path.with_suffix(".gold").read_bytes())}
    file = read_whole(path)
    assert file.doubts == []
    for pair, row in zip(file.pairs.pairs, json.loads(path.read_bytes()), strict=True):
        assert pair.first.parts == parts(row["sentence1"], int(row["start1"]), int(row["end1"]))
        assert pair.second.parts == parts(row["sentence2"], int(row["start2"]), int(row["end2"]))
        assert pair.label is (tags[row["id"]] == "T")


def dwug_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def test_dwug():
    folders = sorted(public("dwug_en/data").iterdir())[::4]
    assert folders
    for folder in folders:
        uses = {}
        for use in dwug_rows(folder / "uses.csv"):
            uses[use["identifier"]] = parts(use["context"], *map(int, use["indexes_target_token"].split(":")))
        file = read_whole(folder / "judgments.csv")
        assert file.doubts == []
        for pair, row in zip(file.pairs.pairs, dwug_rows(folder / "judgments.csv"), strict=True):
            assert (pair.first.parts, pair.second.parts) == (uses[row["identifier1"]], uses[row["identifier2"]])
            assert (pair.word, pair.label) == (folder.name[:-3], float(row["judgment"]) or None)
