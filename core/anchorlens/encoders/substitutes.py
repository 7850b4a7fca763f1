"""The words that a transformers model would itself put in a target's place."""

import threading
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from anchorlens.encoders.model import NoPredictionError, Prediction
from anchorlens.encoders.subwords import SubwordTokenizer
from anchorlens.encoders.tokens import Spans
from anchorlens.text.usage import Usage

CANDIDATES = 200  # of which many are punctuation or parts of words
T5_GAP = "<extra_id_0>"
NO_HEAD = "This model's weights have no language-model head, so it cannot suggest words."


class Predictor:
    """A masked model or a T5 fills a gap. A causal model continues the text before the target.

    The encoder has dropped its head and perhaps its top layers, so this is the whole model again, on the CPU.
    """

    def __init__(self, folder: Path, tokenizer: SubwordTokenizer, hub_tokenizer: Any, is_causal: bool) -> None:
        self._tokenizer = tokenizer
        self._is_causal = is_causal
        self._start = hub_tokenizer.bos_token_id or hub_tokenizer.eos_token_id or 0
        self._lock = threading.Lock()
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        self._has_decoder = config.is_encoder_decoder and T5_GAP in hub_tokenizer.all_special_tokens
        self._gap = hub_tokenizer.convert_tokens_to_ids(T5_GAP) if self._has_decoder else hub_tokenizer.mask_token_id
        if is_causal:
            loader = transformers.AutoModelForCausalLM
        elif self._has_decoder:
            loader = transformers.AutoModelForSeq2SeqLM
        elif self._gap is not None and type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING:
            loader = transformers.AutoModelForMaskedLM
        else:
            raise NoPredictionError("This kind of model has no head that fills a gap, so it cannot suggest words.")
        # In the stored number type, the weights stay mapped from their file and take no memory of their own.
        model, report = loader.from_pretrained(folder, dtype="auto", trust_remote_code=False, output_loading_info=True)
        if report["missing_keys"]:
            raise NoPredictionError(NO_HEAD)
        self._model = model.eval()

    def predict(self, usage: Usage, k: int) -> list[Prediction]:
        """The `k` likeliest whole words. Only a word that is a single token can be among them."""
        with self._lock, torch.inference_mode():
            probabilities = self._logits(*self._tokens_around(usage)).float().softmax(-1)
        best = probabilities.topk(min(CANDIDATES, len(probabilities)))
        after_space = usage.parts[0][-1:].isspace()
        predictions = []
        for probability, token in zip(best.values.tolist(), best.indices.tolist(), strict=True):
            if word := self._tokenizer.whole_word(token, after_space):
                predictions.append(Prediction(word, probability))
        return predictions[:k]

    def _tokens_around(self, usage: Usage) -> tuple[list[int], list[int]]:
        """The tokens before and after the target, within the model's window."""
        rows = self._tokenizer.rows(Spans([usage.text], *np.array([[0], [usage.start], [usage.end]])))
        row_start = rows.row_start[rows.row_of_span[0]]
        row_end = row_start + rows.row_length[rows.row_of_span[0]]
        before = rows.ids[row_start : rows.subword_index[0]].tolist()
        if before and before[-1] in self._tokenizer.special.blanks:
            before.pop()  # the predicted token brings its own space
        return before, rows.ids[rows.subword_index[-1] + 1 : row_end].tolist()

    def _logits(self, before: list[int], after: list[int]) -> torch.Tensor:
        special = self._tokenizer.special
        if self._is_causal:
            return self._model(torch.tensor([special.prefix + before or [self._start]])).logits[0, -1]
        ids = torch.tensor([[*special.prefix, *before, self._gap, *after, *special.suffix]])
        if self._has_decoder:
            answer_so_far = torch.tensor([[special.pad, self._gap]])
            return self._model(input_ids=ids, decoder_input_ids=answer_so_far).logits[0, -1]
        return self._model(input_ids=ids).logits[0, len(special.prefix) + len(before)]
