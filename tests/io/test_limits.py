"""Files within the size limit that would take gigabytes or minutes to read."""

import gzip
import io
import zipfile

import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from anchorlens import AnchorlensError
from anchorlens.datasets.pair_files import read_files

HEADER = b"sentence1,sentence2\n"


def workbook_with(rows):
    book = openpyxl.Workbook()
    book.active.append(["sentence1", "sentence2"])
    plain = io.BytesIO()
    book.save(plain)
    out = io.BytesIO()
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(b"</sheetData>", rows + b"</sheetData>"))
    return out.getvalue()


def parquet_with(column):
    out = io.BytesIO()
    table = pa.table({"sentence1": column, "sentence2": column})
    parquet.write_table(table, out, compression="zstd", store_schema=False, dictionary_pagesize_limit=1 << 30)
    return out.getvalue()


def repeated_text(times):
    return pa.DictionaryArray.from_arrays([0] * times, ["a [b] " * 20_000])


COSTLY = {
    "a row of commas": (lambda: HEADER + b"," * 49_000_000, "too long"),
    "a line of brackets": (lambda: b"[" * 49_000_000, "characters"),
    "short lines of brackets": (lambda: (b"[" * 900_000 + b"," + b"[" * 9 + b"\n") * 50, "too long"),
    "sentences of brackets": (lambda: HEADER + (b"[" * 190_000 + b",a\n") * 250, "None of the first"),
    "a line of quotes": (lambda: HEADER + b',"a' * 3_000_000, "characters"),
    "line ends": (lambda: HEADER + b"\r" * 49_000_000, "rows"),
    "a list of objects": (lambda: b"[" + b'{"a":1},' * 6_000_000 + b"]", "cells"),
    "an object of lists": (lambda: b'{"a":[' + b"[[[[]]]]," * 3_000_000 + b"]}", "objects and lists"),
    "broken objects": (lambda: b'{"a":1}\n' + b",{x\n" * 1_000_000, "rows"),
    "deep nesting": (lambda: b'{"a":' * 500_000, "nested too deeply"),
    "empty cells in a row": (lambda: workbook_with(b"<row>" + b"<c/>" * 5_000_000 + b"</row>"), "empty"),
    "empty cells in rows": (lambda: workbook_with((b"<row>" + b"<c/>" * 100 + b"</row>") * 50_000), "empty"),
    "filled cells in a row": (lambda: workbook_with(b"<row>" + b"<c><v>1</v></c>" * 2_000_000 + b"</row>"), "columns"),
    "gzip": (lambda: gzip.compress(b"a" * 10_000_000) * 500, "unpacks to over"),
    "repeated text in Parquet": (lambda: parquet_with(repeated_text(100_000)), "unpacks to over"),
    "a list of it": (lambda: parquet_with(pa.ListArray.from_arrays([0, 100_000], repeated_text(100_000))), "unpacks"),
    "rows in Parquet": (lambda: parquet_with(pa.nulls(5_000_000)), "rows"),
}


@pytest.mark.parametrize("name", COSTLY)
def test_a_costly_file_is_refused(name):
    make, message = COSTLY[name]
    with pytest.raises(AnchorlensError, match=message):
        read_files({"pairs": make()})
