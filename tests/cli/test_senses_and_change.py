import csv
import io

from anchorlens.cli.main import main
from anchorlens.datasets.starter import starter_usages
from support import run_failing


def run_csv(capsys, *words):
    capsys.readouterr()
    assert main(list(map(str, words))) == 0
    out, err = capsys.readouterr()
    return list(csv.DictReader(io.StringIO(out))), err


def test_senses_prints_a_row_for_each_usage(tiny_bundle, corpus_file, capsys):
    rows, _ = run_csv(capsys, "senses", "crane", corpus_file, "--bundle", tiny_bundle, "--count", 2, "--usages", 9)
    assert (len(rows), {row["sense"] for row in rows}) == (9, {"1", "2"})
    assert all("[crane" in row["usage"].lower() for row in rows)
    assert "No form of “zeppelin”" in run_failing(capsys, "senses", "zeppelin", corpus_file, "--bundle", tiny_bundle)


def test_change_ranks_a_planted_sense_first(roberta, tmp_path, capsys):
    halves = ([], [])
    for row, labelled in enumerate(starter_usages()):
        if labelled.word in ("bank", "oxygen"):
            halves[row % 2].append(labelled.usage.text)
        elif labelled.word == "mouse":
            halves[labelled.sense == "animal"].append(labelled.usage.text)
    for name, lines in {"a": halves[0], "b": halves[1], "words": ["bank", "zeppelin", "mouse", "oxygen"]}.items():
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    command = ["change", "--first", tmp_path / "a", "--second", tmp_path / "b", "--words"]
    rows, notes = run_csv(capsys, *command, tmp_path / "words")
    assert (rows[0]["word"], {row["p_value"] for row in rows}) == ("mouse", {""})
    assert "at least 5 documents in each group, and these come from 1 and 1" in notes

    rows, notes = run_csv(capsys, *command, tmp_path / "words", "--independent")
    assert [(row["word"], float(row["p_value"]) < 0.05) for row in rows[:1]] == [("mouse", True)]
    assert [float(row["p_value"]) > 0.05 for row in rows if row["word"] == "bank"] == [True]
    assert list(rows[3].values()) == ["zeppelin", "", "", "", "0", "0", ""]
    assert "too few: zeppelin (0 and 0)" in notes
    assert "cannot be opened" in run_failing(capsys, *command, tmp_path / "absent")
