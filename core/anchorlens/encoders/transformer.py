"""Models that transformers loads."""

import inspect
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from anchorlens.encoders.hub import PROMPTS, sentencepiece_advice
from anchorlens.encoders.model import (
    ContextualModel,
    LoadOptions,
    ModelInputs,
    NoPredictionError,
    Prediction,
    at_positions,
)
from anchorlens.encoders.prompts import default_prompt
from anchorlens.encoders.substitutes import Predictor
from anchorlens.encoders.subwords import SubwordTokenizer
from anchorlens.encoders.tokens import Spans
from anchorlens.errors import ModelUnavailableError, first_sentence
from anchorlens.text.usage import Usage

DEFAULT_WINDOW = 512
MAX_WINDOW = 2048  # attention's memory grows with the square of the length, and a word needs no more context
_LOADING = threading.Lock()  # two `from_pretrained` calls at once corrupt each other


@dataclass(frozen=True)
class Architecture:
    """Shortcuts that are known to be safe for a model type. Any other type runs whole, as transformers runs it.

    `blocks` is where its list of layers is, and `spare_blocks` how many must run past the highest wanted one.
    With `full_attention` it takes a ready-made mask, so transformers need not read one back from the device.
    With `bert_blocks`, the top block goes on after its attention with the wanted subwords alone.
    """

    blocks: str | None = None
    spare_blocks: int = 0
    full_attention: bool = False
    bert_blocks: bool = False


_BERT = Architecture("encoder.layer", full_attention=True, bert_blocks=True)
ARCHITECTURES = {
    "bert": _BERT,
    "roberta": _BERT,
    "xlm-roberta": _BERT,
    "distilbert": Architecture("transformer.layer", full_attention=True),
    "xlnet": Architecture("layer"),
    "gpt2": Architecture("h", spare_blocks=1),  # it normalises its last block's output
}


class TransformerModel(ContextualModel):
    module: Any
    tokenizer: SubwordTokenizer

    def __init__(self, folder: Path, options: LoadOptions) -> None:
        self.module, self.hub_tokenizer = _load(folder, options)
        config = self.module.config
        self.is_causal = _is_causal(self.module, self.hub_tokenizer)
        self.prompt = default_prompt(folder / PROMPTS)
        window = _window(self.module, self.hub_tokenizer)
        self.tokenizer = SubwordTokenizer(self.hub_tokenizer, window, options.template)
        if self.is_causal and not self.tokenizer.special.prefix:
            self.start_token = self._start_token()
        self.dtype = options.dtype
        self.depth = config.num_hidden_layers
        self.width = config.hidden_size
        self._architecture = ARCHITECTURES.get(config.model_type, Architecture())
        self._top_layer = self.depth
        self._folder = folder
        self._predictor: Predictor | str | None = None  # or why there is none
        # Without a cache, GPT-2 reads its positions back from the device to look for packed sequences.
        config.use_cache = config.model_type == "gpt2"

    @staticmethod
    def weight_files(folder: Path) -> list[Path]:
        return [*folder.glob("*.safetensors"), *folder.glob("pytorch_model*.bin")]

    def input_embeddings(self, words: Sequence[str]) -> np.ndarray:
        """The mean over a word's subwords, as they are inside a sentence."""
        table = self.module.get_input_embeddings().weight.detach().cpu()
        ends = np.array([len(word) + 1 for word in words])
        rows = self.tokenizer.rows(
            Spans([f" {word}" for word in words], np.arange(len(words)), np.ones_like(ends), ends)
        )
        ids = rows.ids[rows.subword_index]
        known = ids != self.hub_tokenizer.unk_token_id
        word_of_subword = rows.subword_span[known]
        sums = np.zeros((len(words), table.shape[1]), np.float32)
        np.add.at(sums, word_of_subword, table[ids[known]].float().numpy())
        counts = np.bincount(word_of_subword, minlength=len(words))
        return sums / np.maximum(counts, 1)[:, None].astype(np.float32)

    def predict(self, usage: Usage, k: int) -> list[Prediction]:
        if self._predictor is None:
            with _LOADING, quiet():
                self._predictor = self._predictor or self._load_predictor()
        if isinstance(self._predictor, str):
            raise NoPredictionError(self._predictor)
        return self._predictor.predict(usage, k)

    def _load_predictor(self) -> Predictor | str:
        try:
            return Predictor(self._folder, self.tokenizer, self.hub_tokenizer, self.is_causal)
        except NoPredictionError as error:
            return str(error)
        except Exception as error:  # as in `_load`
            return f"This model's language-model head could not be loaded: {first_sentence(error)}."

    def default_layers(self) -> tuple[int, ...]:
        if self.module.config.model_type == "xlnet":  # as in the paper
            return tuple(range(1, self.depth + 1))
        return super().default_layers()

    def drop_layers_above(self, highest: int) -> None:
        if self._architecture.blocks is None:
            return
        blocks = self.module.get_submodule(self._architecture.blocks)
        del blocks[max(1, highest + self._architecture.spare_blocks) :]
        self._top_layer = len(blocks)
        if hasattr(self.module, "pooler"):
            self.module.pooler = None

    def hidden_states(self, inputs: ModelInputs, layers: Sequence[int]) -> list[torch.Tensor]:
        few_wanted = len(inputs.positions) < inputs.ids.numel() / 4
        if not (few_wanted and self._architecture.bert_blocks):
            states = self._run(inputs)
            return [at_positions(states[layer], inputs.positions) for layer in layers]

        def keep_wanted(module: torch.nn.Module, tensors: tuple[torch.Tensor, ...]) -> tuple[torch.Tensor, ...]:
            return tuple(at_positions(tensor, inputs.positions)[None] for tensor in tensors)

        after_attention = self.module.encoder.layer[-1].attention.output
        with after_attention.register_forward_pre_hook(keep_wanted):
            states = self._run(inputs)
        wanted = []
        for layer in layers:
            if layer == self._top_layer:
                wanted.append(states[layer][0])
            else:
                wanted.append(at_positions(states[layer], inputs.positions))
        return wanted

    def _start_token(self) -> int:
        """What stood before each document in training."""
        for token in (self.hub_tokenizer.bos_token_id, self.hub_tokenizer.eos_token_id):
            if token is not None:
                return token
        return int(self.tokenizer.tokenize(["\n"]).ids[-1])

    def _run(self, inputs: ModelInputs) -> Sequence[torch.Tensor]:
        arguments = {"input_ids": inputs.ids}
        if inputs.types is not None:
            arguments["token_type_ids"] = inputs.types
        if inputs.mask is not None and not self.is_causal:  # a causal model never sees the padding after a word
            arguments["attention_mask"] = self._attention_mask(inputs.mask)
        return self.module(**arguments, output_hidden_states=True).hidden_states

    def _attention_mask(self, mask: torch.Tensor) -> torch.Tensor:
        if not self._architecture.full_attention:
            return mask
        padding = (1 - mask[:, None, None, :]).to(self.dtype)
        return padding * torch.finfo(self.dtype).min


def _load(folder: Path, options: LoadOptions) -> tuple[Any, Any]:
    """The model, and transformers' tokenizer. A model's own code is never run."""
    with _LOADING, quiet():
        try:
            whole, report = transformers.AutoModel.from_pretrained(
                folder, dtype=options.dtype, trust_remote_code=False, output_loading_info=True
            )
            model = _text_encoder(whole)
            options.report("Loading the tokenizer", 1)
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        except Exception as error:  # transformers, safetensors and tokenizers share no base class
            raise ModelUnavailableError(first_sentence(error) + sentencepiece_advice(error)) from error
    if missing := _lost_weights(whole, model, report["missing_keys"]):
        raise ModelUnavailableError(f"it lacks {len(missing)} weights, such as {missing[0]}")
    if not hasattr(tokenizer, "backend_tokenizer") or len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise ModelUnavailableError("it has no tokenizer that gives character offsets, such as a tokenizer.json")
    if model.config.model_type == "xlnet":  # transformers loads its attention weights in fp32, whatever is asked
        model = model.to(options.dtype)
    return model.eval().requires_grad_(False), tokenizer


def _text_encoder(model: Any) -> Any:
    """The part that turns tokens into hidden states, with the sizes in its own configuration."""
    if hasattr(model, "encoder") and hasattr(model, "decoder"):
        model = model.encoder
    for name in ("language_model", "text_model"):  # beside a vision model, as in Gemma 3 and CLIP
        model = getattr(model, name, model)
    if "input_ids" not in inspect.signature(model.forward).parameters:
        raise ModelUnavailableError(f"it is not a model of text, but a {model.config.model_type}")
    # OPT projects its last layer to another width. Without that, all layers are alike and can be averaged.
    if getattr(getattr(model, "decoder", None), "project_out", None) is not None:
        model.decoder.project_out = None
    return model


def _lost_weights(whole: Any, part: Any, missing: Iterable[str]) -> list[str]:
    """The missing weights that matter. A checkpoint may leave out a pooler, or the decoder of a T5."""
    used = {id(parameter) for parameter in part.parameters()}
    names = {name for name, parameter in whole.named_parameters() if id(parameter) in used}
    return sorted(name for name in missing if name in names and "pooler" not in name)


def _is_causal(model: Any, tokenizer: Any) -> bool:
    """Whether no state depends on a later token, in which case its gradient is exactly zero. Flags are unreliable."""
    ids = torch.tensor([tokenizer("one two three four", add_special_tokens=False)["input_ids"]])
    nudges = torch.zeros(ids.shape[1], requires_grad=True)

    def nudge(module: torch.nn.Module, given: tuple[torch.Tensor, ...], vectors: torch.Tensor) -> torch.Tensor:
        return vectors + (nudges.view(*given[0].shape, 1) * vectors.detach().roll(1, -1)).to(vectors.dtype)

    with torch.enable_grad(), quiet(), model.get_input_embeddings().register_forward_hook(nudge):
        states = model(input_ids=ids, output_hidden_states=True).hidden_states
        (gradient,) = torch.autograd.grad(states[-1][0, :-1].float().pow(3).sum(), nudges)
    return bool(gradient[-1] == 0)


def _window(model: Any, tokenizer: Any) -> int:
    """The most tokens that the model takes at once. XLNet claims -1, and some tokenizers 1e30."""
    positions = getattr(model.config, "max_position_embeddings", None) or -1
    padding_id = getattr(getattr(model, "embeddings", None), "padding_idx", None)
    if padding_id is not None:  # RoBERTa and its kin number positions from just past the padding id
        positions -= padding_id + 1
    limits = [limit for limit in (positions, tokenizer.model_max_length) if 0 < limit < 1e6]
    return min(int(min(limits, default=DEFAULT_WINDOW)), MAX_WINDOW)


@contextmanager
def quiet() -> Iterator[None]:
    """Hide the report of unused weights, and transformers' progress bars."""
    verbosity = transformers.logging.get_verbosity()
    had_bars = transformers.logging.is_progress_bar_enabled()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    finally:
        transformers.logging.set_verbosity(verbosity)
        if had_bars:
            transformers.logging.enable_progress_bar()
