"""ELMo against the original implementation's outputs."""

import json
import shutil
from itertools import pairwise

import h5py
import numpy as np
import pytest

import anchorlens
from anchorlens.encoders.batching import BatchLimits
from anchorlens.encoders.encoder import Encoder
from anchorlens.text.usage import Usage, as_usage
from support import PUBLIC_DATA, run_json

ELMO = PUBLIC_DATA / "elmo"
pytestmark = pytest.mark.skipif(not ELMO.is_dir(), reason="the reference ELMo is not in ../shared/data")


def every_word(sentence):
    starts = np.cumsum([0, *(len(word) + 1 for word in sentence.split(" "))]).tolist()
    return [Usage(sentence, start, end - 1) for start, end in pairwise(starts)]


def stored(name, key):
    with h5py.File(ELMO / name) as file:
        return file[key][...]


@pytest.mark.parametrize("padding", [0, 1000])
def test_the_top_layer_matches_the_reference_however_it_is_batched(padding):
    firsts = [sentences[0] for sentences in json.loads((ELMO / "sentences.json").read_text())]
    expected = np.vstack([np.hstack(stored(f"lm_embeddings_{k}.hdf5", "0")) for k in range(3)])
    encoder = Encoder(str(ELMO), pretokenized=True)
    encoder.batch_limits = BatchLimits(1536, padding)
    for _ in range(2):  # it keeps no state
        embeddings = encoder.encode([usage for sentence in firsts for usage in every_word(sentence)])
        np.testing.assert_allclose([embedding.vector for embedding in embeddings], expected, atol=1e-4, rtol=0)


def test_the_character_layer_matches_the_reference():
    words, expected = (
        (ELMO / "vocab_test.txt").read_text().strip().split("\n"),
        stored("elmo_token_embeddings.hdf5", "embedding"),
    )
    rows = [row for row, word in enumerate(words) if word not in ("<S>", "</S>")]  # typed here, they are text
    embeddings = Encoder(str(ELMO), [0], pretokenized=True).encode([Usage(words[r], 0, len(words[r])) for r in rows])
    np.testing.assert_allclose([r.vector for r in embeddings], np.tile(expected[rows], 2), atol=1e-4, rtol=0)


def test_embed_matches_the_reference(capsys):
    usage = every_word(json.loads((ELMO / "sentences.json").read_text())[0][0])[1]
    found = run_json(capsys, "embed", usage.marked, "--model", ELMO, "--pretokenized", "--dtype", "bf16")
    np.testing.assert_allclose(found["vector"], stored("lm_embeddings_0.hdf5", "0")[:, 1].ravel(), atol=1e-4, rtol=0)


def test_running_text_is_split_as_its_training_text_was():
    (embedding,) = Encoder(str(ELMO)).encode([as_usage("[Don't, the U.S.'s well-known café (3.5) she'll.]")])
    assert " ".join(embedding.subwords) == "Do n't , the U.S. 's well-known café ( 3.5 ) she 'll ."
    assert Encoder(str(ELMO)).encode([as_usage("a " * 600 + f"[{'é' * 99}]")])[0].truncated


def test_a_bundle_is_built_from_it(corpus_file, tmp_path, capsys, visited, monkeypatch):
    run_json(
        capsys, "anchors", corpus_file, "--model", ELMO, "--layers", "0-2", "--out", tmp_path / "run", "--words", 300
    )
    run_json(
        capsys, "fit", tmp_path / "run", "--guide", "sgns=roberta-base:sgns", "--out", tmp_path / "elmo", "--no-maps"
    )
    pair = ["The [play] opens.", "A fine [play] at first base."]
    a, b = (np.array(run_json(capsys, "embed", x, "--model", ELMO, "--layers", "0-2")["vector"]) for x in pair)
    assert anchorlens.load(tmp_path / "elmo").compare(*pair).raw == pytest.approx(
        a @ b / np.sqrt(a @ a * (b @ b)), abs=1e-5
    )
    monkeypatch.setenv("ANCHORLENS_BUNDLES", str(tmp_path / "elmo"))
    for page in ("compare", "flips", "method", "usages", "layers"):
        assert not visited(page).warning


def test_files_that_do_not_fit_name_the_cause(tmp_path):
    options = json.loads((ELMO / "options.json").read_text())
    options["lstm"]["dim"] = 32
    (tmp_path / "elmo_2x_options.json").write_text(json.dumps(options))
    with pytest.raises(anchorlens.AnchorlensError, match=r"one weights\.hdf5"):
        Encoder(str(tmp_path))
    shutil.copyfile(ELMO / "lm_weights.hdf5", tmp_path / "elmo_2x_weights.hdf5")
    with pytest.raises(anchorlens.AnchorlensError, match="the options ask for"):
        Encoder(str(tmp_path))
