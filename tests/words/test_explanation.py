import numpy as np
import pytest
import torch
import transformers

import anchorlens
from anchorlens import AnchorlensError
from anchorlens.bundle.reading import open_bundle
from anchorlens.encoders.encoder import Encoder
from anchorlens.encoders.spec import EncoderSpec
from anchorlens.evaluation.system import System
from anchorlens.present.explanation import shaded_sentences
from anchorlens.text.languages import get_language
from anchorlens.text.usage import as_usage
from anchorlens.words.explanation import concentration, context_spans, explain, without


def test_each_row_is_the_fall_that_compare_gives_without_the_word(tiny_bundle):
    lens = anchorlens.load(tiny_bundle)
    first, second = "The old [bank] shut.", "By a [bank] we sat."
    table = lens.explain(first, second)
    assert list(table.columns) == ["sentence", "word", "start", "end", "raw", "before", "after"]
    assert list(table.word) == ["The", "old", "shut", "By", "a", "we", "sat"]
    assert list(table.iloc[5, :4]) == [2, "we", 10, 12]
    whole = lens.compare(first, second)
    for row, shorter in ((1, lens.compare("The [bank] shut.", second)), (5, lens.compare(first, "By a [bank] sat."))):
        falls = [whole.raw - shorter.raw, whole.before - shorter.before, whole.after - shorter.after]
        assert list(table.iloc[row, 4:]) == pytest.approx(falls, abs=1e-5)
    assert lens.explain("[bank]", "[bank]").empty


@pytest.mark.parametrize(
    ("language", "typed", "shortened"),
    [
        ("en", "A [cat] sat, he said.", ["... [cat] sat, he said.", "A [cat], he said.", "A [cat] sat, said."]),
        ("fr", "Vois l'[avion] ici", ["l'[avion] ici", "Vois '[avion] ici", "Vois l'[avion]"]),
        ("zh", "我们喜欢[花]和音乐", ["喜欢[花]和音乐", "我们[花]和音乐", "我们喜欢[花]音乐"]),
    ],
)
def test_a_word_is_left_out_cleanly(language, typed, shortened):
    usage = as_usage(typed)
    spans = context_spans(usage, get_language(language))
    assert [without(usage, [span]).marked for span in spans[:3]] == shortened


def test_a_long_text_has_its_nearest_words_tried_and_stays_text(tiny_bundle):
    system = System(open_bundle(tiny_bundle))
    long, short = as_usage("far " * 500 + "near [bank] <b> " + "far " * 5), as_usage("[bank]")
    explanation = explain(system, long, short, max_characters=5000)
    assert ([effect.word for effect in explanation.effects], explanation.untried) == (["near", "b"], 505)
    assert "<b>" not in shaded_sentences(explanation, "after")
    with pytest.raises(AnchorlensError, match="Sentence 1 has 507 words"):
        explain(system, long, short)


@pytest.mark.parametrize(("family", "echo"), [("gpt2", False), ("gpt2", True), ("t5", False)])
def test_later_words_matter_only_to_a_model_that_sees_them(tiny_bundle, tiny_model, family, echo):
    bundle = open_bundle(tiny_bundle)
    bundle.encoder = EncoderSpec(str(tiny_model(family)), None, (3, 4), echo)
    earlier, later = explain(System(bundle), as_usage("The [bank] shut."), as_usage("[bank]")).effects
    assert (abs(earlier.raw) > 1e-5, abs(later.raw) > 1e-5) == (True, echo or family == "t5")


def test_a_planted_rogue_dimension_carries_the_cosine():
    first, second = np.random.default_rng(0).normal(size=(2, 400))
    assert concentration(first, second).largest < 0.1
    first[7] = second[7] = 100
    rogue = concentration(first, second)
    assert rogue.largest == pytest.approx(rogue.cosine, abs=0.01) == pytest.approx(0.96, abs=0.02)


@pytest.mark.parametrize("family", ["roberta", "bert", "gpt2", "t5"])
def test_suggestions_are_the_heads_own(tiny_model, tmp_path, family):
    """Against a plain call. The encoder keeps two of the four layers, and the head must still see all."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_model(family))
    loaders = {"gpt2": transformers.AutoModelForCausalLM, "t5": transformers.AutoModelForSeq2SeqLM}
    if family == "t5":
        tokenizer.add_special_tokens({"additional_special_tokens": ["<extra_id_0>"]})
    config = transformers.AutoConfig.from_pretrained(tiny_model(family), is_encoder_decoder=family == "t5")
    model = loaders.get(family, transformers.AutoModelForMaskedLM).from_config(config).eval()
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)

    gap = tokenizer.convert_tokens_to_ids("<extra_id_0>") if family == "t5" else tokenizer.mask_token_id
    ids = tokenizer("We saw")["input_ids"]
    if family != "gpt2":
        ids = [*ids[:-1], gap, *tokenizer(" there.", add_special_tokens=False)["input_ids"], ids[-1]]
    more = {"decoder_input_ids": torch.tensor([[tokenizer.pad_token_id, gap]])} if family == "t5" else {}
    with torch.no_grad():
        logits = model(input_ids=torch.tensor([ids]), **more).logits[0, -1 if family in loaders else ids.index(gap)]

    predictions = Encoder(str(tmp_path), [1, 2]).model.predict(as_usage("We saw [giraffes] there."), 3)
    assert len(predictions) == 3
    for word, probability in predictions:
        (token,) = tokenizer(f" {word}", add_special_tokens=False)["input_ids"]
        assert probability == pytest.approx(float(logits.softmax(-1)[token]), rel=1e-3)


@pytest.mark.parametrize("family", ["bert", "xlnet", "t5"])
def test_a_model_without_a_head_says_so(tiny_model, family):
    with pytest.raises(AnchorlensError, match="cannot suggest"):
        Encoder(str(tiny_model(family))).model.predict(as_usage("A [dog]."), 3)


@pytest.mark.filterwarnings("ignore")
def test_a_text_of_few_words_and_many_symbols_is_refused(tiny_bundle):
    with pytest.raises(AnchorlensError, match="up to 10,000 can be explained"):
        anchorlens.load(tiny_bundle).explain("A [bank] " + "a " * 390 + "🙂" * 40_000, "A [bank].")
