from dataclasses import replace

import numpy as np
import pytest

from anchorlens import AnchorlensError
from anchorlens.datasets.pairfiles.grid import FileLimits
from anchorlens.datasets.pairfiles.reading import read_files
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.predictions import from_lines, lines_of, prediction_columns
from support.planted import planted_pairs

PAIRS = planted_pairs([True, False, True])


def read(data, pairs=PAIRS, file=None):
    return from_lines("llm.txt", lines_of("llm.txt", data, FileLimits()), pairs, file)


@pytest.mark.parametrize(
    "data",
    [
        b"T\nF\nF",
        b"1\r\n0\r\n0\r\n\r\n",
        b"1\n-1\n-1\n",
        b'prediction\n"Yes."\nNo\n different\n',
        b",0\n0,1\n1,0\n2,0\n",
        b"id\tanswer\n11\ttrue\n12\tfalse\n13\tfalse\n",
        "same\ndifferent\ndifferent\n".encode("utf-16"),
    ],
)
def test_verdicts_as_people_save_them(data):
    predictions = read(data)
    assert (predictions.values.tolist(), predictions.are_verdicts) == ([1, 0, 0], True)


def test_scores_may_have_a_decimal_comma_and_gaps():
    np.testing.assert_equal(read(b"0,9\n\n0,25\n").values, [0.9, np.nan, 0.25])
    np.testing.assert_equal(read(b"80\n3\n\n").values, [80, 3, np.nan])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"T\nF\n", "has 2 predictions, but there are 3 pairs"),
        (b"T\nF\nT\nF\n", "has 4 predictions"),
        (b"unsure\nF\nT\n", "below its header “unsure”, has 2"),
        (b"T\nmaybe\nF\n", "“maybe” on line 2"),
        (b"0.5\nyes\n0.1\n", "mixes scores with verdicts"),
        (b"7,1\n3,0\n5,1\n", "ids, which are out of order"),
        (b"\n\n\n", "no prediction"),
        (b"PK\3\4\0\0", "Give a text file"),
    ],
)
def test_predictions_that_do_not_line_up_are_refused(data, message):
    with pytest.raises(AnchorlensError, match=message):
        read(data)


def test_a_file_may_cover_one_split():
    pairs = PairSet("split", (replace(PAIRS.pairs[0], split="train"), *PAIRS.pairs[1:]))
    np.testing.assert_equal(read(b"T\nF\n", pairs).values, [np.nan, 1, 0])


def test_a_row_that_cannot_be_read_keeps_its_line():
    file = read_files({"x": b"id,sentence1,sentence2,llm\n1,[a],[a],T\n2,no,mark,T\n3,[b],[b],F\n4,[c],[c],T\n"})
    assert read(b"T\nT\nF\nF\n", file.pairs, file).values.tolist() == [1, 0, 0]
    assert prediction_columns(file.pairs) == ["llm"]
    with pytest.raises(AnchorlensError, match="counting the 1 that cannot be read"):
        read(b"T\nF\nF\n", file.pairs, file)
