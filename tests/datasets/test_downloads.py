import bz2
import hashlib
import socket
from http.server import SimpleHTTPRequestHandler

import pytest

from anchorlens import AnchorlensError
from anchorlens.cli.main import main
from anchorlens.datasets.benchmarks import PAIR_DATASETS
from anchorlens.datasets.corpora import WIKIPEDIA, corpus_sources
from anchorlens.io import downloads
from anchorlens.io.downloads import DataFile, Dataset
from support import PUBLIC_DATA, run_failing, run_json


def data_file(content, *urls):
    return DataFile("set/file", hashlib.sha256(content).hexdigest(), urls)


def test_data_states_the_size_then_fetches_and_verifies(file_server, monkeypatch, capsys):
    folder, address = file_server
    (folder / "a").write_bytes(b"content")
    file = data_file(b"content", f"{address}/a")
    monkeypatch.setitem(PAIR_DATASETS, "wic", Dataset("wic", "A set", "its makers", 2_500_000, (file,)))
    assert run_json(capsys, "data", "--list")["datasets"]["wic"] == "absent"
    assert main(["data", "wic"]) == 0
    assert capsys.readouterr().err.startswith("wic: A set, a download of 2.5 MB (its makers)")
    assert file.path.read_bytes() == b"content"
    file.path.write_bytes(b"changed")
    assert "is damaged" in run_failing(capsys, "data", "wic")
    assert file.path.read_bytes() == b"changed"


def test_parts_are_joined_and_compressed(file_server):
    folder, address = file_server
    (folder / "a").write_bytes(b"one ")
    (folder / "b").write_bytes(b"two")
    path = data_file(bz2.compress(b"one two"), f"{address}/a", f"{address}/b").fetch()
    assert bz2.decompress(path.read_bytes()) == b"one two"


@pytest.mark.parametrize(("name", "message"), [("a", "wrong checksum"), ("absent", "not found")])
def test_a_failed_download_keeps_nothing(file_server, name, message):
    folder, address = file_server
    (folder / "a").write_bytes(b"a login page")
    file = data_file(b"content", f"{address}/{name}")
    with pytest.raises(AnchorlensError, match=message):
        file.fetch()
    assert not file.path.parent.exists()


def test_a_silent_server_times_out(monkeypatch):
    monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(AnchorlensError, match="timed out"):
        data_file(b"", f"http://127.0.0.1:{silent.getsockname()[1]}/").fetch()


def test_the_reference_corpus_has_its_published_digests(public_data):
    assert corpus_sources("wikipedia") == sorted((PUBLIC_DATA / "wikipedia").iterdir())
    shard = WIKIPEDIA.files[1]
    assert [url[-10:] for url in shard.urls[:4]] == ["AA/wiki_04", "AA/wiki_44", "AA/wiki_84", "AB/wiki_24"]
    assert shard.matches(bz2.compress(bz2.decompress(shard.path.read_bytes())))


def test_an_absent_corpus_says_how_to_get_it():
    with pytest.raises(AnchorlensError, match="anchorlens data wikipedia"):
        corpus_sources("wikipedia")


def test_a_download_past_the_cap_is_stopped(file_server, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_BYTES", 5000)
    (file_server[0] / "a").write_bytes(b"x" * 9000)
    with pytest.raises(AnchorlensError, match="not the published file"):
        data_file(b"x" * 9000, f"{file_server[1]}/a").fetch()


def test_a_download_that_breaks_off_is_tried_again(file_server, monkeypatch):
    sizes = [None, 2000, 2000]
    monkeypatch.setattr(SimpleHTTPRequestHandler, "copyfile", lambda _, file, out: out.write(file.read(sizes.pop())))
    (file_server[0] / "a").write_bytes(b"x" * 9000)
    assert data_file(b"x" * 9000, f"{file_server[1]}/a").fetch().read_bytes() == b"x" * 9000
    assert not sizes
