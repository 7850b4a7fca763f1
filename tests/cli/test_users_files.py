"""A user's files, in and around every output path, come through each command unchanged."""

import shutil
import subprocess
import sys

import pytest

import anchorlens
from anchorlens.building import fitting
from anchorlens.building.request import BuildRequest
from anchorlens.bundle.reading import open_bundle
from anchorlens.cli.main import main
from anchorlens.io.files import locked, scratch_folder
from anchorlens.workspace.builds import Build
from support import run_failing, run_json

HIDDEN = (".tmp_notes", ".tmpabcdef", ".lock", ".draft.partial", ".git/HEAD")
IN_A_BUNDLE = ("guides/mine.txt", "guides/mine.safetensors", "scores/wic-copy.safetensors", "maps/drafts/a.txt")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def put(folder, *names):
    """Save a user's files, and return their contents."""
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"my own {name}")
    return {folder / name: (folder / name).read_bytes() for name in names}


@pytest.fixture
def run(tiny_run, tmp_path):
    return shutil.copytree(tiny_run, tmp_path / "run")


@pytest.fixture
def bundle(tiny_bundle, tmp_path):
    return shutil.copytree(tiny_bundle, tmp_path / "bundle")


@pytest.fixture
def fit(run, guide_file):
    return ["fit", run, "--guide", f"new={guide_file}", "--no-maps", "--dtype", "float32", "--out"]


def test_every_command_keeps_them(run, bundle, guide_file, corpus_file, tiny_model, tmp_path, capsys, monkeypatch):
    mine = put(tmp_path, *HIDDEN, "a.txt.bak", "bundle.old/bundle.json")
    mine |= put(tmp_path / "new run", *HIDDEN)
    mine |= put(bundle, *HIDDEN, *IN_A_BUNDLE)
    guide = shutil.copyfile(guide_file, bundle / "guides" / "vectors.txt")
    mine[guide] = guide.read_bytes()
    score_bundle = fitting.score_bundle

    def save_files_meanwhile(*args):
        mine.update(put(bundle, "saved meanwhile.txt", "transforms/saved meanwhile.txt"))
        return score_bundle(*args)

    monkeypatch.setattr(fitting, "score_bundle", save_files_meanwhile)
    flags = ["--model", tiny_model(), "--max-tokens", 500]
    for _ in range(2):
        run_json(capsys, "anchors", corpus_file, *flags, "--out", tmp_path / "new run")
        mine |= put(tmp_path / "new run", "notes.txt", "plan.safetensors")
    run_json(capsys, "fit", run, "--guide", f"new={guide}", "--no-maps", "--dtype", "float32", "--out", bundle)
    for name in ("a.txt", "a.tsv"):
        run_json(capsys, "export", bundle, "--out", tmp_path / name)

    assert mine.items() <= contents(tmp_path).items()
    assert list(open_bundle(bundle).guides) == ["new"]
    assert not list(bundle.rglob("random.*"))
    assert not list(tmp_path.rglob(".anchorlens*"))


def test_no_command_writes_into_a_run_a_bundle_or_a_strangers_folder(
    run, bundle, fit, corpus_file, tiny_model, tmp_path, capsys
):
    put(tmp_path / "web app", "bundle.json", "guides/readme.txt")
    put(tmp_path / "experiment", "run.json")
    put(bundle, "guides/new.safetensors")
    (tmp_path / "link").symlink_to(run / "anchors.safetensors")
    anchors = ["anchors", corpus_file, "--model", tiny_model(), "--out"]
    before = contents(tmp_path)
    for command, message in (
        (["export", run, "--out", run / "anchors.safetensors"], "inside an anchor run"),
        (["export", run, "--out", tmp_path / "link"], "inside an anchor run"),
        (["export", run, "--out", bundle / "maps" / "new.txt"], "inside a bundle"),
        (["export", run, "--out", "."], "is a folder"),
        ([*fit, run], "other than a bundle"),
        ([*fit, run / "bundle"], "inside an anchor run"),
        ([*fit, tmp_path / "web app"], "other than a bundle"),
        ([*fit, tmp_path / "web app" / "bundle.json"], "is a file"),
        ([*fit, bundle], "not the bundle's own"),
        ([*anchors, bundle], "not an anchor run"),
        ([*anchors, bundle / "run"], "inside a bundle"),
        ([*anchors, tmp_path / "experiment"], "is damaged"),
    ):
        assert message in run_failing(capsys, *command)
        assert contents(tmp_path) == before


def test_two_fits_never_share_a_folder(bundle, fit, capsys):
    with locked(bundle):
        assert "Another process" in run_failing(capsys, *fit, bundle)


def test_a_fit_that_stops_while_swapping_leaves_no_mixed_bundle_and_can_be_repeated(bundle, fit, capsys, monkeypatch):
    replace = type(bundle).replace

    def stop_midway(path, target):
        if target == bundle / "anchors.safetensors":
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(type(bundle), "replace", stop_midway)
        assert main([*map(str, fit), str(bundle)]) == 130
    with pytest.raises(anchorlens.AnchorlensError, match=r"no bundle\.json"):
        anchorlens.load(bundle)
    run_json(capsys, *fit, bundle)
    assert {path.stem for path in bundle.glob("guides/*")} == {"new"}


def test_the_next_writer_clears_a_killed_ones_scratch_but_not_a_living_ones(run, tmp_path, capsys):
    script = (
        "import os, pathlib, sys; from anchorlens.io.files import atomic_file\n"
        "with atomic_file(pathlib.Path(sys.argv[1])): os._exit(1)"
    )
    with scratch_folder(tmp_path) as living:
        subprocess.run([sys.executable, "-c", script, tmp_path / "a.tsv"])
        assert len(list(tmp_path.glob(".*.partial"))) == 2
        run_json(capsys, "export", run, "--out", tmp_path / "a.tsv")
        assert list(tmp_path.glob(".*.partial")) == [living]


def test_deleting_a_build_keeps_them(tiny_run, tiny_bundle):
    job = Build("mine", BuildRequest("", "model"))
    job.save()
    shutil.copytree(tiny_run, job.run)
    shutil.copytree(tiny_bundle, job.bundle)
    mine = put(job.run, "notes.txt") | put(job.bundle, *IN_A_BUNDLE)
    job.remove()
    assert contents(job.run) | contents(job.bundle) == mine
