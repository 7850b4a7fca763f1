from dataclasses import replace

import numpy as np
import pytest

from anchorlens import AnchorlensError
from anchorlens.datasets.pair_files import read_files
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.predictions import cells_of, from_cells, prediction_columns
from anchorlens.io.source import Source
from support.planted import planted_pairs

PAIRS = planted_pairs([True, False, True])


def read(data, pairs=PAIRS, file=None):
    return from_cells("llm.txt", cells_of(Source.of("llm.txt", data)), pairs, file)


@pytest.mark.parametrize(
    "data",
    [
        b"T\nF\nF",
        b"gold,prediction\n1,1\n1,0\n0,0\n",
        b"prediction;label;score\n1;0;0,9\n0;0;0,8\n0;1;0,7\n",
        b'{"idx": 0, "label": "true"}\n{"idx": 1, "label": "false"}\n{"idx": 2, "label": "false"}\n',
        b"Answers of my model\n\nprediction\nT\n\nF\n\nF\n",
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
    np.testing.assert_equal(read(b"80\n3\nnone\n").values, [80, 3, np.nan])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"T\nF\n", "has 2 predictions, but there are 3 pairs"),
        (b"T\nF\n\n", "has 2 predictions"),
        (b"1,0\n1,1\n0,1\n", "two columns or have decimal commas"),
        (b"label,score\n1,0.9\n0,0.8\n1,0.7\n", "Name the one to use"),
        (b"T\nF\nT\nF\n", "has 4 predictions"),
        (b"unsure\nF\nT\n", "has 2 predictions"),
        (b"T\nmaybe\nF\n", "“maybe” on line 2"),
        (b"0.5\nyes\n0.1\n", "mixes scores with verdicts"),
        (b"7,1\n3,0\n5,1\n", "ids, which are out of order"),
        (b"id\n1\n2\n3\n", "only row numbers"),
        (b"\n\n\n", "empty"),
        (b"PK\3\4\0\0", "damaged"),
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
