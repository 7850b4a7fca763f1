"""Today's kinds of model, echo and templates, each against a plain transformers call."""

import json
import shutil

import numpy as np
import pytest
import torch
import transformers as tf
from safetensors.torch import load_file, save_file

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


@pytest.mark.parametrize(
    ("family", "settings", "is_causal"),
    [
        ("bloom", {}, True),
        ("xglm", {"ffn_dim": 32}, True),
        ("mpt", {}, True),
        ("mamba", {"state_size": 4}, True),
        ("bert", {"is_decoder": True, "intermediate_size": 32}, True),
        ("llama", {"is_causal": False, "intermediate_size": 32}, False),
        ("qwen3", {"is_causal": False, "intermediate_size": 32, "num_key_value_heads": 2, "head_dim": 8}, False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_model_is_causal_if_a_later_word_changes_nothing(tiny_model, tmp_path, family, settings, is_causal):
    shape = {"vocab_size": 720, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    torch.manual_seed(0)
    model = tf.AutoModel.from_config(tf.AutoConfig.for_model(family, **shape, **settings)).eval()
    model.save_pretrained(tmp_path)
    tf.AutoTokenizer.from_pretrained(tiny_model("gpt2")).save_pretrained(tmp_path)
    first, second = (model(torch.tensor([[5, 6, last]])).last_hidden_state[0, 1] for last in (7, 8))
    assert torch.equal(first, second) == is_causal
    assert Encoder(str(tmp_path), echo=None).spec.echo == is_causal


def test_a_change_to_one_weight_gives_another_revision(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr("anchorlens.encoders.loading.SAMPLE_BYTES", 8)
    folder = shutil.copytree(tiny_model(), tmp_path / "tuned")
    spec = Encoder(str(folder)).spec
    weights = load_file(folder / "model.safetensors")
    weights["encoder.layer.1.output.dense.bias"][3] += 1
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    assert Encoder(str(folder)).spec.revision != spec.revision
    with pytest.raises(AnchorlensError, match="changed"):
        Encoder.from_spec(spec)


def test_a_lora_adapter_is_refused_by_name(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model(), tmp_path / "adapted")
    (folder / "adapter_config.json").write_text('{"peft_type": "LORA"}')
    with pytest.raises(AnchorlensError, match=r"LoRA.*merge_and_unload"):
        Encoder(str(folder))


def test_a_sentence_transformers_prompt_goes_before_the_text(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model(), tmp_path / "prompted")
    settings = {"prompts": {"query": "the book: "}, "default_prompt_name": "query"}
    (folder / "config_sentence_transformers.json").write_text(json.dumps(settings))
    encoder = Encoder.from_spec(Encoder(str(folder)).spec, dtype="float32")
    expected = Plain(folder).vector("the book: Plays open tonight.", 16, 20, (3, 4))
    np.testing.assert_allclose(vectors(encoder, USAGES[1:2]), [expected], atol=1e-4)


def test_a_target_in_two_parts_is_the_mean_of_both(tiny_model):
    encoder = Encoder(str(tiny_model()), dtype="float32")
    (both,) = encoder.encode([as_usage("They [run] it [+in] today.")])
    parts = [Plain(tiny_model()).vector("They run it in today.", *span, (3, 4)) for span in ((5, 8), (12, 14))]
    assert both.subwords == ("run", "in")
    np.testing.assert_allclose(both.vector, np.mean(parts, axis=0), atol=1e-4)
