import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from anchorlens import AnchorlensError
from anchorlens.text.languages import ENGLISH
from anchorlens.text.usage import as_usage
from anchorlens.workspace import texts
from anchorlens.workspace.corrections import SenseBook

USAGES = [as_usage(f"A [bank] {number}.") for number in range(4)]


def test_corrections_from_two_tabs_both_stay(tmp_path):
    book, shown = SenseBook(tmp_path / "workspace"), ["a", "a", "b", "b"]
    assert (book.names(USAGES), list(tmp_path.iterdir())) == ({}, [])
    book.correct(USAGES, shown, [0, 1], " Money ")
    book.correct(USAGES, shown, [1], "B")  # from a page that has not seen the first change
    assert list(book.names(USAGES).values()) == ["Money", "b", "b", "b"]
    with pytest.raises(AnchorlensError, match="needs some text"):
        book.correct(USAGES, shown, [0], " ")


def test_a_senses_name_and_starting_again_reach_every_sample_of_the_word_and_no_other_word(tmp_path):
    book, other = SenseBook(tmp_path), [as_usage("A [coin].")]
    book.correct(other, ["a"], [0], "money")
    book.correct(USAGES, "aaab", [0, 1, 2], "money", {"bank"})
    book.correct(USAGES[2:], ["money", "b"], [0], "finance", {"bank"})
    assert list(book.names(USAGES + other).values()) == ["finance"] * 3 + ["b", "money"]
    book.forget({"bank"})
    assert book.names(USAGES + other) == {other[0].key: "money"}


def test_version_1_opens_and_a_newer_or_damaged_file_is_left_alone(tmp_path):
    path = tmp_path / "senses.sqlite"
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("CREATE TABLE senses (usage TEXT PRIMARY KEY, sentence TEXT, name TEXT)")
        database.execute("INSERT INTO senses VALUES (?, 'A [bank] 0.', 'money')", (USAGES[0].key,))
        database.execute("PRAGMA user_version = 1")
        assert list(SenseBook(tmp_path).names(USAGES).values()) == ["money"]
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(AnchorlensError, match="newer format"):
        SenseBook(tmp_path).names(USAGES)
    path.write_bytes(b"not a database" * 99)
    with pytest.raises(AnchorlensError, match="Nothing was changed"):
        SenseBook(tmp_path).correct(USAGES, "aaaa", [0], "b")
    assert path.read_bytes() == b"not a database" * 99


def test_a_mended_file_is_kept_beside_the_old_one(tmp_path):
    contents = (b"text\nA bank.", b"text\nTwo banks.", b"text\nA bank.")
    keys = [texts.keep_text(tmp_path, "../mine.csv", content, ENGLISH, texts.GUEST) for content in contents]
    kept = texts.kept_texts(tmp_path)
    assert [kept[key].name for key in keys] == ["../mine.csv", "../mine (2).csv", "../mine.csv"]
    for file in kept.values():
        texts.check_whole(file)
    assert all(file.path.is_relative_to(tmp_path / "texts") for file in kept.values())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("big.txt", b"a " * 1_000_001, "big.txt is over 2 MB"),
        ("a.pdf", b"%PDF\0\0\1", "^a.pdf"),
        ("empty.txt", b"", "empty.txt holds no text"),
        ("t.csv", b"id,year\n1,1840\n", "t.csv.* no column of sentences"),
    ],
    ids=["large", "binary", "empty", "numbers"],
)
def test_a_refused_file_is_named_and_not_kept(tmp_path, name, content, message):
    with pytest.raises(AnchorlensError, match=message):
        texts.keep_text(tmp_path, name, content, ENGLISH, texts.GUEST)
    assert texts.kept_texts(tmp_path) == {}


def test_an_uploaded_folders_subfolders_are_its_groups_and_files_are_limited(tmp_path):
    limits = replace(texts.GUEST, files=2)
    for name in ("books/old/a.txt", "books/new/a.txt"):
        texts.keep_text(tmp_path, name, b"A bank.", ENGLISH, limits)
    collection = texts.as_collection(list(texts.kept_texts(tmp_path).values()), ENGLISH, limits)
    assert collection.survey().groupings["folder"] == ["new", "old"]
    with pytest.raises(AnchorlensError, match="2 texts are kept already"):
        texts.keep_text(tmp_path, "c.txt", b"A bank.", ENGLISH, limits)


def test_only_a_remembered_corpus_can_be_named_by_a_link(tmp_path):
    key = texts.remember_corpus(tmp_path, "~/books")
    assert [texts.remembered_corpus(tmp_path, name) for name in (key, "~/books", "*")] == ["~/books", None, None]


def test_a_text_that_was_cut_short_is_refused_until_it_is_uploaded_again(tmp_path):
    def kept():
        key = texts.keep_text(tmp_path, "a.txt", b"A bank. Two banks.", ENGLISH, texts.GUEST)
        return texts.kept_texts(tmp_path)[key]

    kept().path.write_bytes(b"A bank.")
    with pytest.raises(AnchorlensError, match="gone or damaged"):
        texts.check_whole(*texts.kept_texts(tmp_path).values())
    assert kept().path.read_bytes() == b"A bank. Two banks."


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-4096] + b"\7" * 4096], ids=["emptied", "page"]
)
def test_a_damaged_store_takes_no_reads_or_writes(tmp_path, damage):
    book = SenseBook(tmp_path)
    book.correct(USAGES, "aabb", [0], "Money")
    (path,) = tmp_path.glob("*.sqlite")
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    for use in (lambda: book.names(USAGES), lambda: book.correct(USAGES, "aabb", [1], "River")):
        with pytest.raises(AnchorlensError, match="Nothing was changed"):
            use()
    assert path.read_bytes() == damaged
