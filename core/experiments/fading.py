"""How a prediction's dependence on a word fades with its distance, in the biLM and in a transformer.

Both read the same words from left to right. One word is replaced by a random one, and the change in the prediction of
the next word is the share of probability that moves (the total variation distance).
"""

import re
from collections.abc import Callable

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from anchorlens.statistics import Bootstrap, Resampled
from anchorlens.teaching.bilm.text import TrainingText
from anchorlens.teaching.expectations import small_bilm
from anchorlens.teaching.figures import Fading

TRANSFORMER = "distilbert/distilgpt2"
SENTENCES = 100
DISTANCES = [1, 2, 4, 8, 16, 24]
CONTEXT = max(DISTANCES) + 1  # the first word, which GPT-2 treats as special, is never replaced

NextWord = Callable[[list[list[str]]], torch.Tensor]  # from contexts to the probabilities of what follows each


def measure_fading(text: TrainingText) -> Fading:
    trials = _trials(text)
    bootstrap = Bootstrap(range(len(trials)))
    change = {}
    kept = {}
    for model, next_word in (("bilm", _bilm_next_word), ("transformer", _transformer())):
        moved = np.array([_moved(next_word(contexts)) for contexts in trials])
        means = [bootstrap.mean(column) for column in moved.T]
        change[model] = [mean.estimate() for mean in means]
        kept[model] = Resampled(means[-1].values / means[0].values, len(trials))
    shares = {model: share.value for model, share in kept.items()}
    return Fading(len(trials), DISTANCES, change, shares, (kept["transformer"] - kept["bilm"]).estimate())


def _trials(text: TrainingText) -> list[list[list[str]]]:
    """For each held-out sentence, its opening, and then that opening with one word replaced at each distance."""
    random = np.random.default_rng(0)
    long_enough = text.held_out[text.lengths[text.held_out] > CONTEXT + 2]
    openings = [[text.words[n] for n in text.ids[start + 1 :][:CONTEXT]] for start in text.starts[long_enough]]
    running_words = [word for opening in openings for word in opening]
    trials = []
    for opening in openings[:SENTENCES]:
        replacement = opening[0]
        while replacement in opening:
            replacement = running_words[random.integers(len(running_words))]
        contexts = [opening]
        for distance in DISTANCES:
            contexts.append([*opening[: CONTEXT - distance], replacement, *opening[CONTEXT - distance + 1 :]])
        trials.append(contexts)
    return trials


def _moved(probabilities: torch.Tensor) -> list[float]:
    """From the first prediction to each of the others."""
    return ((probabilities[1:] - probabilities[0]).abs().sum(1) / 2).tolist()


def _bilm_next_word(contexts: list[list[str]]) -> torch.Tensor:
    forward, _ = small_bilm().predict([[*context, "next"] for context in contexts])
    return forward[:, -1].exp()


def _transformer() -> NextWord:
    tokenizer = AutoTokenizer.from_pretrained(TRANSFORMER)
    tokenizer.pad_token = tokenizer.eos_token
    model = AutoModelForCausalLM.from_pretrained(TRANSFORMER).eval()

    @torch.inference_mode()
    def next_word(contexts: list[list[str]]) -> torch.Tensor:
        inputs = tokenizer([_as_written(context) for context in contexts], padding=True, return_tensors="pt")
        states = model.transformer(**inputs).last_hidden_state
        last = states[range(len(contexts)), inputs["attention_mask"].sum(1) - 1]
        return model.lm_head(last).softmax(-1)

    return next_word


def _as_written(words: list[str]) -> str:
    """Punctuation joins its word again, as the transformer is used to."""
    return re.sub(r" (?=[,.;:!?%)]|'s\b|n't\b)|(?<=\() ", "", " ".join(words))
