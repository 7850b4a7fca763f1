"""Correcting the columns."""

import io

import pandas as pd
import pytest

from anchorlens import AnchorlensError
from anchorlens.datasets.pair_files import ColumnsError, read_files, read_frame

FRAME = pd.DataFrame(
    [["A [fan] spun, slowly.", "My [fan] wept.", "F", 7], ["The [tap] drips.", "Fix the [tap].", "T", 9]],
    columns=["premise", "Other one", "verdict", "score"],
)
COLUMNS = {"sentence1": "premise", "sentence2": "other_one", "label": "verdict"}
EXPECTED = [("A [fan] spun, slowly.", "My [fan] wept.", False), ("The [tap] drips.", "Fix the [tap].", True)]


def workbook(**options):
    out = io.BytesIO()
    FRAME.to_excel(out, index=False, **options)
    return out.getvalue()


def pairs_in(file):
    return [(pair.first.marked, pair.second.marked, pair.label) for pair in file.pairs.pairs]


SAVED = {
    "csv": FRAME.to_csv(index=False).encode(),
    "titled": ("My pairs\n\n" + FRAME.to_csv(index=False, sep=";")).encode(),
    "tsv": FRAME.to_csv(index=False, sep="\t").encode(),
    "jsonl": FRAME.to_json(orient="records", lines=True).encode(),
    "parquet": FRAME.to_parquet(),
    "xlsx": workbook(),
}


@pytest.mark.parametrize("name", SAVED)
def test_unknown_columns_are_listed_and_can_be_named(name):
    with pytest.raises(ColumnsError, match="“premise”, “Other one”") as refusal:
        read_files({name: SAVED[name]})
    assert refusal.value.table.header == list(FRAME)
    assert pairs_in(read_files({name: SAVED[name]}, columns=COLUMNS)) == EXPECTED


def test_columns_without_a_header_go_by_number():
    for data in (FRAME.to_csv(index=False, header=False).encode(), workbook(header=False)):
        file = read_files({"pairs": data}, columns={"sentence1": "1", "sentence2": 2, "label": "column 3"})
        assert pairs_in(file) == EXPECTED


@pytest.mark.parametrize("nothing", [None, ""])
def test_a_role_can_have_no_column(nothing):
    sentences = {"sentence1": "premise", "sentence2": "Other one"}
    assert read_frame(FRAME, columns=sentences).pairs.kind == "graded"
    assert read_frame(FRAME, columns=sentences | {"label": nothing}).pairs.kind == "unlabelled"


def test_a_correction_settles_a_tie_and_outranks_guessed_offsets():
    data = b"sentence1,Sentence 1,sentence2,range1,n\nx,A fan met a fan,[fan],2-5,4"
    file = read_files({"pairs": data}, columns={"sentence1": "Sentence 1", "token1": "n"})
    assert pairs_in(file) == [("A fan met a [fan]", "[fan]", None)]


@pytest.mark.parametrize(
    ("columns", "message"),
    [({"sentence": "premise"}, "no role “sentence”"), ({"label": "gone"}, "no column “gone”"), (["a"], "a dict")],
)
def test_a_wrong_correction_names_the_cause(columns, message):
    with pytest.raises(AnchorlensError, match=message):
        read_frame(FRAME, columns=columns)
