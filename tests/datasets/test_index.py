import os

import pytest

import anchorlens
from anchorlens.datasets import collection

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
