import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from gensim.models import KeyedVectors
from transformers import AutoTokenizer

import anchorlens
from anchorlens.anchors.run import read_run
from anchorlens.bundle.reading import open_bundle
from support import COMMAND, run_failing, run_json
from support.models import Plain
from support.reference import normalised, scipy_fit


def imported_by(*words):
    """The packages that a command has imported when it ends."""
    script = "import sys; from anchorlens.cli.main import main; assert not main(sys.argv[1:]); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, *map(str, words)], capture_output=True, text=True, check=True)
    return set(done.stdout.splitlines()[-1].split())


def test_embed_prints_json_and_nothing_else(tiny_model):
    words = [
        "embed",
        "a Broadway [play]",
        "--model",
        str(tiny_model()),
        "--layers",
        "0-2",
        "--dtype",
        "float32",
        "--json",
    ]
    done = subprocess.run([*COMMAND, *words], capture_output=True, text=True, check=True)
    expected = Plain(tiny_model()).vector("a Broadway play", 11, 15, (0, 1, 2))
    np.testing.assert_allclose(json.loads(done.stdout)["vector"], expected, atol=1e-4)
    assert done.stderr == ""


def test_pretokenized_matches_a_list_of_words_given_to_transformers(tiny_model, capsys):
    model = tiny_model("roberta")
    tokenizer = AutoTokenizer.from_pretrained(model, add_prefix_space=True)
    inputs = tokenizer(["the", "play", "."], is_split_into_words=True, return_tensors="pt")
    with torch.no_grad():
        expected = Plain(model).model(**inputs).last_hidden_state[0, slice(*inputs.word_to_tokens(0))].mean(0)
    flags = ["--model", model, "--layers", 4, "--dtype", "float32", "--pretokenized"]
    np.testing.assert_allclose(run_json(capsys, "embed", "[the]  play .", *flags)["vector"], expected, atol=1e-4)


def test_compare_gives_the_librarys_numbers(tiny_bundle, capsys):
    sentences = ["They played on.", "A good play."]
    flags = ["--bundle", tiny_bundle, "--guide", "random", "--recipe", "standardised", "--alpha", 0.3]
    result, expected = (
        run_json(capsys, "compare", *sentences, *flags),
        anchorlens.load(tiny_bundle, "random", "standardised", 0.3).compare(*sentences),
    )
    assert (result["raw"], result["before"], result["after"]) == (
        expected.raw,
        expected.before,
        expected.after,
    )
    assert (result["words"], result["thresholds"]) == (["played", "play"], None)


def test_evaluate_scores_a_users_bundle_and_can_keep_the_result(tiny_bundle, public_data, tmp_path, capsys):
    folder = shutil.copytree(tiny_bundle, tmp_path / "bundle")
    command = ["evaluate", "--only", "wic", "--bundle", folder]
    live, _, stored = (run_json(capsys, *command, *flag)["wic"] for flag in ([], ["--save"], []))
    assert live.pop("cosines") == "computed"
    assert stored.pop("cosines") == "stored"
    # Batches of other sizes round differently, which can swap two nearly equal cosines.
    for detail in stored["detail"].values():
        detail["auc"] = pytest.approx(detail["auc"], abs=1e-5)
    assert live == stored
    assert run_json(capsys, "compare", "a [b]", "c [d]", "--bundle", folder)["thresholds_from"] == "wic"


def test_a_run_exports_for_gensim(tiny_run, tmp_path, capsys):
    run_json(capsys, "export", tiny_run, "--out", tmp_path / "anchors.txt")
    exported, run = KeyedVectors.load_word2vec_format(tmp_path / "anchors.txt"), read_run(tiny_run)
    assert exported.index_to_key == run.words
    np.testing.assert_allclose(exported.vectors, run.vectors, atol=1e-5)
    assert "no transform yet" in run_failing(capsys, "export", tiny_run, "--out", tmp_path / "x", "--space", "after")


@pytest.mark.parametrize("space", ["before", "after"])
def test_a_bundle_exports_for_the_projector(tiny_bundle, tmp_path, capsys, space):
    run_json(capsys, "export", tiny_bundle, "--out", tmp_path / "a.tsv", "--space", space)
    exported = KeyedVectors(16)
    exported.add_vectors(
        (tmp_path / "a.metadata.tsv").read_text().split(), np.loadtxt(tmp_path / "a.tsv", delimiter="\t")
    )
    expected = anchorlens.load(tiny_bundle).neighbours("the", space=space)
    assert [word for word, _ in exported.most_similar("the")] == [word for word, _ in expected]


def test_a_first_build_needs_no_download_and_anchors_imports_no_gensim(tiny_model, tmp_path, capsys):
    flags = ["--model", tiny_model(), "--out", tmp_path / "run", "--words", 500, "--max-tokens", 5000]
    assert not {"gensim", "streamlit"} & imported_by("anchors", "gensim-sample", *flags)
    result = run_json(
        capsys,
        "fit",
        tmp_path / "run",
        "--guide",
        "sgns=roberta-base:sgns",
        "--out",
        tmp_path / "b",
        "--no-maps",
    )
    assert result["shared"]["sgns"] > 200
    run, guide = read_run(tmp_path / "run"), open_bundle("roberta-base").guide_table("sgns")
    centre, m = scipy_fit(run.vectors, *guide.shared_with(run.words), 0.5)
    plain = Plain(tiny_model())
    pair = np.array([plain.vector("a play", 2, 6, (3, 4)), plain.vector("they play", 5, 9, (3, 4))])
    expected = np.dot(*normalised((normalised(pair) - centre) @ m))
    found = anchorlens.load(tmp_path / "b").compare("a [play]", "they [play]")
    assert found.after == pytest.approx(expected, abs=1e-3)


def test_bench_and_doctor_import_neither_gensim_nor_streamlit():
    modules = "anchorlens.cli.main, anchorlens.cli.bench, anchorlens.cli.timing"
    script = f"import sys, {modules}, anchorlens.cli.device_check; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"gensim", "streamlit"} & set(loaded)


def test_a_bundle_and_its_examples_open_without_torch():
    examples = [
        "The [play] opens on Friday with an entirely new cast.",
        "Can you [play] the piano with your eyes shut?",
    ]
    assert not {"torch", "streamlit", "umap", "gensim"} & imported_by("compare", *examples)
