"""A transformers model's subword tokenizer."""

import json
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import regex
from tokenizers import Regex, Tokenizer, models, pre_tokenizers

from anchorlens.encoders.tokens import SpanTokenizer, SpecialTokens, TokenizedTexts, TokenRows

# Tokens that stand for white space alone, in SentencePiece and byte-level BPE.
BLANKS = ("▁", "Ġ", "Ċ", "ĉ", "ĠĠ", "ĊĊ")


class SubwordTokenizer(SpanTokenizer):
    """Works on a private copy: transformers changes its own tokenizer's settings at each call."""

    def __init__(self, tokenizer: Any, window: int, template: str | None = None) -> None:
        settings = json.loads(tokenizer.backend_tokenizer.to_str())
        markers = []
        for token in settings["added_tokens"]:
            if template and token["content"] in template:
                token["special"] = False  # so that it is still found in a text
                markers.append(token["content"])
        self._backend = Tokenizer.from_str(json.dumps(settings))
        self._backend.no_padding()
        self._backend.no_truncation()
        _treat_special_tokens_as_text(self._backend, [s for s in tokenizer.all_special_tokens if s not in markers])
        super().__init__(_special_tokens(self._backend, tokenizer), window)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._backend.encode_special_tokens = True  # a copy of the backend loses this

    def tokenize(self, texts: Sequence[str]) -> TokenizedTexts:
        encodings = self._backend.encode_batch(list(texts), add_special_tokens=False)
        ids = chain.from_iterable(encoding.ids for encoding in encodings)
        offset_pairs = chain.from_iterable(encoding.offsets for encoding in encodings)
        return TokenizedTexts(
            lengths=np.array([len(encoding) for encoding in encodings], dtype=np.int64),
            ids=np.fromiter(ids, np.int64),
            offsets=np.fromiter(chain.from_iterable(offset_pairs), np.int64).reshape(-1, 2),
        )

    def lengths(self, texts: Sequence[str]) -> np.ndarray:
        encodings = self._backend.encode_batch_fast(texts, add_special_tokens=False)
        return np.array([len(encoding) for encoding in encodings])

    def subwords(self, rows: TokenRows, ids: np.ndarray) -> tuple[str, ...]:
        return tuple(self._backend.id_to_token(token) or "" for token in ids.tolist())

    def whole_word(self, token: int, after_space: bool) -> str | None:
        """The word that is written as this one token, in such a place. None for punctuation or a part of a word."""
        word = self._backend.decode([token]).strip()
        if not regex.fullmatch(r"[\p{L}\p{M}]+", word):
            return None
        ids = self._backend.encode(f" {word}" if after_space else word, add_special_tokens=False).ids
        is_unspaced_word = not after_space and len(ids) == 2 and ids[0] in self.special.blanks and ids[1] == token
        return word if ids == [token] or is_unspaced_word else None


def _special_tokens(backend: Any, tokenizer: Any) -> SpecialTokens:
    """Found by tokenizing one word, and seeing what is put around it."""
    sample = backend.encode("a")
    own_tokens = [index for index, sequence in enumerate(sample.sequence_ids) if sequence is not None]
    suffix_start = own_tokens[-1] + 1
    uses_types = "token_type_ids" in tokenizer.model_input_names
    return SpecialTokens(
        prefix=sample.ids[: own_tokens[0]],
        suffix=sample.ids[suffix_start:],
        pad=tokenizer.pad_token_id or 0,
        suffix_types=sample.type_ids[suffix_start:] if uses_types else None,
        blanks=[token for token in map(backend.token_to_id, BLANKS) if token is not None],
    )


def _treat_special_tokens_as_text(backend: Any, specials: Sequence[str]) -> None:
    backend.encode_special_tokens = True
    if not isinstance(backend.model, models.Unigram):
        return
    # SentencePiece lists "</s>" among its ordinary pieces too, so part its first character from the rest.
    patterns = [f"{regex.escape(token[0])}(?={regex.escape(token[1:])})" for token in specials if len(token) > 1]
    if patterns:
        steps = [pre_tokenizers.Split(Regex("|".join(patterns)), "merged_with_previous")]
        if backend.pre_tokenizer is not None:
            steps.insert(0, backend.pre_tokenizer)
        backend.pre_tokenizer = pre_tokenizers.Sequence(steps)
