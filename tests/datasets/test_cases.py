"""Small files in the layouts of published datasets, and the right reading of each."""

import bz2
import gzip
import json
import lzma
import shutil

import pandas as pd
import pytest
from xopen import xopen

from anchorlens import AnchorlensError
from anchorlens.datasets.pair_files import files_at, read_files, read_frame
from support import ROOT

CASES = ROOT / "tests" / "cases" / "pairs"
FOUR = [
    ("The old spaniel gave one [bark] and went back to sleep.", "Beetles had tunnelled under the [bark] of the elm."),
    ("Rain left the [pitch] too muddy for the final.", "Both teams jogged onto the [pitch] at noon."),
    ("One seal dozed while a younger [seal] slid into the bay.", "Check that the [seal] on the jar is unbroken."),
    ("My niece [drew] a horse on the napkin.", "He [draws] maps for a living."),
]
VERDICTS = [False, True, False, True]
FOUR_LABELS = {
    "bold_tags_with_word.csv": VERDICTS,
    "hub_test_split.jsonl": [None] * 4,
    "hub_splits_joined.csv": [False, True, None, None],
    "hub_validation.parquet": VERDICTS,
    "nine_columns_valid.txt": VERDICTS,
    "posts.data.jl": VERDICTS,
    "usage_graph_joined.tsv": [1.0, 4.0, 1.0, 3.0],
}
OTHERS = {
    "nested_locations.jsonl": [
        ("Zug", 4, "Zug", 11, False),
        ("Mäuse", 22, "Maus", 20, True),
        ("war", 10, "sind", 4, True),
    ],
    "browser_offsets.csv": [("pitch", 6, "pitch", 7, False), ("coat", 4, "coat", 6, False)],
    "word_tags_two_languages.tsv": [
        ("Blätter", 21, "leaves", 4, True),
        ("Bank", 24, "bank", 4, False),
        ("Schlüssel", 4, "key", 11, True),
    ],
    "own.en-zh.data": [("slowly", 17, "慢慢", 2, True), ("letter", 2, "字母", 2, False), ("helped", 4, "帮", 1, True)],
    "own.ar-ar.data": [("الكتاب", 5, "كتاب", 4, None), ("عين", 9, "عينه", 5, None)],
    "two_words_a_context.tsv": [
        ("cup", 13, "mug", 30, 8.1),
        ("cup", 16, "mug", 31, 1.4),
        ("road", 4, "path", 24, 7.2),
        ("road", 42, "path", 4, 3.9),
    ],
}


def pairs_at(path):
    file = read_files(files_at(path))
    assert (file.problems, file.doubts) == ([], [])
    return file.pairs.pairs


def sentences(pairs):
    return [(pair.first.marked, pair.second.marked) for pair in pairs]


def spans(pairs):
    return [(p.first.word, p.first.start, p.second.word, p.second.start, p.label) for p in pairs]


@pytest.mark.parametrize("name", FOUR_LABELS)
def test_the_same_four_pairs_in_every_layout(name):
    pairs = pairs_at(CASES / name)
    assert sentences(pairs) == FOUR
    assert [repr(pair.label) for pair in pairs] == list(map(repr, FOUR_LABELS[name]))
    assert [pair.word for pair in pairs] == ["bark", "pitch", "seal", "draw"]


@pytest.mark.parametrize("name", OTHERS)
def test_spans_and_labels(name):
    pairs = pairs_at(CASES / name)
    assert spans(pairs) == OTHERS[name]
    assert not any("<" in pair.first.text + pair.second.text for pair in pairs)


def test_a_cosimlex_pair_lies_inside_one_context():
    assert all(pair.first.text == pair.second.text for pair in pairs_at(CASES / "two_words_a_context.tsv"))


def test_a_lemmas_suffix_is_its_part_of_speech():
    assert [pair.pos for pair in pairs_at(CASES / "usage_graph_joined.tsv")] == ["noun", "noun", "noun", "verb"]


def test_nested_offsets_in_a_data_frame_and_in_parquet():
    frame = pd.DataFrame(map(json.loads, (CASES / "nested_locations.jsonl").read_bytes().splitlines()))
    for file in (read_frame(frame), read_files({"pairs": frame.to_parquet(row_group_size=2)})):
        assert spans(file.pairs.pairs) == OTHERS["nested_locations.jsonl"]


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compressed_files_and_their_labels(suffix, tmp_path):
    for name, saved in (("posts.data.jl", "train.data.jl"), ("posts.gold.tsv", "train.labels.tsv")):
        with xopen(tmp_path / f"{saved}.{suffix}", "wb", threads=0) as file:
            file.write((CASES / name).read_bytes())
    pairs = pairs_at(tmp_path / f"train.data.jl.{suffix}")
    assert (sentences(pairs), [pair.label for pair in pairs]) == (FOUR, VERDICTS)


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_a_compressed_file_that_is_cut_short_is_refused(module):
    with pytest.raises(AnchorlensError, match="damaged or cut short"):
        read_files({"pairs": module.compress((CASES / "posts.data.jl").read_bytes())[:-20]})


def test_xl_wics_test_file_takes_its_labels_from_the_gold_file(tmp_path):
    rows = [line.rsplit("\t", 1) for line in (CASES / "nine_columns_valid.txt").read_text().splitlines()]
    (tmp_path / "de_test_data.txt").write_text("\n".join(row for row, _ in rows))
    (tmp_path / "de_test_gold.txt").write_text("\n".join(label for _, label in rows))
    pairs = pairs_at(tmp_path / "de_test_data.txt")
    assert (sentences(pairs), [pair.label for pair in pairs]) == (FOUR, VERDICTS)


def test_labels_for_only_some_ids(tmp_path):
    shutil.copy(CASES / "posts.data.jl", tmp_path)
    (tmp_path / "posts.gold.tsv").write_text("3-draw\t1\n0-bark\t0\n")
    assert [pair.label for pair in pairs_at(tmp_path / "posts.data.jl")] == [False, None, None, True]


USES = """lemma\tidentifier\tcontext\tindexes_target_token
fan_nn\ta\t"Fans cheered, and one fan wept.\t23:26
fan_nn\tb\tThe fan" hummed.\t4:7
"""
JUDGMENTS = """identifier1\tidentifier2\tannotator\tjudgment\tlemma
a\tb\tx\t1\tfan_nn
b\ta\ty\t0\tfan_nn
a\tlost\ty\t1\tfan_nn
"""


def test_dwugs_judgments_are_joined_to_its_uses(tmp_path):
    (tmp_path / "judgments.csv").write_text(JUDGMENTS)
    with pytest.raises(AnchorlensError, match=r"put uses\.csv beside"):
        read_files(files_at(tmp_path / "judgments.csv"))
    (tmp_path / "uses.csv").write_text(USES)
    uploaded = {"uses (1).csv": USES.encode(), "judgments (1).csv": JUDGMENTS.encode()}
    for files in (files_at(tmp_path / "judgments.csv"), uploaded):
        file = read_files(files)
        assert spans(file.pairs.pairs) == [("fan", 23, "fan", 4, 1), ("fan", 4, "fan", 23, None)]
        assert file.pairs.kind == "graded"
        assert [(line, "“lost”" in cause) for line, cause in file.problems] == [(4, True)]
