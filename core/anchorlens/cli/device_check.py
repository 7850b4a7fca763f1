"""Checking a device with the real extraction code, on a model of random weights and text of random words."""

import itertools
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import torch
import transformers

from anchorlens.cli.timing import Workload, time_extraction
from anchorlens.encoders.devices import choose_device, device_title, dtype_name
from anchorlens.encoders.encoder import Encoder
from anchorlens.encoders.transformer import quiet
from anchorlens.errors import AnchorlensError, first_sentence
from anchorlens.io.progress import note
from anchorlens.text.usage import Usage
from anchorlens.vectors import paired_cosines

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


MIN_AGREEMENT = 0.995
COMPARED_SENTENCES = 24
TIMED_SENTENCES = {"cpu": 60, "mps": 2_000, "cuda": 40_000}
SPARE_BYTES = 200e6  # what a GPU is left beside the model: far less than a full batch needs


@dataclass(frozen=True)
class DeviceCheck:
    """`agreement` is the mean cosine of centred vectors with the CPU's in fp32."""

    device: str
    name: str
    dtype: str
    agreement: float
    recovers_from_out_of_memory: bool
    tokens_per_second: float
    failures: list[str] = field(default_factory=list)

    def summary(self) -> dict[str, str]:
        return {
            "device": f"{self.name}, in {self.dtype}",
            "agreement with the CPU": f"{self.agreement:.4f}",
            "out of memory": "recovers" if self.recovers_from_out_of_memory else "does not recover",
            "tokens a second": f"{self.tokens_per_second:,.0f}, for a large model's shape with random weights",
        }


def check_device(name: str) -> DeviceCheck:
    device = choose_device(name)
    with tempfile.TemporaryDirectory() as folder:
        note("Making a model of random weights...")
        save_random_model(Path(folder), LARGE)
        try:
            return _check(folder, device)
        except RuntimeError as error:
            raise AnchorlensError(f"The model failed on {device}: {first_sentence(error)}.") from error


def _check(model: str, device: torch.device) -> DeviceCheck:
    encoder = Encoder(model, device=str(device))
    note("Comparing with the CPU...")
    usages = _first_words(COMPARED_SENTENCES)
    expected = _vectors(Encoder(model, device="cpu", dtype="float32"), usages)
    agreement = _agreement(_vectors(encoder, usages), expected)
    note("Timing an extraction...")
    speed = _tokens_per_second(encoder)
    note("Running out of memory on purpose...")
    recovers = _recovers(encoder)

    failures = []
    if not agreement >= MIN_AGREEMENT:
        failures.append(f"Its vectors agree with the CPU's only to {agreement:.4f}. Use --dtype float32.")
    if not recovers:
        failures.append("It does not recover from running out of memory.")
    return DeviceCheck(
        str(device), device_title(device), dtype_name(encoder.dtype), agreement, recovers, speed, failures
    )


def _first_words(count: int) -> list[Usage]:
    return [Usage(text, 0, text.index(" ")) for text in random_sentences(count)]


def _vectors(encoder: Encoder, usages: list[Usage]) -> np.ndarray:
    return np.array([embedding.vector for embedding in encoder.encode(usages)])


def _agreement(found: np.ndarray, expected: np.ndarray) -> float:
    centre = expected.mean(0)
    return float(paired_cosines(found - centre, expected - centre).mean())


def _tokens_per_second(encoder: Encoder) -> float:
    sentences = random_sentences(TIMED_SENTENCES[encoder.device.type])
    timing = time_extraction(Workload(sentences, encoder.spec.model, None, str(encoder.device), "auto", 0), encoder)
    return timing.tokens / timing.seconds


def _recovers(encoder: Encoder) -> bool:
    """Whether batches shrink when memory is short, and still give the same vectors."""
    usages = _first_words(2_000 if encoder.device.type == "cuda" else COMPARED_SENTENCES)
    expected = _vectors(encoder, usages)
    limits = encoder.batch_limits
    encoder.batch_limits = replace(limits, padding=np.inf)
    try:
        with _little_memory(encoder):
            found = _vectors(encoder, usages)
    except AnchorlensError:
        return False
    return encoder.batch_limits.tokens < limits.tokens and _agreement(found, expected) >= MIN_AGREEMENT


@contextmanager
def _little_memory(encoder: Encoder) -> Iterator[None]:
    """On CUDA, this process's own allowance is lowered. Other devices have none, so a large batch is made to fail."""
    if encoder.device.type != "cuda":
        with encoder.model.module.register_forward_pre_hook(_refuse_large_batches, with_kwargs=True):
            yield
        return
    index = encoder.device.index or 0
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved(index) + SPARE_BYTES
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.get_device_properties(index).total_memory, index)
    try:
        yield
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0, index)


def _refuse_large_batches(module: torch.nn.Module, args: tuple, inputs: dict[str, torch.Tensor]) -> None:
    if len(inputs["input_ids"]) > COMPARED_SENTENCES // 2:
        raise torch.OutOfMemoryError("out of memory")
