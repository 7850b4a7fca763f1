"""Loading a model and its tokenizer from the hub or a folder, quietly."""

import hashlib
import io
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
import transformers
from tqdm import tqdm

from anchorlens.encoders.elmo import elmo_files, load_elmo
from anchorlens.encoders.tokens import Tokens
from anchorlens.errors import ModelUnavailableError

Report = Callable[[str, float], None]

# The hub's former names, which papers still use.
_RENAMED = {
    name: f"{owner}/{name}"
    for owner, names in {
        "FacebookAI": "roberta-base roberta-large xlm-roberta-base xlm-roberta-large",
        "google-bert": "bert-base-cased bert-base-uncased bert-large-cased bert-large-uncased "
        "bert-base-multilingual-cased",
        "distilbert": "distilbert-base-cased distilbert-base-uncased distilgpt2 distilroberta-base",
        "openai-community": "gpt2",
        "xlnet": "xlnet-base-cased xlnet-large-cased",
    }.items()
    for name in names.split()
}
_DEFAULT_WINDOW = 512
_LOADING = threading.Lock()  # two `from_pretrained` calls at once corrupt each other


@dataclass(frozen=True)
class Pretrained:
    name: str
    revision: str | None
    model: Any
    tokens: Tokens
    tokenizer: Any = None  # transformers' own, which ELMo lacks


def _window(model: Any, tokenizer: Any) -> int:
    """The most tokens that the model reads at once. XLNet claims -1, and some tokenizers 1e30."""
    positions = getattr(model.config, "max_position_embeddings", None) or -1
    padding = getattr(getattr(model, "embeddings", None), "padding_idx", None)
    if padding is not None:  # RoBERTa and its kin number positions from just past the padding id
        positions -= padding + 1
    limits = [n for n in (positions, tokenizer.model_max_length) if 0 < n < 1e6]
    return int(min(limits, default=_DEFAULT_WINDOW))


def load_pretrained(
    name: str, revision: str | None, dtype: torch.dtype, report: Report, pretokenized: bool = False
) -> Pretrained:
    """Load a model at `revision`, or its newest. A pinned model that is on disk needs no network."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        name, found = str(folder.resolve()), _fingerprint(folder)
        if revision not in (None, found):
            raise ModelUnavailableError(f"The model in {name} has changed since its anchors were made.")
        elmo = elmo_files(folder)
        return Pretrained(name, found, *(load_elmo(*elmo, pretokenized) if elmo else _load(name, dtype, report)))
    if folder.is_absolute() or name.startswith("."):
        raise ModelUnavailableError(f"There is no model folder at {name}.")
    name = _RENAMED.get(name, name)
    if revision is not None:
        with suppress(ModelUnavailableError):
            return Pretrained(name, revision, *_load(name, dtype, report, revision=revision, local_files_only=True))
    revision = _download(name, revision, report)
    return Pretrained(name, revision, *_load(name, dtype, report, revision=revision))


def _fingerprint(folder: Path) -> str:
    """Stands in for a revision: a digest of the size and three samples of each weight file."""
    digest = hashlib.sha256()
    for path in sorted(
        [*folder.glob("*.safetensors"), *folder.glob("pytorch_model*.bin"), *(elmo_files(folder) or ())]
    ):
        size = path.stat().st_size
        digest.update(str(size).encode())
        with path.open("rb") as file:
            for place in (0, size // 2, max(0, size - (1 << 20))):
                file.seek(place)
                digest.update(file.read(1 << 20))
    return digest.hexdigest()[:40]


def _download(name: str, revision: str | None, report: Report) -> str:
    """Fetch the weights, reporting progress, and return the commit that they belong to."""

    class Reporter(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO())

        def display(self, *args: Any, **options: Any) -> bool:
            if self.total:
                report(f"Downloading {self.n / 1e6:,.0f} of {self.total / 1e6:,.0f} MB", self.n / self.total)
            return True

    report("Contacting the model hub", 0)
    with _LOADING, quiet(), _explained(name):
        config = huggingface_hub.hf_hub_download(name, "config.json", revision=revision, tqdm_class=Reporter)
        commit = Path(config).parent.name
        with suppress(huggingface_hub.errors.EntryNotFoundError):  # transformers knows the other layouts
            huggingface_hub.hf_hub_download(name, "model.safetensors", revision=commit, tqdm_class=Reporter)
    return commit


def _load(name: str, dtype: torch.dtype, report: Report, **where: Any) -> tuple[Any, Tokens, Any]:
    with _LOADING, quiet(), _explained(name):
        model, loaded = transformers.AutoModel.from_pretrained(
            name, dtype=dtype, trust_remote_code=False, output_loading_info=True, **where
        )
        report("Loading the tokenizer", 1)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False, **where)
    missing = sorted(key for key in loaded["missing_keys"] if "pooler" not in key)
    if missing:
        raise ModelUnavailableError(f"The model {name} lacks {len(missing)} weights, such as {missing[0]}.")
    if not hasattr(tokenizer, "backend_tokenizer") or len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise ModelUnavailableError(
            f"The model {name} has no tokenizer that gives character offsets. It needs a tokenizer.json."
        )
    if model.config.model_type == "xlnet":  # transformers loads its attention weights in fp32, whatever is asked
        model = model.to(dtype)
    model = model.get_encoder() if model.config.is_encoder_decoder else model
    return model.eval(), Tokens(tokenizer, _window(model, tokenizer)), tokenizer


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub, transformers and tokenizers share no base class
        cause = str(error).strip().split("\n")[0].split(". ")[0].rstrip(".") or type(error).__name__
        advice = (
            "Check the folder." if Path(name).is_dir() else "Check the name, and that huggingface.co can be reached."
        )
        raise ModelUnavailableError(f"The model {name} could not be loaded: {cause}. {advice}") from error


@contextmanager
def quiet() -> Iterator[None]:
    """Hide the report of unused weights, the hub's notices and their progress bars."""
    logs = (transformers.logging, huggingface_hub.logging)
    levels, bars = [log.get_verbosity() for log in logs], transformers.logging.is_progress_bar_enabled()
    for log in logs:
        log.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    finally:
        for log, level in zip(logs, levels, strict=True):
            log.set_verbosity(level)
        if bars:
            transformers.logging.enable_progress_bar()
