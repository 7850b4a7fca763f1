import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from anchorlens import AnchorlensError
from anchorlens.datasets.starter import starter_pairs
from anchorlens.workspace.notebook import STORE, Notebook, notebook_names

PAIR, OTHER = starter_pairs().pairs[:2]


def test_marks_follow_the_pair_and_stay_in_their_notebook(tmp_path):
    assert (Notebook(tmp_path / "new").tags(), list(tmp_path.iterdir())) == ({}, [])
    Notebook(tmp_path, "a").retag(PAIR, ["idiom", " '; DROP "])
    Notebook(tmp_path, "b").add_note(PAIR, "Two\nlines")
    moved = replace(PAIR, first=PAIR.second, second=PAIR.first, line=99, split="x", label=None)
    Notebook(tmp_path, "a").retag(moved, remove=["idiom"])
    assert Notebook(tmp_path, "a").tags() == {PAIR.key: ["'; DROP"]}
    assert (Notebook(tmp_path, "a").notes(), notebook_names(tmp_path)) == ({}, ["a", "b"])
    (note,) = Notebook(tmp_path, "b").notes()[moved.key]
    assert note.text == "Two\nlines"
    Notebook(tmp_path, "b").delete_note(note)
    assert notebook_names(tmp_path) == ["a"]


def test_tabs_saving_at_once_lose_nothing(tmp_path):
    def save(number):
        Notebook(tmp_path).retag(PAIR, [f"tag {number}"])
        Notebook(tmp_path).add_note(PAIR, f"note {number}")

    with ThreadPoolExecutor(8) as tabs:
        list(tabs.map(save, range(24)))
    assert set(Notebook(tmp_path).tags()[PAIR.key]) == {f"tag {n}" for n in range(24)}
    assert {note.text for note in Notebook(tmp_path).notes()[PAIR.key]} == {f"note {n}" for n in range(24)}


@pytest.fixture
def exported(tmp_path):
    notebook = Notebook(tmp_path / "theirs")
    notebook.retag(PAIR, ["é"])
    notebook.add_note(OTHER, "=1 <b>")
    return notebook.export()


def test_an_import_adds_once_and_removes_nothing(tmp_path, exported):
    mine = Notebook(tmp_path)
    assert [mine.merge(exported.encode(encoding)) for encoding in ("utf-8-sig", "utf-16")] == [2, 0]
    assert mine.export() == exported
    mine.retag(PAIR, ["mine"])
    mine.merge(exported.encode())
    assert mine.tags() == {PAIR.key: ["é", "mine"]}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda whole: whole.update(version=2), "newer format"),
        (lambda whole: whole.pop("format"), "not an exported notebook"),
        (lambda whole: whole["pairs"][1].update(tags="text"), "not an exported notebook"),
        (lambda whole: whole["pairs"][1].update(tags=["x" * 99]), "may have 60 characters"),
    ],
)
def test_a_bad_import_changes_nothing(tmp_path, exported, damage, message):
    damage(whole := json.loads(exported))
    with pytest.raises(AnchorlensError, match=message):
        Notebook(tmp_path).merge(json.dumps(whole).encode())
    assert Notebook(tmp_path).tags() == {}


def test_a_newer_or_damaged_store_is_left_as_it_is(tmp_path):
    with closing(sqlite3.connect(tmp_path / STORE.file)) as database:
        database.execute("PRAGMA user_version = 2")
    for content, message in (((tmp_path / STORE.file).read_bytes(), "newer format"), (b"x" * 500, "could not be used")):
        (tmp_path / STORE.file).write_bytes(content)
        with pytest.raises(AnchorlensError, match=message):
            Notebook(tmp_path).retag(PAIR, ["a"])
        assert (tmp_path / STORE.file).read_bytes() == content


def test_a_store_with_a_damaged_page_takes_no_note(tmp_path):
    notebook = Notebook(tmp_path)
    for number in range(40):
        notebook.add_note(PAIR, f"note {number} " + "x" * 400)
    data = bytearray((tmp_path / STORE.file).read_bytes())
    page = data.index(b"note 12 ") // 4096 * 4096
    data[page : page + 4096] = b"\xff" * 4096
    (tmp_path / STORE.file).write_bytes(data)
    with pytest.raises(AnchorlensError, match="could not be used"):
        notebook.add_note(OTHER, "This could never be read back.")
    assert (tmp_path / STORE.file).read_bytes() == data
