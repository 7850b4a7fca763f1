"""Fetching a model from the Hugging Face hub into its cache: one copy of the weights, with progress."""

import io
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub.errors import (
    GatedRepoError,
    HFValidationError,
    LocalEntryNotFoundError,
    RemoteEntryNotFoundError,
    RepositoryNotFoundError,
)
from tqdm import tqdm

from anchorlens.encoders.spec import Report, no_report
from anchorlens.errors import ModelUnavailableError, first_sentence

# The first of these that a model has is fetched. An index names the shards of a large model.
WEIGHT_FILES = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
ADAPTER = "adapter_config.json"
PROMPTS = "config_sentence_transformers.json"
# The owners of names that had none, and that papers still use.
FORMER_NAMES = {
    "FacebookAI": ("roberta-base", "roberta-large", "xlm-roberta-base", "xlm-roberta-large"),
    "google-bert": (
        "bert-base-cased",
        "bert-base-uncased",
        "bert-large-cased",
        "bert-large-uncased",
        "bert-base-multilingual-cased",
    ),
    "distilbert": ("distilbert-base-cased", "distilbert-base-uncased", "distilgpt2", "distilroberta-base"),
    "google-t5": ("t5-small", "t5-base", "t5-large"),
    "openai-community": ("gpt2",),
    "xlnet": ("xlnet-base-cased", "xlnet-large-cased"),
}


def full_name(name: str) -> str:
    for owner, names in FORMER_NAMES.items():
        if name in names:
            return f"{owner}/{name}"
    return name


def cached_folder(name: str, revision: str) -> Path | None:
    """The cache's folder for a commit, if anything of it has been fetched. This needs no network."""
    with suppress(HFValidationError):
        config = huggingface_hub.try_to_load_from_cache(name, "config.json", revision=revision)
        if isinstance(config, str):
            return Path(config).parent
    return None


def fetch_model(name: str, revision: str | None, report: Report) -> Path:
    """The cache's folder for a model at `revision`, or at its newest. The folder is named after the commit."""
    report("Contacting the model hub", 0)
    folder = None
    try:
        folder = _fetch_file(name, "config.json", revision, report).parent
        for file in (ADAPTER, PROMPTS):
            _fetch_if_there(name, file, folder.name)
        _fetch_weights(name, folder.name, report)
        _fetch_tokenizer(name, folder.name)
    except ModelUnavailableError:
        raise
    except Exception as error:  # the hub and its HTTP client share no base class
        cause = _explain(name, error, has_begun=folder is not None)
        raise ModelUnavailableError(f"The model {name} could not be loaded: {cause}") from error
    return folder


def fetch_config(name: str) -> Path:
    """A model's config.json alone, which tells its size."""
    try:
        return _fetch_file(full_name(name), "config.json", None, no_report)
    except Exception as error:  # the hub and its HTTP client share no base class
        raise ModelUnavailableError(f"The model {name} could not be loaded: {_explain(name, error)}") from error


def adapter_error(name: str) -> ModelUnavailableError:
    return ModelUnavailableError(
        f"The model {name} has a LoRA or other PEFT adapter ({ADAPTER}), which would be left out. Merge it with "
        "peft's merge_and_unload(), save the result in a new folder, and give that."
    )


def _fetch_if_there(name: str, file: str, revision: str | None) -> Path | None:
    with suppress(RemoteEntryNotFoundError, LocalEntryNotFoundError):
        return _fetch_file(name, file, revision, no_report)
    return None


def _fetch_weights(name: str, commit: str, report: Report) -> None:
    offline = None
    for file in WEIGHT_FILES:
        try:
            path = _fetch_file(name, file, commit, report)
        except RemoteEntryNotFoundError:
            continue
        except LocalEntryNotFoundError as error:  # with no network, a later name may still be in the cache
            offline = error
            continue
        if file.endswith(".index.json"):
            for shard in sorted(set(json.loads(path.read_bytes())["weight_map"].values())):
                _fetch_file(name, shard, commit, report)
        return
    raise offline or ModelUnavailableError(f"The model {name} has no weights in safetensors or PyTorch's format.")


def _fetch_tokenizer(name: str, commit: str) -> None:
    """Only transformers knows which files a model's tokenizer needs."""
    from transformers import AutoTokenizer

    AutoTokenizer.from_pretrained(name, revision=commit, trust_remote_code=False)


def _fetch_file(name: str, file: str, revision: str | None, report: Report) -> Path:
    class ReportingBar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO())

        def display(self, *args: Any, **options: Any) -> bool:
            if self.total:
                report(f"Downloading {self.n / 1e6:,.0f} of {self.total / 1e6:,.0f} MB", self.n / self.total)
            return True

    return Path(huggingface_hub.hf_hub_download(name, file, revision=revision, tqdm_class=ReportingBar))


def sentencepiece_advice(error: Exception) -> str:
    """transformers needs two more packages for an old tokenizer that has no tokenizer.json."""
    is_missing = "sentencepiece" in str(error).lower() or "protobuf" in str(error).lower()
    return '. Run: pip install "anchorlens[sentencepiece]"' if is_missing else ""


def _explain(name: str, error: Exception, has_begun: bool = False) -> str:
    if isinstance(error, GatedRepoError):
        return f"it is gated. Accept its terms at https://huggingface.co/{name}, and then run: hf auth login"
    if isinstance(error, RepositoryNotFoundError):
        return "the hub has no model of that name. Check its spelling or, if it is private, run: hf auth login"
    if isinstance(error, RemoteEntryNotFoundError):
        return (
            "it has no config.json, so it is not a whole transformers model. Merge a LoRA adapter into its base first."
        )
    if advice := sentencepiece_advice(error):
        return f"{first_sentence(error)}{advice}"
    if has_begun and not isinstance(error, LocalEntryNotFoundError):
        return f"its download broke off: {first_sentence(error)}. Try again."
    if isinstance(error, LocalEntryNotFoundError):
        return "it is not on this machine, and huggingface.co cannot be reached. elmo-small needs no download."
    return f"{first_sentence(error)}. Check the name, and that huggingface.co can be reached."
