import shutil
import zipfile
from types import SimpleNamespace

import huggingface_hub
import pytest

import anchorlens
from anchorlens import AnchorlensError
from anchorlens.bundle import archive
from anchorlens.cli.main import main
from support import run_failing

PAIR = ("A [dog] sat.", "The [dog] ran.")


@pytest.fixture
def packed(tiny_bundle, tmp_path, monkeypatch):
    monkeypatch.setenv("ANCHORLENS_CACHE", str(tmp_path / "cache"))
    folder = shutil.copytree(tiny_bundle, tmp_path / "copy")
    (folder / "private notes.txt").write_text("mine")
    assert main(["export", str(folder), "--out", str(tmp_path / "mine.zip")]) == 0
    return tmp_path / "mine.zip"


def test_a_zip_gives_the_same_cosines_and_holds_nothing_else(packed, tiny_bundle, tmp_path, capsys):
    expected = anchorlens.load(tiny_bundle).compare(*PAIR)
    by_hand = shutil.make_archive(tmp_path / "by hand", "zip", tmp_path, "copy")
    assert [anchorlens.load(path).compare(*PAIR) for path in (packed, by_hand)] == [expected] * 2
    assert not [name for name in zipfile.ZipFile(packed).namelist() if "private" in name]
    assert "never changed" in run_failing(capsys, "evaluate", "--bundle", packed, "--only", "wic", "--save")


@pytest.mark.parametrize("name", ["../outside", "/outside", "scores/../../outside", "..\\outside"])
def test_no_name_leads_outside_its_folder(packed, tmp_path, name):
    with zipfile.ZipFile(packed, "a") as file:
        file.writestr(name, "x")
    with pytest.raises(AnchorlensError, match="outside its own folder"):
        anchorlens.load(packed)
    assert not list(tmp_path.rglob("*outside"))


@pytest.mark.parametrize("damage", [lambda data: data[:-300], lambda data: data[:900] + bytes(50) + data[950:]])
def test_a_damaged_zip_is_refused_and_leaves_nothing(packed, tmp_path, damage):
    packed.write_bytes(damage(packed.read_bytes()))
    with pytest.raises(AnchorlensError, match=r"mine\.zip is damaged"):
        anchorlens.load(packed)
    assert not list((tmp_path / "cache").rglob("*.*"))


def test_a_zip_that_unpacks_to_too_much_is_refused(packed, monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", 10 * packed.stat().st_size)
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED) as file:
        file.writestr("scores/large.safetensors", bytes(archive.MAX_BYTES))
    with pytest.raises(AnchorlensError, match="over the limit"):
        anchorlens.load(packed)


def test_a_repository_opens_and_does_so_again_with_no_network(packed, monkeypatch):
    file = zipfile.ZipFile(packed)
    siblings = [SimpleNamespace(rfilename=name, size=9) for name in [*file.namelist(), "run.py"]]
    info = SimpleNamespace(sha="abc", siblings=siblings)
    monkeypatch.setattr(huggingface_hub.HfApi, "model_info", lambda *_, **__: info)
    fetch = lambda name, revision, local_dir, allow_patterns: file.extractall(local_dir, allow_patterns)  # noqa: E731
    monkeypatch.setattr(huggingface_hub, "snapshot_download", fetch)
    assert anchorlens.load("hf://me/mine").compare(*PAIR) == anchorlens.load(packed).compare(*PAIR)
    monkeypatch.setattr(huggingface_hub.HfApi, "model_info", lambda *_, **__: 1 / 0)
    assert repr(anchorlens.load("hf://me/mine")).startswith("Lens('mine'")
    with pytest.raises(AnchorlensError, match="could not be fetched"):
        anchorlens.load("hf://me/other")
