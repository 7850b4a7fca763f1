"""`anchorlens build`, on tiny models."""

import errno
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import anchorlens
from anchorlens.anchors import encode
from anchorlens.anchors.run import read_run
from anchorlens.bundle.reading import open_bundle
from anchorlens.cli.main import main
from anchorlens.encoders.encoder import Encoder
from anchorlens.transform import fit_prepared
from anchorlens.vectors import paired_cosines
from support import run_failing, run_json

FRENCH = [
    "Les avocats de la ville plaident demain devant le tribunal et le juge les écoute.",
    "Cet avocat est trop mûr pour la salade que nous préparons ce soir à la maison.",
    "Le boulanger ouvre sa boutique avant que les premiers voisins ne se lèvent.",
]
CHINESE = ["我们喜欢在北京的公园里散步。", "老师今天给学生讲了一个有趣的故事。", "火车明天早上离开上海，朋友会来车站。"]


@pytest.fixture
def build(tiny_model, tmp_path):
    """The command for a corpus of these lines."""

    def command(lines, family="roberta"):
        (tmp_path / "corpus.txt").write_text("\n".join(lines), encoding="utf-8")
        flags = ["--corpus", tmp_path / "corpus.txt", "--out", tmp_path / "bundle", "--no-maps", "--dtype", "fp32"]
        return [str(word) for word in ("build", tiny_model(family), *flags)]

    return command


def test_it_says_what_it_chose_and_resumes_after_a_stop(build, corpus_file, tmp_path, capsys, monkeypatch):
    command = [*build(corpus_file.read_text().splitlines(), "llama"), "--max-tokens", "6000"]
    save = encode.write_arrays

    def save_then_stop(*what):
        save(*what)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(encode, "ROUND_SECONDS", 0)
        patch.setattr(encode, "write_arrays", save_then_stop)
        assert main(command) == 130
    said = capsys.readouterr().err
    for phrase in ("given twice", "English, as guessed", "Guide: SGNS", "on this CPU", "6,000 tokens"):
        assert phrase in said
    monkeypatch.setattr("anchorlens.anchors.extract.make_plan", lambda *_: pytest.fail("it planned again"))
    assert run_json(capsys, *command)["shared"]["sgns"] > 16
    bundle = open_bundle(tmp_path / "bundle")
    assert bundle.encoder.echo
    assert bundle.default_recipe("sgns") == "blended"
    assert bundle.manifest.totals.tokens <= 6000
    assert json.loads((bundle.folder / "bundle.json").read_text())["version"] == 3


def test_a_french_corpus_gives_a_french_bundle(build, tmp_path, capsys):
    run_json(capsys, *build(FRENCH))
    bundle = open_bundle(tmp_path / "bundle")
    assert bundle.language.code == "fr"
    assert "sgns" not in bundle.guides
    found = anchorlens.load(bundle.folder).compare("Les avocats plaident demain.", "Cet avocat est trop mûr.")
    assert found.words == ("avocats", "avocat")
    assert set(found.thresholds.values()) == {None}


def test_unspaced_chinese_gives_words_as_anchors(build, tmp_path, capsys):
    run_json(capsys, *build(CHINESE), "--language", "zh", "--guide", "corpus")
    assert {"北京", "老师", "故事", "火车"} <= set(open_bundle(tmp_path / "bundle").anchors.words)


def test_what_cannot_work_is_refused_before_anything_is_encoded(build, tiny_model, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(Encoder, "run", lambda *_: pytest.fail("the model ran"))
    assert "would give 3 anchors, and a model 16 wide" in run_failing(capsys, *build(["Only three words."]))
    assert "too small for the guide sgns" in run_failing(capsys, *build(FRENCH), "--language", "en")
    assert "no file or folder" in run_failing(capsys, *build(FRENCH), "--guide", "mine=absent.vec")
    assert "corpus in French" in run_failing(capsys, "build", tiny_model(), "--out", tmp_path / "b", "--language", "fr")
    assert not (tmp_path / "bundle").exists()


def test_a_guide_trained_on_the_corpus_finds_planted_topics(build, tmp_path, capsys):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdefghijklmnop"), 6)) for _ in range(40)]
    lines = [" ".join(rng.choice(words[topic::2], 10)) + "." for topic in [0, 1] * 200]
    run_json(capsys, *build(lines), "--language", "en", "--guide", "corpus", "--run", tmp_path / "run")
    _, vectors = open_bundle(tmp_path / "bundle").guide_table("corpus").shared_with(words)
    vectors -= vectors.mean(0)
    assert paired_cosines(vectors[2:], vectors[:-2]).min() > 0 > paired_cosines(vectors[1:], vectors[:-1]).max()

    (tmp_path / "corpus.txt").write_text("Another corpus.")
    fit = ["fit", tmp_path / "run", "--guide", "corpus", "--out", tmp_path / "again"]
    assert "corpus has changed" in run_failing(capsys, *fit)


def test_a_new_guide_is_fitted_on_a_bundles_own_anchors(tiny_bundle, guide_file, tmp_path, capsys):
    flags = ["--guide", f"again={guide_file}", "--out", tmp_path / "b", "--no-maps", "--dtype", "fp32"]
    run_json(capsys, "fit", tiny_bundle, *flags)
    bundle = open_bundle(tiny_bundle)
    anchors = bundle.anchors  # rounded to one byte a number, so the bundle's own transform is not the answer
    guide = np.loadtxt(guide_file, dtype=str, comments=None, encoding="utf-8")
    shared = anchors.vectors[[anchors.words.index(word) for word in guide[:, 0]]]
    for recipe in ("paper", "standardised"):
        expected = fit_prepared(bundle.preparation(recipe), shared, guide[:, 1:].astype(float))
        fitted = anchorlens.load(tmp_path / "b", recipe=recipe).transform
        assert paired_cosines(fitted.after(anchors.vectors), expected.after(anchors.vectors)).min() > 0.9999


def test_fit_names_anchors_of_odd_length(tiny_run, guide_file, tmp_path, capsys):
    run = read_run(tiny_run)
    vectors = run.vectors.copy()
    vectors[7] *= 100
    replace(run, vectors=vectors).save(shutil.copytree(tiny_run, tmp_path / "run"))
    flags = ["--guide", f"g={guide_file}", "--out", str(tmp_path / "b"), "--no-maps", "--dtype", "fp32"]
    assert main(["fit", str(tmp_path / "run"), *flags]) == 0
    assert f"The commonest are: {run.words[7]}." in capsys.readouterr().err


def test_a_built_bundle_opens_as_it_was_returned(tiny_model, corpus_file, tmp_path):
    built = anchorlens.build(str(tiny_model()), tmp_path / "bundle", corpus=corpus_file, dtype="float32")
    loaded = anchorlens.load(tmp_path / "bundle")
    assert built.transform.origin == loaded.transform.origin
    assert loaded.transform.origin["recipe"] == "blended"
    assert anchorlens.load().transform.origin["recipe"] == "paper"


def test_an_out_that_cannot_be_written_is_refused_before_any_encoding(build, capsys, monkeypatch):
    def read_only(**_):
        raise OSError(errno.EROFS, "Read-only file system")

    command = build(FRENCH)
    monkeypatch.setattr("tempfile.TemporaryFile", read_only)
    monkeypatch.setattr(Encoder, "__init__", lambda *_, **__: pytest.fail("the model was loaded"))
    assert "Read-only file system" in run_failing(capsys, *command)
