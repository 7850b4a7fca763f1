"""Second views of a corpus's usages. A map that shrinks the difference between two views ignores what was changed."""

import random
from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np

from anchorlens.encoders.spec import EncoderSpec
from anchorlens.text.forms import lemma_of
from anchorlens.text.usage import Usage
from anchorlens.text.words import word_spans

DROPPED_SHARE = 0.2
MASKED_SHARE = 0.15
LEMMATISED_SHARE = 0.5
PIECE_WORDS = (3, 9)

Views = dict[Usage, Usage]  # each usage's second view, where it has one


def edited_views(usages: Sequence[Usage], edit: Callable[[str, random.Random], str]) -> Views:
    """`edit` rewrites each word of a sentence. A word that it empties has no second view."""
    rng = random.Random(0)
    views = {}
    for text, group in groupby(usages, key=lambda usage: usage.text):
        edited = ""
        places = {}
        read = 0
        for start, end in word_spans(text):
            edited += text[read:start]
            read = end
            if word := edit(text[start:end], rng):
                places[start] = (len(edited), len(edited) + len(word))
                edited += word
            elif text[end : end + 1] == " ":
                read += 1
        edited += text[read:]
        for usage in group:
            if usage.start in places:
                views[usage] = Usage(edited, *places[usage.start])
    return views


def with_words_dropped(usages: Sequence[Usage]) -> Views:
    return edited_views(usages, lambda word, rng: "" if rng.random() < DROPPED_SHARE else word)


def with_lemmas(usages: Sequence[Usage]) -> Views:
    """Only the words that changed."""
    views = edited_views(usages, lambda word, rng: lemma_of(word) if rng.random() < LEMMATISED_SHARE else word)
    return {usage: view for usage, view in views.items() if view.word != usage.word}


def in_pieces(usages: Sequence[Usage]) -> Views:
    """Each sentence is cut into runs of a few words, and each run is read alone."""
    rng = random.Random(0)
    views = {}
    for text, group in groupby(usages, key=lambda usage: usage.text):
        starts = [start for start, _ in word_spans(text)]
        cuts = [0]
        word = rng.randint(*PIECE_WORDS)
        while word < len(starts) - 1:
            cuts.append(starts[word])
            word += rng.randint(*PIECE_WORDS)
        cuts.append(len(text))
        for usage in group:
            piece = int(np.searchsorted(cuts, usage.start, side="right"))
            start = cuts[piece - 1]
            views[usage] = Usage(text[start : cuts[piece]], usage.start - start, usage.end - start)
    return views


def noisy_vectors(spec: EncoderSpec, usages: Sequence[Usage], noise: str) -> np.ndarray:
    """Each layer's vectors, with `dropout` on, or with a share of the other tokens `masked`. A masked word gets NaN."""
    import torch

    from anchorlens.encoders.encoder import Encoder

    torch.manual_seed(0)
    encoder = Encoder.from_spec(spec).per_layer(spec.layers)
    rows = encoder.rows(encoder._spans(usages))
    vectors = np.empty((len(usages), encoder.width), np.float32)
    hidden = np.zeros(len(rows.ids), bool)
    if noise == "dropout":
        encoder.model.module.train()
    else:
        hidden = np.random.default_rng(0).random(len(rows.ids)) < MASKED_SHARE
        rows.ids[hidden] = encoder.model.hub_tokenizer.mask_token_id  # type: ignore[attr-defined]
    for batch, pooled in encoder.run(rows):
        vectors[batch.spans] = pooled.cpu().numpy()
    vectors[rows.subword_span[hidden[rows.subword_index]]] = np.nan
    return vectors


EDITS = {"words dropped": with_words_dropped, "lemmas": with_lemmas, "short pieces": in_pieces}
VIEWS = ("dropout", "masked", *EDITS)
