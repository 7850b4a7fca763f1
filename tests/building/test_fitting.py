import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import anchorlens
from anchorlens.anchors.run import read_run
from anchorlens.bundle.manifest import pack, unpack
from anchorlens.bundle.maps import aligned
from anchorlens.bundle.reading import open_bundle
from anchorlens.cli.main import main
from anchorlens.datasets.starter import starter_pairs, starter_usages
from anchorlens.vectors import paired_cosines
from anchorlens.workspace.hosting import offered_bundles
from support import run_failing, run_json
from support.models import Plain
from support.reference import normalised, scipy_fit


@pytest.mark.parametrize("recipe", ["paper", "standardised"])
def test_from_corpus_to_cosine_matches_plain_transformers_and_scipy(
    tiny_bundle, tiny_run, tiny_model, guide_file, recipe
):
    run, guide, plain = read_run(tiny_run), anchorlens.read_guide(guide_file), Plain(tiny_model())
    pair = np.array([plain.vector("A dog plays.", 6, 11, (3, 4)), plain.vector("We saw a play", 9, 13, (3, 4))])
    shift, scale = (run.usage_mean, run.usage_sd) if recipe == "standardised" else (0, 1)
    shared = [i for i, word in enumerate(run.words) if word in guide]
    centre, m = scipy_fit((run.vectors - shift) / scale, shared, guide[[run.words[i] for i in shared]], 0.3)
    before = normalised((pair - shift) / scale) - centre

    found = anchorlens.load(tiny_bundle, recipe=recipe, alpha=0.3).compare("A dog [plays].", "We saw a [play]")
    expected = [np.dot(*normalised(rows)) for rows in (pair, before, before @ m)]
    np.testing.assert_allclose([found.raw, found.before, found.after], expected, atol=1e-3)


def test_the_manifest_gives_provenance_and_no_file_holds_a_sentence(tiny_bundle, tiny_model):
    manifest = json.loads((tiny_bundle / "bundle.json").read_text())
    assert (manifest["format"], manifest["version"]) == ("anchorlens-bundle", 3)
    assert manifest["run"]["encoder"]["model"] == f"./{tiny_model().name}"
    assert manifest["command"].startswith("anchorlens fit")
    assert {name: about["shared"] for name, about in manifest["guides"].items()} == {
        "random": 200,
        "itself": 300,
    }
    stored = b"".join(path.read_bytes() for path in tiny_bundle.rglob("*.*"))
    assert str(tiny_model().parent).encode() not in stored
    assert not any(labelled.usage.text.encode() in stored for labelled in starter_usages())


def test_a_new_bundle_has_starter_thresholds_named_as_such(tiny_bundle, capsys):
    result = run_json(capsys, "compare", "a [play]", "the [play]", "--bundle", tiny_bundle)
    assert (result["thresholds_from"], set(result["thresholds"])) == ("starter", {"raw", "before", "after"})


def test_maps_leave_out_words_that_the_guide_lacks_and_measure_change(tiny_bundle):
    bundle = open_bundle(tiny_bundle)
    moved, unmoved = bundle.maps("random", "paper"), bundle.maps("itself", "paper")
    assert np.isnan(moved.places["guide"][:, 0]).tolist() == [i % 3 == 0 for i in range(300)]
    assert np.isfinite(moved.places["after"]).all()
    assert unmoved.change.mean() < 0.01 < 0.05 < moved.change.mean()


def test_alignment_undoes_a_planted_mirror_turn_and_scale():
    places = np.random.default_rng(0).normal(size=(50, 2))
    np.testing.assert_allclose(aligned(3 * places @ [[0.6, 0.8], [0.8, -0.6]] + 5, places), places, atol=1e-9)


def test_packing_survives_a_huge_dimension():
    vectors = np.random.default_rng(0).normal(size=(200, 64))
    vectors[:, 0] += 500
    vectors[:, 1] = 7
    centre = vectors.mean(0)
    assert paired_cosines(unpack(pack(vectors)) - centre, vectors - centre).min() > 0.9999


def test_a_failed_fit_leaves_the_old_bundle(tiny_bundle, tiny_run, tmp_path, capsys):
    out = shutil.copytree(tiny_bundle, tmp_path / "bundle")
    (tmp_path / "few.txt").write_text("the 1 2\na 3 4\n")
    message = run_failing(capsys, "fit", tiny_run, "--guide", f"few={tmp_path / 'few.txt'}", "--out", out)
    assert "Guide few: The fit is underdetermined: 2 shared words" in message
    assert list(open_bundle(out).guides) == ["random", "itself"]
    assert {path.name for path in tmp_path.iterdir()} == {"bundle", "few.txt"}


def test_a_fit_replaces_a_bundle_but_never_other_files(tiny_bundle, tiny_run, tmp_path, capsys):
    out = shutil.copytree(tiny_bundle, tmp_path / "bundle")
    command = ["fit", tiny_run, "--guide", "sgns=roberta-base:sgns", "--out", out, "--no-maps", "--keep", 100]
    assert run_json(capsys, *command)["kept"] == 100
    assert open_bundle(out).guides["sgns"].terms == open_bundle("roberta-base").guides["sgns"].terms
    assert open_bundle(out).maps("sgns", "paper") is None
    (out / "notes.txt").write_text("mine")
    assert "something other than a bundle" in run_failing(capsys, *command)


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("bundle.json", lambda data: data.replace(b'"version": 3', b'"version": 99'), "newer format"),
        ("bundle.json", lambda data: data[:50], "damaged"),
        ("bundle.json", lambda data: data.replace(b'"guides"', b'"g"'), "damaged"),
        ("transforms/random.paper.safetensors", lambda data: data[:-5], "damaged"),
        ("transforms/random.paper.safetensors", lambda data: data[:-9] + b"scrambled", "checksum"),
        ("bundle.json", lambda data: data.replace(b'"recipes"', b'"r"'), "damaged"),
    ],
)
def test_a_damaged_or_newer_bundle_says_what_to_do(tiny_bundle, tmp_path, name, damage, message):
    folder = shutil.copytree(tiny_bundle, tmp_path / "bundle")
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(anchorlens.AnchorlensError, match=message):
        anchorlens.load(folder)


def test_a_shipped_bundle_is_never_written_to(capsys):
    assert "never changed" in run_failing(capsys, "evaluate", "--save")


def test_a_users_bundle_never_hides_a_shipped_one(tiny_bundle, tmp_path, monkeypatch):
    monkeypatch.setenv("ANCHORLENS_BUNDLES", str(shutil.copytree(tiny_bundle, tmp_path / "roberta-base")))
    assert list(offered_bundles())[:2] == ["roberta-base+", "roberta-base"]


def test_a_bundle_that_is_passed_on_finds_its_model_beside_it(tiny_bundle, tiny_model, tmp_path, monkeypatch):
    expected = anchorlens.load(tiny_bundle).compare("A [cat].", "The [cat].")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "another account"))
    shutil.copytree(tiny_model(), tmp_path / tiny_model().name)
    copy = shutil.copytree(tiny_bundle, tmp_path / "bundle")
    assert open_bundle(copy).encoder.model == str(tmp_path / tiny_model().name)
    assert anchorlens.load(copy).compare("A [cat].", "The [cat].").after == pytest.approx(expected.after)


def test_fitting_again_keeps_saved_thresholds_and_the_recipe(tiny_run, guide_file, tmp_path, capsys):
    out = tmp_path / "bundle"
    fit = ["fit", tiny_run, "--out", out, "--no-maps", "--dtype", "float32", "--guide", f"first={guide_file}"]
    run_json(capsys, *fit, "--recipe", "standardised")
    rows = [f"{pair.first.marked} Yes.\t{pair.second.marked}\t{pair.same}" for pair in starter_pairs().pairs[:60]]
    (tmp_path / "pairs.tsv").write_text("\n".join(["sentence1\tsentence2\tlabel", *rows]), encoding="utf-8")
    run_json(capsys, "evaluate", "--bundle", out, "--pairs", tmp_path / "pairs.tsv", "--save", "--dtype", "float32")
    compare = ["compare", "a [play]", "the [play]", "--bundle", out]
    saved = run_json(capsys, *compare)

    run_json(capsys, *fit, f"second={tiny_run}")
    assert anchorlens.load(out).transform.origin["recipe"] == "standardised"
    assert run_json(capsys, *compare)["thresholds"] == saved["thresholds"]
    assert run_json(capsys, *compare, "--guide", "second")["thresholds_from"] == saved["thresholds_from"] != "starter"


def test_a_first_fit_that_is_killed_while_its_files_move_can_be_run_again(tiny_run, guide_file, tmp_path, capsys):
    out = tmp_path / "bundle"
    command = ["fit", tiny_run, "--guide", f"random={guide_file}", "--out", out, "--no-maps"]
    move = Path.replace

    def move_one(source, target):
        if (out / "anchors.safetensors").exists():
            raise KeyboardInterrupt
        return move(source, target)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "replace", move_one)
        assert main(list(map(str, command))) == 130
    run_json(capsys, *command)
    assert list(open_bundle(out).guides) == ["random"]
