import csv
import errno
import io
from contextlib import redirect_stdout

import numpy as np
import pandas as pd
import pytest

import anchorlens
from anchorlens.cli.main import main
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.text.usage import as_usage
from support import ROOT, run_failing, run_json
from support.planted import cross_validated


def pair_set(labels, words=None):
    words = range(len(labels)) if words is None else words
    made = (
        Pair(str(word), as_usage(f"=[a] **{n}** <b>$"), as_usage('-[b], "c"'), label, "all", n)
        for n, (label, word) in enumerate(zip(labels, words, strict=True))
    )
    return PairSet("planted", tuple(made))


def test_cross_validation_finds_a_planted_threshold_and_does_not_flatter_noise():
    rng = np.random.default_rng(0)
    cosines = rng.random(400)
    assert cross_validated(pair_set((cosines >= 0.62).tolist()), cosines) == pytest.approx((0.62, 1), abs=0.011)
    held_out = [cross_validated(pair_set((rng.random(40) < 0.5).tolist()), cosines[:40]).accuracy for _ in range(40)]
    assert np.mean(held_out) == pytest.approx(0.5, abs=0.04)


FILE = "id;Sentence 1;Sentence 2;rating\n007;=A [dog] ran.;The [dog].;2,5\n8;no mark;here;1\n9;[Cats];[null];4\n"


def test_score_keeps_every_row_and_matches_compare(tiny_bundle, tmp_path):
    lens = anchorlens.load(tiny_bundle)
    (tmp_path / "pairs.csv").write_text(FILE, encoding="utf-16")
    with pytest.warns(UserWarning, match="not scored: 1.*Line 3"):
        table = lens.score(tmp_path / "pairs.csv")
    assert list(table) == ["id", "Sentence 1", "Sentence 2", "rating", "raw", "before", "after"]
    assert (table.id.tolist(), table.rating.tolist()) == (["007", "8", "9"], [2.5, 1, 4])
    expected = lens.compare("=A [dog] ran.", "The [dog].")
    assert table.iloc[0, -3:].tolist() == pytest.approx([expected.raw, expected.before, expected.after], abs=1e-5)
    assert table.after.isna().tolist() == [False, True, False]
    given = table.drop(index=1)
    again = lens.score(given)
    pd.testing.assert_series_equal(again.after, again.input_after, check_names=False, atol=1e-5)
    assert list(given)[-1] == "after"


def test_the_score_command_prints_safe_csv_and_names_bad_rows(tiny_bundle, tmp_path, capsys):
    (tmp_path / "pairs.csv").write_text(FILE)
    command = ["score", str(tmp_path / "pairs.csv"), "--bundle", str(tiny_bundle)]
    result = run_json(capsys, *command)
    assert main(command) == 0
    out, err = capsys.readouterr()
    rows = list(csv.DictReader(io.StringIO(out)))
    assert (rows[0]["Sentence 1"], rows[1]["after"], "Line 3 is not scored" in err) == ("'=A [dog] ran.", "", True)
    assert float(rows[2]["after"]) == pytest.approx(result["rows"][2]["after"], abs=1e-7)
    assert result["problems"][0]["line"] == 3


def test_a_frame_with_two_contexts_a_row_gives_a_row_for_each(tiny_bundle):
    lens = anchorlens.load(tiny_bundle)
    table = lens.score(pd.read_csv(ROOT / "tests" / "cases" / "pairs" / "two_words_a_context.tsv", sep="\t"))
    assert (table.context.tolist(), table.rating.tolist()) == ([1, 2, 1, 2], [8.1, 1.4, 7.2, 3.9])
    expected = lens.compare(
        "She rinsed a [cup] and hung the mug on its hook.", "She rinsed a cup and hung the [mug] on its hook."
    )
    assert table.after[0] == pytest.approx(expected.after, abs=1e-5)


def test_a_preview_shows_how_the_file_is_read(tmp_path, capsys):
    (tmp_path / "pairs.csv").write_text("old,new,score,year\nA <b>fan</b> spun.,My <b>fan</b> wept.,3,1990\n")
    command = ["score", str(tmp_path / "pairs.csv"), "--preview"]
    assert "--column sentence1=NAME" in run_failing(capsys, *command)
    command += ["--column", "sentence1=old", "--column", "sentence2=2", "--column", "label="]
    assert main(command) == 0
    assert capsys.readouterr().out.splitlines() == [
        "1 of 1 rows were read as pairs.",
        "Format: UTF-8, separated by commas.",
        "Columns: “old” as sentence1, “new” as sentence2.",
        "Other columns, kept for slices: “score”, “year”.",
        "Targets: tags, which are removed.",
        "Labels: none.",
        "Line 2, no label:",
        "  A [fan] spun.",
        "  My [fan] wept.",
    ]
    assert run_json(capsys, *command)["columns"] == {"sentence1": "old", "sentence2": "new"}


class FillingDisk(io.RawIOBase):
    """An unbuffered file that takes a few bytes at a time, until it is full."""

    def __init__(self, room):
        self.room = room
        self.content = b""

    def writable(self):
        return True

    def write(self, data):
        taken = bytes(data[: min(50, self.room - len(self.content))])
        if data and not taken:
            raise OSError(errno.ENOSPC, "No space left on device")
        self.content += taken
        return len(taken)


@pytest.mark.parametrize("more", [[], ["--json"], ["--preview"]])
def test_score_writes_everything_or_fails(more, tiny_bundle, tmp_path, capsys, monkeypatch):
    (tmp_path / "pairs.csv").write_text(FILE)
    command = ["score", str(tmp_path / "pairs.csv"), "--bundle", str(tiny_bundle), *more]
    assert main(command) == 0
    whole = capsys.readouterr().out.encode()
    monkeypatch.setattr("anchorlens.cli.options.discard_output", lambda: None)
    for room, status in ((len(whole), 0), (len(whole) // 2, 1)):
        disk = FillingDisk(room)
        with redirect_stdout(io.TextIOWrapper(disk, write_through=True)):
            assert main(command) == status
        assert disk.content == whole[:room]
    assert "No space left on device" in capsys.readouterr().err
