import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from anchorlens import AnchorlensError
from anchorlens.datasets.starter import starter_usages
from anchorlens.encoders.batching import BATCH_LIMITS
from anchorlens.encoders.encoder import Encoder
from anchorlens.text.usage import Usage, as_usage
from anchorlens.vectors import paired_cosines
from support.models import FAMILIES, LAYERS, WINDOW, Plain, make_model

USAGES = [
    as_usage(typed)
    for typed in (
        "[Plays] open tonight.",
        "They play a [play] about a play.",
        "They [play] a play about a play.",
        "Two  spaces  [here] and a naïve 🙂 face",
        "a naïve [café 🙂] face",
        "an un[believ]able tale",
        "[Quiz]",
        "The old Zebra [Quizzed] nobody at all, and then it went back home.",
    )
]


def vectors(encoder, usages):
    return np.array([embedding.vector for embedding in encoder.encode(usages)])


@pytest.mark.parametrize("layers", [None, (0,), (1, 2), (LAYERS - 1,)], ids=str)
@pytest.mark.parametrize("family", FAMILIES)
def test_vectors_match_a_plain_transformers_call(tiny_model, family, layers):
    encoder, plain = Encoder(str(tiny_model(family)), layers, dtype="float32"), Plain(tiny_model(family))
    layers = layers or ((1, 2, 3, 4) if family == "xlnet" else (3, 4))
    expected = [plain.vector(u.text, u.start, u.end, layers) for u in USAGES]
    np.testing.assert_allclose(vectors(encoder, USAGES), expected, atol=1e-4)


def test_layers_kept_apart_match_plain_calls(tiny_model):
    encoder, plain = Encoder(str(tiny_model()), dtype="float32").per_layer((0, 3)), Plain(tiny_model())
    expected = [np.concatenate([plain.vector(u.text, u.start, u.end, [layer]) for layer in (0, 3)]) for u in USAGES]
    np.testing.assert_allclose(vectors(encoder, USAGES), expected, atol=1e-4)


def test_real_roberta_matches_a_plain_call(roberta):
    plain = Plain("FacebookAI/roberta-base")
    expected = [plain.vector(u.text, u.start, u.end, range(7, 13)) for u in USAGES]
    np.testing.assert_allclose(vectors(Encoder("roberta-base", dtype="float32"), USAGES), expected, atol=2e-4)


@pytest.mark.parametrize("family", FAMILIES)
def test_typed_special_tokens_are_text(tiny_model, family):
    encoder = Encoder(str(tiny_model(family)))
    for special in set(Plain(tiny_model(family)).tokenizer.all_special_tokens) - {"[UNK]", "<unk>"}:
        (embedding,) = encoder.encode([as_usage("a [" + special.replace("[", r"\[").replace("]", r"\]") + "] b")])
        assert special not in embedding.subwords
        assert len(embedding.subwords) > 1


@pytest.mark.parametrize(("left", "right", "kept_left"), [(200, 200, 30), (3, 200, 3), (200, 2, 59)])
def test_a_long_text_is_cut_around_the_word(tiny_model, left, right, kept_left):
    encoder = Encoder(str(tiny_model()), dtype="float32")
    (long,) = encoder.encode([as_usage("a " * left + "[the]" + " of" * right)])
    (short,) = encoder.encode([as_usage("a " * kept_left + "[the]" + " of" * (WINDOW - 3 - kept_left))])
    assert (long.truncated, short.truncated, long.subwords) == (True, False, ("the",))
    np.testing.assert_allclose(long.vector, short.vector, atol=1e-5)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_full_window_fits_the_model(tiny_model, family):
    (embedding,) = Encoder(str(tiny_model(family))).encode([as_usage("the " * 900 + "[play]")])
    assert embedding.truncated
    assert "".join(embedding.subwords).replace("#", "").endswith("play")


def test_usages_of_one_text_share_one_pass(tiny_model):
    encoder, shapes = Encoder(str(tiny_model())), []
    encoder.model.module.register_forward_pre_hook(
        lambda _, a, given: shapes.append(given["input_ids"].shape), with_kwargs=True
    )
    encoder.encode(USAGES[1:3])
    assert [shape[0] for shape in shapes] == [1]


def test_batches_shrink_when_memory_runs_out(tiny_model):
    encoder, usages = Encoder(str(tiny_model()), dtype="float32"), [x.usage for x in starter_usages()[:60]]
    expected, limit = vectors(encoder, usages), 100

    def small_device(module, args, given):
        if given["input_ids"].numel() > limit:
            raise torch.OutOfMemoryError

    encoder.model.module.register_forward_pre_hook(small_device, with_kwargs=True)
    np.testing.assert_allclose(vectors(encoder, usages), expected, atol=1e-4)
    limit = 1
    with pytest.raises(AnchorlensError, match="even one sentence"):
        encoder.encode(usages)


def test_threads_share_an_encoder(tiny_model):
    encoder = Encoder(str(tiny_model("roberta")), dtype="float32")
    with ThreadPoolExecutor(8) as threads:
        found = list(threads.map(lambda usage: vectors(encoder, [usage])[0], USAGES * 5))
    np.testing.assert_allclose(found, vectors(encoder, USAGES * 5), atol=1e-4)


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_runs_in_half_precision(tiny_model, family, dtype):
    full, half = (vectors(Encoder(str(tiny_model(family)), dtype=kind), USAGES) for kind in ("float32", dtype))
    assert paired_cosines(full - full.mean(0), half - full.mean(0)).mean() >= 0.995


def test_bfloat16_agrees_with_float32_on_centred_vectors(roberta):
    usages = [labelled.usage for labelled in starter_usages()[::60]]
    full, half = (vectors(Encoder("roberta-base", dtype=dtype), usages) for dtype in ("float32", "bfloat16"))
    assert paired_cosines(full - full.mean(0), half - full.mean(0)).mean() >= 0.995


@pytest.mark.parametrize("family", FAMILIES)
def test_a_gpus_padded_batches_give_the_same_vectors(tiny_model, family):
    encoder = Encoder(str(tiny_model(family)), dtype="float32")
    expected = [vectors(encoder, [usage])[0] for usage in USAGES]
    encoder.batch_limits = BATCH_LIMITS["cuda"]
    np.testing.assert_allclose(vectors(encoder, USAGES), expected, atol=1e-4)


@pytest.mark.parametrize("around", [" ", "\t\n", "\xa0", "\u3000"], ids=repr)
def test_white_space_around_a_text_changes_nothing(tiny_model, around):
    encoder = Encoder(str(tiny_model("roberta")), dtype="float32")
    padded = Usage(f"{around}Plays open.{around}", len(around), len(around) + 5)
    np.testing.assert_allclose(*vectors(encoder, [padded, as_usage("[Plays] open.")]), atol=1e-6)


def test_bad_choices_name_the_cause(tiny_model, tmp_path):
    model = str(tiny_model())
    for attempt, message in (
        (lambda: Encoder(model, (3, 14)), "Layer 14 is out of range; this encoder has 0 to 4"),
        (lambda: Encoder(model, device="cuda:99"), "no device cuda:99"),
        (lambda: Encoder(str(tmp_path / "absent")), "no model folder"),
        (lambda: Encoder(str(tmp_path)), "could not be loaded"),
        (lambda: Encoder(model).encode([as_usage("a [\u200b] b")]), "no subword"),
    ):
        with pytest.raises(AnchorlensError, match=message):
            attempt()


def test_a_model_that_changed_on_disk_is_refused(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model(), tmp_path / "model")
    revision = Encoder(str(folder)).spec.revision
    make_model("bert", folder, seed=1)
    with pytest.raises(AnchorlensError, match="has changed"):
        Encoder(str(folder), revision=revision)
