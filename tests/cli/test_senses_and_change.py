import csv
import io
import random

import pytest

from anchorlens.cli.main import main
from anchorlens.datasets.starter import starter_usages
from anchorlens.encoders.encoder import Encoder
from anchorlens.words import discovery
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
    assert list(rows[3].values()) == ["zeppelin", "", "", "", "0", "0", *[""] * 5]
    assert "too few: zeppelin (0 and 0)" in notes
    assert "cannot be opened" in run_failing(capsys, *command, tmp_path / "absent")


def test_tag_gives_each_usage_a_sense_of_the_users_dictionary(tiny_bundle, corpus_file, tmp_path, capsys):
    (tmp_path / "d.csv").write_text("word,sense,definition\ncrane,bird,a tall bird\n")
    flags = [corpus_file, "--bundle", tiny_bundle, "--dictionary", tmp_path / "d.csv"]
    assert {row["sense"] for row in run_csv(capsys, "tag", "crane", *flags)[0]} == {"bird"}
    assert "no sense of “dog”" in run_failing(capsys, "tag", "dog", *flags)


@pytest.mark.parametrize("is_planted", [True, False])
def test_with_no_list_a_planted_change_is_discovered_and_a_second_call_resumes(
    roberta, tmp_path, capsys, monkeypatch, is_planted
):
    rng = random.Random(0)
    things = ["window", "letter", "basket", "bottle", "mouse"]

    def sentence(is_later):
        thing, number = rng.choice(things), rng.randrange(1000)
        if is_planted and is_later and thing == "mouse" and rng.random() < 0.6:
            return f"Click your wireless mouse {number} times."
        return f"{rng.choice(['Ann', 'Tom'])} {rng.choice(['saw', 'found', 'hid'])} a {thing} in room {number}."

    for name in "ab":
        (tmp_path / name).write_text("\n".join(sentence(name == "b") for _ in range(180)))
    command = ["change", "--first", tmp_path / "a", "--second", tmp_path / "b", "--independent", "--usages", 15]
    monkeypatch.setattr(discovery, "CONTEXTS", 6)
    monkeypatch.setattr(discovery, "MIN_KEPT", 3)
    rows, _ = run_csv(capsys, *command)
    assert {row["word"] for row in rows if row["anchor_shift"]} >= set(things)
    assert [row["word"] for row in rows if float(row["p_value"] or 1) < 0.05] == ["mouse"] * is_planted
    monkeypatch.setattr(Encoder, "encode", lambda *_: pytest.fail("it was encoded again"))
    assert run_csv(capsys, *command)[0] == rows
