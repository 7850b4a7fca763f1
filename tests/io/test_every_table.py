"""One table, saved in every way, gives the same rows to every use."""

import bz2
import csv
import gzip
import io
import lzma
import random
import zipfile

import pandas as pd
import pytest
from xopen import xopen

from anchorlens import find_usages
from anchorlens.datasets.corpus import find_corpus
from anchorlens.datasets.pair_files import files_at, read_files
from anchorlens.datasets.predictions import cells_of
from anchorlens.datasets.word_lists import read_word_list
from anchorlens.io.source import Source
from anchorlens.text.languages import ENGLISH
from anchorlens.words.embedding import read_usages

PIECES = ["le café est fermé", 'he said "hi"', "yes, no; maybe", "a | b", "null", "l’été à la plage", "5", '"open']


def zipped(data):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("table", data)
    return out.getvalue()


def zstandard(data):
    out = io.BytesIO()
    with xopen(out, "wb", format="zst", threads=0) as file:
        file.write(data)
    return out.getvalue()


def saved(frame, rng):
    form = rng.choice([",", ";", "\t", "|", "jsonl", "json", "xlsx", "parquet"])
    title = rng.choice(["", "My table"])
    compress = rng.choice([bytes, gzip.compress, bz2.compress, lzma.compress, zstandard, zipped])
    if form == "parquet":
        return compress(frame.to_parquet())
    if form == "xlsx":
        frame.to_excel(out := io.BytesIO(), index=False, startrow=2 * bool(title))
        return compress(out.getvalue())
    if form.startswith("json"):
        text = frame.to_json(orient="records", lines=form == "jsonl", force_ascii=False, indent=(form == "json") * 2)
    else:
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        text = (title and f"{title}\n\n") + frame.to_csv(index=False, sep=form, quoting=quoting, lineterminator="\n")
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
    return compress(text.replace("\n", rng.choice(["\n", "\r\n", "\r"])).encode(encoding))


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("seed", range(120))
def test_every_way_of_saving_gives_the_same_rows(tmp_path, seed):
    rng = random.Random(seed)
    usages = [" ".join([rng.choice(PIECES), "the [plane] était là", rng.choice(PIECES)]) for _ in range(8)]
    texts = [usage.replace("[plane]", "plane") for usage in usages]
    verdicts = [rng.choice("TF") for _ in usages]
    path = tmp_path / "table"

    def save(**columns):
        path.write_bytes(saved(pd.DataFrame({"id": range(8), **columns}), rng))
        return path

    pairs = read_files(files_at(save(sentence1=usages, sentence2=usages[::-1], label=verdicts))).pairs.pairs
    assert [(pair.first.marked, "FT"[pair.label]) for pair in pairs] == list(zip(usages, verdicts, strict=True))
    assert [usage.marked for usage in read_usages(save(text=usages, year=1850), ENGLISH).usages] == usages
    assert find_usages(path, "plane") == usages
    assert list(find_corpus([save(text=texts, target=1)]).paragraphs()) == texts
    assert [row.cells[0] for row in cells_of(Source.at(save(note=texts, prediction=verdicts)))] == verdicts
    assert read_word_list(Source.at(save(word=["été", "plane"] * 4, note=texts))) == ["été", "plane"]
