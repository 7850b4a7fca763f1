import csv

import pandas as pd
import pytest

from anchorlens.datasets.usage_tables import read_usage_table
from anchorlens.errors import AnchorlensError
from support import PUBLIC_DATA

MARKED = ["Well, they [play] chess, often.", "A [play], of sorts, began."]


def marked(table):
    return [usage.marked for usage in table.usages]


@pytest.mark.parametrize(
    "content",
    [
        "Well, they [play] chess, often.\nA [play], of sorts, began.\n",
        "text\nWell, they [play] chess, often.\nA [play], of sorts, began.\n",
        'sentence\n"Well, they <b>play</b> chess, often."\n"A <b>play</b>, of sorts, began."\n',
        'word,text\nplay,"Well, they play chess, often."\nplay,"A play, of sorts, began."\n',
        "text\tstart\tend\nWell, they play chess, often.\t11\t15\nA play, of sorts, began.\t2\t6\n",
        '{"context": "Well, they play chess, often.", "span": [11, 15]}\n{"context": "A [play], of sorts, began."}\n',
    ],
)
def test_each_way_to_give_the_word(content):
    table = read_usage_table({"usages.txt": content.encode()})
    assert marked(table) == MARKED
    assert not table.problems and not table.doubts


def test_a_bad_row_is_named_and_the_rest_keep_their_places():
    frame = pd.DataFrame({"text": [MARKED[0], "Nothing marked.", None, MARKED[1]], "year": [1810, 1811, 1812, 1960]})
    table = read_usage_table(frame)
    assert marked(table) == MARKED
    assert table.rows == [0, 3]
    assert table.columns["year"] == ["1810", "1960"]
    assert [problem.line for problem in table.problems] == [2, 3]
    assert "No word is marked" in table.problems[0].cause


@pytest.mark.parametrize("span", ["3:9", "5:11", "4:11", "5:10"])
def test_offsets_that_are_off_by_one_give_the_whole_word(span):
    frame = pd.DataFrame({"lemma": ["plane_nn"], "context": ["Two planes, low."], "indexes_target_token": [span]})
    table = read_usage_table(frame)
    assert marked(table) == ["Two [planes], low."]
    assert "off by one" in table.doubts[0].cause


def test_a_table_without_a_text_column_names_its_columns():
    with pytest.raises(AnchorlensError, match="“premise”, “year”"):
        read_usage_table({"usages.csv": b"premise,year\nThey [play].,1810\n"})


def test_dwug_is_read_whole():
    paths = sorted(PUBLIC_DATA.glob("dwug_en/data/*/uses.csv"))
    if not paths:
        pytest.skip("DWUG EN is not among the public data")
    for path in paths:
        with path.open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        table = read_usage_table(path)
        assert [usage.text for usage in table.usages] == [row["context"].strip() for row in rows]
        assert table.columns["grouping"] == [row["grouping"] for row in rows]
        assert all(usage.word.lower().startswith(path.parent.name[:3]) for usage in table.usages)
        assert all(usage.word.isalpha() for usage in table.usages)
        assert not table.doubts
