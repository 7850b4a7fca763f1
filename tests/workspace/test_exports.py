import csv
import io
import json

from anchorlens.datasets.pair_files import read_files
from anchorlens.workspace.exports import selection_csv, selection_jsonl
from anchorlens.workspace.notebook import Notebook
from support.planted import planted_flips


def test_exports_hold_the_text_as_typed_and_read_back(tmp_path):
    flips, notebook = planted_flips([True, False], [0.4, 0.4], [0.6, 0.6]), Notebook(tmp_path)
    notebook.retag(flips.pairs.pairs[0], ["@tag"])
    exports = [write(flips, notebook, {"dataset": "x"}) for write in (selection_csv, selection_jsonl)]
    row, record = (
        next(csv.DictReader(io.StringIO(exports[0].decode("utf-8-sig")))),
        json.loads(exports[1].split(b"\n")[0]),
    )
    assert (record["sentence1"], record["tags"], record["outcome"]) == ("=a **0** <b>$", ["@tag"], "fixed")
    assert (row["sentence1"], row["tags"], row["margin_before"], row["dataset"]) == (
        "'=a **0** <b>$",
        "'@tag",
        "-0.1",
        "x",
    )
    assert [read_files({"x": data}).pairs.digest for data in exports] == [flips.pairs.digest] * 2
