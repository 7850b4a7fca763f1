import csv

import pandas as pd
import pytest

from anchorlens.datasets.text_tables import usages_in_file, usages_in_table
from anchorlens.errors import AnchorlensError
from anchorlens.io.records import frame_table
from anchorlens.io.source import Source
from anchorlens.text.languages import ENGLISH
from support import PUBLIC_DATA

MARKED = ["Well, they [play] chess, often.", "A [play], of sorts, began."]


def read(given):
    if isinstance(given, pd.DataFrame):
        return usages_in_table(frame_table(given), ENGLISH)
    return usages_in_file(Source.of("usages.txt", given), ENGLISH)


def marked(passages):
    return [passage.text.marked for passage in passages]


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
    passages, problems = read(content)
    assert marked(passages) == MARKED
    assert not problems


def test_a_bad_row_is_named_and_the_rest_keep_their_places():
    frame = pd.DataFrame({"text": [MARKED[0], "Nothing marked.", None, MARKED[1]], "year": [1810, 1811, 1812, 1960]})
    passages, problems = read(frame)
    assert marked(passages) == MARKED
    assert [passage.fields["year"] for passage in passages] == ["1810", "1960"]
    assert [problem.line for problem in problems] == [2, 3]
    assert "No word is marked" in problems[0].cause


@pytest.mark.parametrize("span", ["3:9", "5:11", "4:11", "5:10"])
def test_offsets_that_are_off_by_one_give_the_whole_word(span):
    frame = pd.DataFrame({"lemma": ["plane_nn"], "context": ["Two planes, low."], "indexes_target_token": [span]})
    passages, _ = read(frame)
    assert marked(passages) == ["Two [planes], low."]
    assert "off by one" in passages[0].doubt


def test_a_table_without_a_text_column_names_its_columns():
    with pytest.raises(AnchorlensError, match="“premise”, “year”"):
        read("premise,year\nx,1810\ny,1811\n")


def test_dwug_is_read_whole():
    paths = sorted(PUBLIC_DATA.glob("dwug_en/data/*/uses.csv"))
    if not paths:
        pytest.skip("DWUG EN is not among the public data")
    for path in paths:
        with path.open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        passages, _ = read(path.read_bytes())
        assert [passage.text.text for passage in passages] == [row["context"].strip() for row in rows]
        assert [passage.fields["grouping"] for passage in passages] == [row["grouping"] for row in rows]
        assert all(passage.text.word.lower().startswith(path.parent.name[:3]) for passage in passages)
        assert all(passage.text.word.isalpha() and not passage.doubt for passage in passages)
