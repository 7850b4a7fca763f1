import bz2
import gzip
import json
import lzma
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anchorlens import AnchorlensError
from anchorlens.datasets.corpus import find_corpus
from anchorlens.io import source
from anchorlens.text.words import sentences_of, word_spans, words_of

SENTENCES = ["Dr. Ito's café opens at nine.", "It sells tea & toast.", "Rain is due on Monday."]
LINES = [" ".join(SENTENCES[:2]), SENTENCES[2]]
PLAIN = "\n".join(LINES) + "\n"
DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/"><siteinfo/>
<page><ns>0</ns><redirect title="x"/><revision><text>#REDIRECT [[x]]</text></revision></page>
<page><ns>1</ns><revision><text>Talk is left out.</text></revision></page>
<page><ns>0</ns><revision><text>{{Infobox|a={{b}}}}[[File:x.png|thumb|A [[cup]].]]
== Hours ==
Dr. Ito's \'\'\'café\'\'\' opens at [[9 (number)|nine]].&lt;ref&gt;{{cite}} A
source.&lt;/ref&gt; It sells [[tea]] &amp;amp; toast.
{| class="x"
| cell
|}
Rain is due on Monday.
[[Category:Food]]</text></revision></page></mediawiki>"""
FORMS = {
    "plain": PLAIN.encode(),
    "no final newline": PLAIN.strip().encode(),
    "windows": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": PLAIN.replace("\n", "\r").encode(),
    "windows-1252": PLAIN.encode("cp1252"),
    "utf-16": PLAIN.encode("utf-16"),
    "json lines": "\n\n".join(json.dumps({"id": 1, "text": line}) for line in LINES).encode(),
    "json lines, pasted": "\n".join(["// export", "```", *(json.dumps({"Text": x}) for x in LINES), "```"]).encode(),
    "wikiextractor": f'<doc id="1" title="Café">\nCafé\n\n{PLAIN.replace("&", "&amp;")}</doc>\n'.encode(),
    "dump": DUMP.encode(),
}


def read(tmp_path, data):
    (tmp_path / "corpus.dat").write_bytes(data)
    return list(find_corpus([tmp_path / "corpus.dat"]).sentences())


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_sentences(tmp_path, form, compress):
    assert read(tmp_path, compress(FORMS[form])) == SENTENCES


@pytest.mark.parametrize("size", [2, 3, 7])
@pytest.mark.parametrize("form", ["windows", "utf-16"])
def test_chunks_may_end_inside_a_character_or_line_end(tmp_path, monkeypatch, form, size):
    monkeypatch.setattr(source, "CHUNK_CHARACTERS", size)
    text = PLAIN * 1000
    (tmp_path / "a").write_bytes(text.replace("\n", "\r\n").encode("utf-16" if form == "utf-16" else "utf-8-sig"))
    assert "".join(source.Source.at(tmp_path / "a").chunks()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
@pytest.mark.parametrize("text", ["Москва стоит на реке. ", "我们喜欢北京的大学。", "Well done 😀😀😀😀😀😀😀😀 "])
def test_a_sample_that_is_cut_inside_a_character_is_not_misjudged(tmp_path, text, shift, encoding):
    text = "a" * shift + text * 30_000
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert "".join(source.Source.at(tmp_path / "a").chunks()) == text


def test_the_content_decides_the_compression_and_progress_adds_up(tmp_path):
    (tmp_path / "unpacked.gz").write_bytes(PLAIN.encode())
    (tmp_path / "misnamed.xz").write_bytes(gzip.compress(PLAIN.encode()))
    corpus = find_corpus([tmp_path])
    steps = []
    assert list(corpus.sentences(steps.append)) == SENTENCES * 2
    assert sum(steps) == corpus.size


def test_a_long_line_is_split_as_a_short_one_is():
    assert list(sentences_of(" ".join(SENTENCES * 500))) == SENTENCES * 500


@settings(derandomize=True, max_examples=300, database=None, deadline=None)
@given(st.text("aA1 .!?\"'()«»。…\t\xa0é語😀"), st.integers(1, 300))
def test_splitting_loses_no_character(text, repeats):
    assert "".join("".join(sentences_of(text * repeats)).split()) == "".join((text * repeats).split())


def test_wrapped_lines_are_joined_but_unpunctuated_sentences_are_not(tmp_path):
    assert read(tmp_path, textwrap.fill(" ".join(SENTENCES * 5), 41).encode()) == SENTENCES * 5
    assert read(tmp_path, b"the cat sat\na dog ran\n") == ["the cat sat", "a dog ran"]


def test_an_endless_line_loses_no_word(tmp_path):
    sentences = read(tmp_path, b"one two " * 200_000)
    assert max(map(len, sentences)) <= 400
    assert " ".join(sentences).split() == ["one", "two"] * 200_000


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (gzip.compress(PLAIN.encode() * 5000)[:-40], "damaged or cut short"),
        (bz2.compress(PLAIN.encode())[:-9], "damaged or cut short"),
        (lzma.compress(PLAIN.encode())[:-9], "damaged or cut short"),
        (FORMS["wikiextractor"][:-8], "opened on line 1 is never closed"),
        (b'{"title": "x", "id": 2}', "no column of sentences"),
        (FORMS["dump"][:-30], "not well-formed XML.*line 12"),
        (b"PK\x03\x04\x00\x00", "damaged workbook, document or zip"),
    ],
    ids=range(7),
)
def test_a_broken_file_is_named_with_its_position(tmp_path, data, message):
    with pytest.raises(AnchorlensError, match=f"corpus.dat.*{message}"):
        read(tmp_path, data)


def test_files_folders_and_globs(tmp_path):
    for name in ("b/2.txt", "b/1.txt", "b/.hidden", "b/run/x", "a.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    corpus = find_corpus([tmp_path / "b", tmp_path / "**/*.txt"], skip=tmp_path / "b/run")
    assert list(corpus.sentences()) == ["b/1.txt", "b/2.txt", "a.txt"]
    with pytest.raises(AnchorlensError, match="No corpus file"):
        find_corpus([tmp_path / "*.gz"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The child's dog can't wait.", ["The", "child", "dog", "can't", "wait"]),
        ("Москва — столица.", ["Москва", "столица"]),
        ("हिन्दी एक भाषा है।", ["हिन्दी", "एक", "भाषा", "है"]),
        ("اللغة العَرَبية", ["اللغة", "العَرَبية"]),
        ("我们 喜欢 北京", ["我们", "喜欢", "北京"]),
        ("我们喜欢北京", list("我们喜欢北京")),
        ("日本語のテーブル", ["日本語", "の", "テーブル"]),
    ],
)
def test_words_in_many_scripts(text, words):
    assert words_of(text) == words


def test_sentences_in_many_scripts():
    assert list(sentences_of("你好。再见！ यह है। वह है। Да. Нет.")) == [
        "你好。",
        "再见！",
        "यह है।",
        "वह है।",
        "Да.",
        "Нет.",
    ]


@settings(derandomize=True, max_examples=300, database=None, deadline=None)
@given(st.text("ast1_'’ .é—語हि"))
def test_spans_hold_the_words(text):
    assert [text[a:b] for a, b in word_spans(text)] == words_of(text)


@pytest.mark.parametrize(
    ("data", "kept", "cause"),
    [
        (b"Fine.\n" * 100_000 + "café au lait".encode("cp1252"), 100_000, "line 100,001: .* not valid UTF-8"),
        (FORMS["json lines"][:-5], 2, "line 3: It is cut short"),
    ],
    ids=["bytes", "JSON"],
)
def test_a_broken_line_is_named_and_the_rest_is_kept(tmp_path, data, kept, cause):
    with pytest.warns(UserWarning, match=cause):
        assert len(read(tmp_path, data)) == kept
