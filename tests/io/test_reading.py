import csv
import io
import json
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anchorlens import AnchorlensError
from anchorlens.datasets.pair_files import files_at, read_files
from anchorlens.datasets.wic import WIC
from anchorlens.io.source import MAX_BYTES, MAX_ROWS
from anchorlens.io.spreadsheet import as_csv, guarded, unguarded
from support import WIC_ZIP

HEADER = ["sentence1", "sentence2", "label"]
ROWS = [
    ["The [play] opens at the café, tonight.", 'He said "what a [play]"; we agreed.', "different"],
    ['"Sit on the [bank]", she said.', "=Reeds line both [banks] | **all** <b>$5</b>", "same"],
    ["[null]", "It’s a [null] result.", "same"],
]
EXPECTED = [(a, b, label == "same") for a, b, label in ROWS]


def written(rows=ROWS, header=HEADER, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows([header, *rows] if header else rows)
    return out.getvalue()


def workbook(*sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def read(data, **more):
    return read_files({"pairs": data.encode() if isinstance(data, str) else data, **more})


def pairs_in(data, **more):
    file = read(data, **more)
    assert file.problems == []
    return [(pair.first.marked, pair.second.marked, pair.label) for pair in file.pairs.pairs]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"], ids=repr)
@pytest.mark.parametrize("separator", ",\t;|", ids=repr)
def test_separators_line_ends_and_encodings(separator, ending, encoding):
    assert pairs_in(written(delimiter=separator, lineterminator=ending).encode(encoding)) == EXPECTED


SAVED = {
    "all quoted": written(quoting=csv.QUOTE_ALL),
    "no final line end": written().rstrip(),
    "tabs with bare quotes": "\n".join("\t".join(row) for row in [HEADER, *ROWS]),
    "spaces after commas": written(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "padded cells": written([[f" {cell} " for cell in row] for row in ROWS]),
    "title and empty rows": "My pairs, 2024,,\n\n,,\n" + written().replace("\n", "\n\n,,\n"),
    "Excel's hint": "sep=;\n" + written(delimiter=";"),
    "empty columns": written([["", *row, "", ""] for row in ROWS], ["", *HEADER, "", ""]),
    "no header": written(header=None),
    "other order": written([row[::-1] for row in ROWS], HEADER[::-1]),
    "header words": written(header=[" Sentence 1", "SENTENCE_2 ", "Gold label"]),
    "header letters": written(header=["context_a", "Second sentence", "Same sense? (yes/no)"]),
    "JSON Lines": "\n\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS),
    "JSON": json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS]),
    "xlsx": workbook([["Notes"]], [["A title"], [], HEADER, ROWS[0], [], *ROWS[1:]]),
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them(name):
    assert pairs_in(SAVED[name]) == EXPECTED


@pytest.mark.parametrize("spelt", ["F T", "FALSE True", "0 1", "0.0 1,0", "no Yes", "-1 1", "Diff. SAME", "0 same"])
def test_label_spellings(spelt):
    assert pairs_in(written([[a, b, spelt.split()[same]] for a, b, same in EXPECTED])) == EXPECTED


def test_ratings_with_decimal_commas_and_gaps():
    for text in (
        "[a];[b];3,5\n[a];[c];\n[a];[d];-1",
        '[a],[b],"3,5"\n[a],[c],NA\n[a],[d],-1',
        "[a],[b],3,5\n[a],[c]\n[a],[d],-1",
    ):
        file = read(text[3].join(HEADER) + "\n" + text)
        assert ([pair.label for pair in file.pairs.pairs], file.pairs.kind) == ([3.5, None, -1], "graded")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.text(" \"',;\t\n|=é", max_size=6), min_size=2, max_size=2), min_size=1, max_size=4),
    st.sampled_from(",\t;"),
)
def test_whatever_the_csv_module_writes_is_read_back(insides, separator):
    rows = [[f"{inside}x [a] y{inside}" for inside in row] for row in insides]
    assert pairs_in(written(rows, HEADER[:2], delimiter=separator)) == [(a.strip(), b.strip(), None) for a, b in rows]


@pytest.mark.parametrize("separator", ",\t")
def test_a_stray_quote_takes_no_other_row(separator):
    rows = [['"An [open] quote', "[b]", "T"], ["[c]", "[d]", "F"], ['six [inches]"', "[f]", "T"]]
    assert pairs_in("\n".join(map(separator.join, [HEADER, *rows]))) == [(a, b, c == "T") for a, b, c in rows]


def test_targets_from_a_word_offsets_or_the_shared_word():
    expected = [("They [played] on \\[sic\\].", "A good [play].", None)]
    sentences = " They played on [sic].,A good play."
    assert pairs_in(f"sentence1,sentence2,Word\n{sentences},play") == expected
    assert pairs_in(f"sentence1,sentence2,start1,end1,start2,end2\n{sentences},6,12.0,7,11") == expected
    assert pairs_in("sentence1,sentence2\nThey played on.,A good play.")[0][0] == "They [played] on."


def test_superglue_and_mcl_wic(tmp_path):
    row = {"sentence1": "Ils jouent.", "sentence2": "A play.", "start1": 4, "end1": 10, "start2": 2, "end2": 6}
    expected = [("Ils [jouent].", "A [play].", True)]
    assert pairs_in(json.dumps(row | {"word": "play", "idx": 0, "label": True, "version": 1.1})) == expected
    crossed = {key: row[key] for key in HEADER[:2]} | {"ranges1": "4-10", "ranges2": "2-6"}
    for record in ({key: str(value) for key, value in row.items()}, crossed):
        (tmp_path / "dev.fr-en.data").write_text(json.dumps([{"id": "b", "pos": "VERB"} | record], indent=4))
        (tmp_path / "dev.fr-en.gold").write_text('[{"id": "a", "tag": "F"}, {"id": "b", "tag": "T"}]')
        (pair,) = read_files(files_at(tmp_path / "dev.fr-en.data")).pairs.pairs
        assert ([(pair.first.marked, pair.second.marked, pair.label)], pair.pos) == (expected, "verb")


def test_wics_own_files_give_the_benchmarks_pairs(public_data, tmp_path):
    zipfile.ZipFile(WIC_ZIP).extractall(tmp_path)
    file = read_files(files_at(next(tmp_path.rglob("dev.data.txt"))))
    official = [(p.key, p.label, p.pos) for p in WIC.load().pairs if p.split == "dev"]
    assert [(p.key, p.label, p.pos) for p in file.pairs.pairs] == official


def test_bad_rows_are_listed_by_line_and_the_rest_are_read():
    lines = [
        b"sentence1,sentence2,word,label",
        '"A [café]\nover two lines",[b],,T'.encode(),
        b"",
        b",[b],,T",
        b"[a],[b],,perhaps",
        b"a play on a play,a play,play,T",
        b"[a],with, [commas],,T",
        b"[a] \xff,[b],,T",
        "[\u200b],[b],,T".encode(),
        b"a [cat],a cat,dog,F",
        b"[a],[b],,F",
    ]
    file = read_files({"pairs": b"\n".join(lines)}, encoding="utf-8")
    causes = ["empty", "“perhaps”", "2 times", "5 cells", "not valid Unicode", "no visible", "no form of “dog”"]
    assert [line for line, _ in file.problems] == list(range(5, 12))
    assert [cause in found for cause, (_, found) in zip(causes, file.problems, strict=True)] == [True] * 7
    assert ([pair.line for pair in file.pairs.pairs], len(file.table.rows)) == ([2, 12], 9)


def test_a_broken_json_line_costs_one_row():
    good = '{"sentence1": "[a]", "sentence2": "[b]"}'
    file = read("\n".join([good, good[:-9], "oops", "", good]))
    assert ([p.line for p in file.pairs.pairs], [line for line, _ in file.problems]) == ([1, 5], [2, 3])


def test_offsets_that_miss_the_word_are_named():
    file = read("sentence1,sentence2,word,start1,end1,start2,end2\na play,a play,play,2,5,2,6\nab,cd,x,0,9,0,1")
    assert ("marks “pla”" in file.doubts[0].cause, "not inside" in file.problems[0].cause) == (True, True)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"left,right\na,b", "no columns named sentence1 and sentence2"),
        (b"sentence1,Sentence 1,sentence2\n[a],[b],[c]", "could each be sentence1"),
        (b"sentence1,sentence2\n", "no rows"),
        (b"sentence1,sentence2\none,two", "No row can be read. Line 2"),
        (b"\xd0\xcf\x11\xe0 old", "old .xls"),
        (b"\x80\x04\x95\x00 a pickle, or anything else", "a pickle"),
        (SAVED["xlsx"][:-50], "damaged workbook"),
        (workbook([HEADER, ROWS[0]], [HEADER, ROWS[1]]), "Several sheets"),
        (b'{"a": ' + b"[" * 100_000, "nested too deeply"),
        (b"x" * (MAX_BYTES + 1), "over 50 MB"),
        (b"sentence1,sentence2\n" + b"[a],[b]\n" * (MAX_ROWS + 1), "more than 200,000 rows"),
    ],
    ids=range(12),
)
def test_a_file_that_cannot_be_read_names_the_cause(data, message):
    with pytest.raises(AnchorlensError, match=message):
        read(data)


def test_a_gold_file_of_another_length_is_refused():
    with pytest.raises(AnchorlensError, match="1 pairs, but gold has 2 labels"):
        read("play\tN\t0-0\tplay\tplay", gold=b"T\nF\n")


@settings(derandomize=True, deadline=None)
@given(st.text("'=+-@ \t1a", max_size=5))
def test_no_cell_starts_a_formula_and_the_guard_comes_off(cell):
    safe = guarded(cell)
    assert unguarded(safe) == cell
    assert safe.lstrip()[:1] not in ("=", "+", "-", "@") or float(safe) == float(cell)


def test_our_own_export_reads_back_as_typed():
    assert pairs_in(as_csv([*HEADER, "before", "after"], [[*row, -0.1, None] for row in ROWS])) == EXPECTED
