"""Finding a model by its name or folder, and loading it with the family that knows it."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from anchorlens.encoders import hub
from anchorlens.encoders.elmo import ElmoModel
from anchorlens.encoders.model import ContextualModel, LoadOptions
from anchorlens.encoders.spec import shipped_model
from anchorlens.encoders.transformer import TransformerModel, quiet
from anchorlens.errors import ModelUnavailableError
from anchorlens.io.files import file_digest

SETTINGS_FILES = ("config.json", "tokenizer.json")
SAMPLE_BYTES = 1 << 20
SAMPLED_DIGITS = 40


@dataclass(frozen=True)
class LoadedModel:
    """A model, with the name and revision that find the same one again."""

    name: str
    revision: str
    model: ContextualModel


def load_model(name: str, revision: str | None, options: LoadOptions) -> LoadedModel:
    """Load a model at `revision`, or at its newest."""
    folder = Path(name).expanduser()
    shipped = shipped_model(name)
    # A bundle names its user's folder by its whole path, so a bare name with a revision is the shipped model.
    if shipped and (revision or not folder.is_dir()):
        return _from_folder(name, shipped, revision, options)
    if folder.is_dir():
        return _from_folder(str(folder.resolve()), folder.resolve(), revision, options)
    if folder.is_absolute() or name.startswith("."):
        raise ModelUnavailableError(f"There is no model folder at {name}.")
    return _from_hub(hub.full_name(name), revision, options)


def _from_folder(name: str, folder: Path, revision: str | None, options: LoadOptions) -> LoadedModel:
    if revision is None:
        _refuse_adapter(name, folder)
    family = _family_of(name, folder)
    weights = sorted(family.weight_files(folder))
    is_sampled = revision is not None and len(revision) == SAMPLED_DIGITS
    fingerprint = _sampled_digest(weights) if is_sampled else _digest(folder, weights)
    if revision not in (None, fingerprint):
        raise ModelUnavailableError(f"The model in {folder} has changed since its anchors were made.")
    return LoadedModel(name, fingerprint, _load(name, folder, options))


def _from_hub(name: str, revision: str | None, options: LoadOptions) -> LoadedModel:
    """A pinned model that is on disk needs no network."""
    if revision and (folder := hub.cached_folder(name, revision)):
        with suppress(ModelUnavailableError):  # its download may have been stopped
            return LoadedModel(name, revision, _load(name, folder, options))
    with quiet():
        folder = hub.fetch_model(name, revision, options.report)
    if revision is None:
        _refuse_adapter(name, folder)
    return LoadedModel(name, folder.name, _load(name, folder, options))


def _load(name: str, folder: Path, options: LoadOptions) -> ContextualModel:
    family = _family_of(name, folder)
    try:
        return family(folder, options)
    except ModelUnavailableError as error:
        raise ModelUnavailableError(f"The model {name} could not be loaded: {error}.") from error


def _family_of(name: str, folder: Path) -> type[ContextualModel]:
    for family in FAMILIES:
        if family.weight_files(folder):
            return family
    raise ModelUnavailableError(f"The model {name} could not be loaded: its folder holds no weights that are known.")


def _refuse_adapter(name: str, folder: Path) -> None:
    if (folder / hub.ADAPTER).is_file():
        raise hub.adapter_error(name)


def _digest(folder: Path, weights: list[Path]) -> str:
    """Stands in for a revision. It covers every byte, so a model that is fine-tuned in place gets another."""
    settings = [folder / name for name in SETTINGS_FILES if (folder / name).is_file()]
    return hashlib.sha256("".join(map(file_digest, weights + settings)).encode()).hexdigest()


def _sampled_digest(files: list[Path]) -> str:
    """The revision in runs and bundles of versions 1 and 2: the size and three samples of each weight file."""
    digest = hashlib.sha256()
    for path in files:
        size = path.stat().st_size
        digest.update(str(size).encode())
        with path.open("rb") as file:
            for offset in (0, size // 2, max(0, size - SAMPLE_BYTES)):
                file.seek(offset)
                digest.update(file.read(SAMPLE_BYTES))
    return digest.hexdigest()[:SAMPLED_DIGITS]


# A folder goes to the first family that finds its weights there.
FAMILIES: list[type[ContextualModel]] = [
    ElmoModel,
    TransformerModel,
]
