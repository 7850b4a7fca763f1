import json
import os
from dataclasses import replace

import pytest

import anchorlens
from anchorlens.datasets import collection
from anchorlens.datasets.collection import find_collection

TEXT = "The plane landed.\n\nTwo Planes' wings, an airplane and a café's ice cream.\n\nWe can't see it; a can.\n"


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("ANCHORLENS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/a.txt").write_text(TEXT, encoding="utf-8")
    (tmp_path / "texts/b.csv").write_text("text,book\nA plane of glass.,x\nThe cafe\u0301 shut.,y\n", encoding="utf-8")
    return tmp_path / "texts"


def found(corpus, word):
    return [(usage, usage.document) for usage in anchorlens.find_usages(corpus, word)]


def test_an_index_finds_what_reading_finds_without_reading(corpus, monkeypatch):
    expected = {word: found(corpus, word) for word in ("plane", "café", "ice cream", '"can"', "absent")}
    monkeypatch.setattr(collection, "MIN_INDEXED_BYTES", 100)
    found(corpus, "wing")
    monkeypatch.setattr("anchorlens.datasets.corpus.TextFile.passages", lambda _: pytest.fail("it was read again"))
    assert {word: found(corpus, word) for word in expected} == expected
    assert len(expected["plane"]) == 3


def test_a_file_that_changes_and_keeps_its_size_and_time_gets_a_new_index(corpus, monkeypatch):
    monkeypatch.setattr(collection, "MIN_INDEXED_BYTES", 100)
    assert not found(corpus, "train")
    before = (corpus / "a.txt").stat()
    (corpus / "a.txt").write_text(TEXT.replace("plane l", "train l"), encoding="utf-8")
    os.utime(corpus / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert anchorlens.find_usages(corpus, "train") == ["The [train] landed."]


def test_a_table_of_long_texts_gets_an_index_of_about_its_own_size(tmp_path, monkeypatch):
    monkeypatch.setenv("ANCHORLENS_CACHE", str(tmp_path / "cache"))
    text = "\n".join(f"The plane {number} flew over the hills and far away." for number in range(500))
    (tmp_path / "books.jsonl").write_text(json.dumps({"text": text}) + "\n" + json.dumps({"text": "A plane."}))
    replace(find_collection([tmp_path / "books.jsonl"]), indexed=True).search(["plane"])
    (index,) = (tmp_path / "cache").rglob("*.sqlite")
    assert index.stat().st_size < 10 * len(text)
