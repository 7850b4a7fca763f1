import bz2
import gzip
import json
import lzma
import pickle
import ssl
import struct
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import certifi
import msgpack
import numpy as np
import pandas as pd
import pytest
from gensim import downloader
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

import anchorlens
from anchorlens.anchors.run import read_run
from anchorlens.guides import reading
from anchorlens.guides.spacy_table import string_key
from anchorlens.guides.table import WordTable

WORDS = ["the", "Café", "null", "1999", "語"]
VECTORS = np.random.default_rng(0).normal(size=(5, 6)).astype(np.float32)


def saved(tmp_path, **options):
    vectors = KeyedVectors(6)
    vectors.add_vectors(WORDS, VECTORS)
    vectors.save_word2vec_format(str(tmp_path / "saved"), **options)
    return (tmp_path / "saved").read_bytes()


def read(tmp_path, data):
    (tmp_path / "guide.bin").write_bytes(data)
    return anchorlens.read_guide(tmp_path / "guide.bin")


def assert_is_the_guide(guide):
    assert isinstance(guide, KeyedVectors)
    assert guide.index_to_key == WORDS
    np.testing.assert_allclose(guide[WORDS], VECTORS, atol=1e-6)
    assert guide.most_similar([VECTORS[1]], topn=1)[0][0] == "Café"


@pytest.mark.parametrize("packing", ["plain", "gzip", "zip"])
@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}], ids=str)
def test_word2vec_and_glove_files(tmp_path, options, packing):
    data = saved(tmp_path, **options)
    with zipfile.ZipFile(tmp_path / "zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("vectors/a.txt", data)
        archive.writestr("README", "about")
    packed = {"plain": data, "gzip": gzip.compress(data), "zip": (tmp_path / "zip").read_bytes()}
    assert_is_the_guide(read(tmp_path, packed[packing]))


def test_text_as_windows_and_fasttext_write_it(tmp_path):
    assert_is_the_guide(read(tmp_path, b"\xef\xbb\xbf" + saved(tmp_path).replace(b"\n", b" \r\n") + b"\r\n"))


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace(" ", "\t").replace("\n", "\n\n").encode(),
        lambda text: text.replace(" ", ",").encode(),
        lambda text: text.replace(" ", ";").replace(".", ",").encode(),
        lambda text: text.replace(".", ",").encode(),
        lambda text: f"My vectors, from 2019\n\n{text}".encode(),
        lambda text: text.encode().replace("é".encode(), "é".encode("cp1252")),
        lambda text: bz2.compress(text.encode()),
        lambda text: lzma.compress(text.encode()),
    ],
    ids=["utf-16", "cr", "tabs", "commas", "semicolons", "decimal commas", "title", "cp1252", "bz2", "xz"],
)
def test_text_as_people_save_it(tmp_path, resave, header):
    assert_is_the_guide(read(tmp_path, resave(saved(tmp_path, write_header=header).decode())))


def test_a_table_that_pandas_wrote(tmp_path):
    assert_is_the_guide(read(tmp_path, pd.DataFrame(VECTORS, WORDS).to_csv().encode()))


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_false_headers_and_cut_files_fail_under_a_memory_cap(tmp_path):
    save_facebook_model(FastText([WORDS] * 3, vector_size=6, min_count=1, bucket=50, workers=1), str(tmp_path / "m"))
    model, binary, huge = (tmp_path / "m").read_bytes(), saved(tmp_path, binary=True), struct.pack("<i", 2**31 - 1)
    files = [
        *(model[:size] for size in (50, 94, 130, 300)),
        *(model[:place] + huge + model[place + 4 :] for place in (8, 40, 64, 68)),
        *(binary.replace(b"5 6", sizes, 1) for sizes in (b"4 6", b"6 6", b"5 5", b"2000000000 300")),
        gzip.compress(saved(tmp_path).replace(b"5 6", b"2000000000 6", 1)),
        gzip.compress(binary)[:-20],
    ]
    for number, data in enumerate(files):
        (tmp_path / f"{number}.bad").write_bytes(data)
    script = """
import resource, sys, anchorlens, gensim.models.fasttext
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 200_000_000,) * 2)
for path in sys.argv[1:]:
    try:
        anchorlens.read_guide(path)
    except anchorlens.AnchorlensError as error:
        print(error)
"""
    command = [sys.executable, "-c", script, *map(str, tmp_path.glob("*.bad"))]
    messages = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout.splitlines()
    assert ["truncated" in message for message in messages] == [True] * len(files)


def test_glove_words_may_hold_spaces(tmp_path):
    guide = read(tmp_path, "route 66 1 2\n. . . 3 4\nat\xa0home 5 6\nplain 7 8\nplain 9 9\n".encode())
    assert {word: guide[word].tolist() for word in guide.index_to_key} == {
        "route 66": [1, 2], ". . .": [3, 4], "at\xa0home": [5, 6], "plain": [7, 8],
    }  # fmt: skip


def test_a_fasttext_model_is_told_by_its_content(tmp_path):
    model = FastText([WORDS] * 3, vector_size=6, min_count=1, bucket=50, workers=1)
    save_facebook_model(model, str(tmp_path / "model"))
    data = (tmp_path / "model").read_bytes()
    np.testing.assert_allclose(read(tmp_path, data)[WORDS], model.wv[WORDS], atol=1e-6)
    with pytest.raises(anchorlens.AnchorlensError, match=r"guide\.bin"):
        read(tmp_path, data[: len(data) // 2])


def test_spacy_keys_match_those_in_its_documentation():
    assert (string_key("coffee"), string_key("apple")) == (3197928453018144401, 8566208034543834098)


def test_a_spacy_table(tmp_path):
    vocab = tmp_path / "en_core" / "en_core-1.0" / "vocab"
    vocab.mkdir(parents=True)
    with (vocab / "vectors").open("wb") as file:
        np.save(file, VECTORS)
    rows = {"coffee": 2, "a long spelling of coffee": 2, "apple": 0}
    (vocab / "key2row").write_bytes(msgpack.packb({string_key(word): row for word, row in rows.items()} | {432: 4}))
    (vocab / "strings.json").write_text(json.dumps([*rows, "no vector"]))
    guide = anchorlens.read_guide(tmp_path / "en_core")
    assert len(guide) == 4
    np.testing.assert_array_equal(guide[[*rows, "number"]], VECTORS[[2, 2, 0, 4]])


def test_another_encoders_anchors(tiny_run):
    run = read_run(tiny_run)
    np.testing.assert_array_equal(anchorlens.read_guide(tiny_run)[run.words], run.vectors)


def test_a_gensim_data_name(tmp_path, monkeypatch):
    (tmp_path / "fetched.gz").write_bytes(gzip.compress(saved(tmp_path)))
    asked = []
    monkeypatch.setattr(downloader, "BASE_DIR", str(tmp_path))
    monkeypatch.setattr(downloader, "load", lambda *a, **k: asked.append((a, k)) or str(tmp_path / "fetched.gz"))
    assert_is_the_guide(anchorlens.read_guide("glove-wiki-gigaword-300"))
    assert asked == [(("glove-wiki-gigaword-300",), {"return_path": True})]


def test_bad_files_name_the_cause(tmp_path):
    text, binary = saved(tmp_path), saved(tmp_path, binary=True)
    for data, message in (
        (b"", "empty"),
        (pickle.dumps(WORDS), "pickle"),
        (b"Dear reader\nthis is a letter\n", "not a word2vec"),
        (text[:-40], "line 6 is truncated"),
        (text.replace(b"5 6", b"6 6", 1), "header claims 6"),
        (binary.replace(b"5 6", b"900000000000 6", 1), "header claims 900,000,000,000"),
        (binary[:-9], "truncated"),
    ):
        with pytest.raises(anchorlens.AnchorlensError, match=message):
            read(tmp_path, data)


def test_an_address_is_never_opened(file_server, tmp_path):
    folder, address = file_server
    (folder / "vectors.txt").write_bytes(saved(tmp_path))
    with pytest.raises(anchorlens.AnchorlensError, match="no file or folder"):
        anchorlens.read_guide(f"{address}/vectors.txt")


def test_shared_words_keep_case_and_skip_zero_rows():
    places, vectors = WordTable.of(["a", "B", "c"], np.array([[1.0], [2.0], [0.0]])).shared_with(["c", "b", "B", "a"])
    assert (places.tolist(), vectors.tolist()) == ([2, 3], [[2], [1]])


def test_on_a_mac_gensim_data_is_fetched_with_certifis_certificates(tmp_path, monkeypatch):
    (tmp_path / "fetched").write_bytes(saved(tmp_path))
    seen = []

    def load(*_, **__):
        seen.append(ssl.get_default_verify_paths().cafile)
        return str(tmp_path / "fetched")

    monkeypatch.setenv("SSL_CERT_FILE", "")  # so that it is put back afterwards
    monkeypatch.delenv("SSL_CERT_FILE")
    monkeypatch.setattr(reading, "sys", SimpleNamespace(platform="darwin", stderr=sys.stderr))
    monkeypatch.setattr(downloader, "BASE_DIR", str(tmp_path))
    monkeypatch.setattr(downloader, "load", load)
    anchorlens.read_guide("glove-wiki-gigaword-300")
    assert seen == [certifi.where()]
