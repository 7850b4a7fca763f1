"""Today's kinds of model, echo and templates, each against a plain transformers call."""

import shutil

import numpy as np
import pytest
import torch
import transformers as tf

from anchorlens import AnchorlensError
from anchorlens.encoders.encoder import Encoder
from anchorlens.text.usage import as_usage
from support.models import CAUSAL, LAYERS, NEWER_FAMILIES, Plain

USAGES = [
    as_usage(typed)
    for typed in (
        "[Plays] open tonight.",
        "Plays [open] tonight.",
        "[Quizzical] zebras",
        "The old Zebra [Quizzed] nobody at all, and then it went back home.",
    )
]


def vectors(encoder, usages=USAGES):
    return np.array([embedding.vector for embedding in encoder.encode(usages)])


@pytest.mark.parametrize("family", NEWER_FAMILIES)
def test_vectors_match_a_plain_transformers_call(tiny_model, family):
    encoder, plain = Encoder(str(tiny_model(family)), dtype="float32"), Plain(tiny_model(family))
    if family == "opt":
        plain.model.decoder.project_out = None
    expected = [plain.vector(u.text, u.start, u.end, (LAYERS - 1, LAYERS)) for u in USAGES]
    np.testing.assert_allclose(vectors(encoder), expected, atol=1e-4)
    assert encoder.model.is_causal == (family in CAUSAL)


def test_only_with_an_echo_does_a_causal_model_see_what_follows(tiny_model):
    model = tiny_model("llama")
    usages = [as_usage("The [play] opens."), as_usage("The [play] at first base.")]
    np.testing.assert_allclose(*vectors(Encoder(str(model), dtype="float32"), usages), atol=1e-5)
    encoder = Encoder(str(model), dtype="float32", echo=None)
    expected = [Plain(model).vector(f"{u.text} {u.text}", len(u.text) + 5, len(u.text) + 9, (3, 4)) for u in usages]
    np.testing.assert_allclose(vectors(encoder, usages), expected, atol=1e-4)
    assert not np.allclose(*expected, atol=1e-2)
    assert not Encoder(str(tiny_model("bert")), echo=None).spec.echo


@pytest.mark.parametrize("family", ["bert", "xlm-roberta"])
def test_a_templates_special_tokens_mark_the_word(tiny_model, tmp_path, family):
    folder = shutil.copytree(tiny_model(family), tmp_path / "marking")
    tokenizer = tf.AutoTokenizer.from_pretrained(folder)
    tokenizer.add_tokens(["<t>", "</t>"], special_tokens=True)
    tokenizer.save_pretrained(folder)
    encoder = Encoder(str(folder), dtype="float32", template="<t> {word} </t>")
    expected = [
        Plain(folder).vector("<t> Plays </t> open tonight.", 4, 9, (3, 4)),
        Plain(folder).vector("Plays <t> open </t> tonight.", 10, 14, (3, 4)),
    ]
    np.testing.assert_allclose(
        vectors(Encoder.from_spec(encoder.spec, dtype="float32"), USAGES[:2]), expected, atol=1e-4
    )
    with pytest.raises(AnchorlensError, match=r"holds \{word\} once"):
        Encoder(str(folder), template="<t> word </t>")


def test_input_embeddings_are_the_mean_of_a_words_subwords(tiny_model):
    plain = Plain(tiny_model("roberta"))
    ids = plain.tokenizer(" playground", add_special_tokens=False, return_tensors="pt")["input_ids"][0]
    with torch.no_grad():
        expected = plain.model.get_input_embeddings()(ids).mean(0)
    found = Encoder(str(tiny_model("roberta")), dtype="float32").model.input_embeddings(["the", "playground"])
    np.testing.assert_allclose(found[1], expected, atol=1e-6)
    assert not Encoder(str(tiny_model("bert"))).model.input_embeddings(["語"]).any()


def test_a_model_of_pictures_is_refused(tmp_path):
    config = tf.ViTConfig(hidden_size=8, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8)
    tf.ViTModel(config).save_pretrained(tmp_path)
    with pytest.raises(AnchorlensError, match="not a model of text"):
        Encoder(str(tmp_path))
