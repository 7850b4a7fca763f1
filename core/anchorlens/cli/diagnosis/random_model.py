"""A model of random weights, and sentences of made-up words for it."""

import itertools
import random
from pathlib import Path

import torch
import transformers

from anchorlens.encoders.families.transformer import quiet

# The shape of bert-large and roberta-large.
LARGE = {"num_hidden_layers": 24, "hidden_size": 1024, "num_attention_heads": 16, "intermediate_size": 4096}
SYLLABLES = ["".join(letters) for letters in itertools.product("bdfgklmnprstvz", "aeiou")]
WORDS = ["".join(syllables) for syllables in itertools.product(SYLLABLES, SYLLABLES, SYLLABLES[:5])]


def save_random_model(folder: Path, shape: dict[str, int]) -> None:
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *WORDS]
    tokenizer = transformers.BertTokenizer(vocab={token: index for index, token in enumerate(tokens)})
    torch.manual_seed(0)
    model = transformers.BertModel(transformers.BertConfig(vocab_size=len(tokens), **shape))
    with quiet():
        tokenizer.save_pretrained(folder)
        model.to(torch.bfloat16).save_pretrained(folder)  # half the size on disk


def random_sentences(count: int) -> list[str]:
    rng = random.Random(0)
    return [" ".join(rng.choices(WORDS, k=rng.randint(8, 40))) + "." for _ in range(count)]
