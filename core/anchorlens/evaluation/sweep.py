"""Scoring one set of pairs under many models, layers and methods. Each model reads each sentence once."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from anchorlens.arguments import as_numbers, as_path
from anchorlens.bundle.reading import Bundle, names_a_bundle, open_bundle
from anchorlens.bundle.scores import PairScores, Scores, system_key
from anchorlens.datasets.pairs import PairSet, usages_of
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.encoders.spec import Embedding, EncoderSpec, checked_layer_list, parse_layers
from anchorlens.errors import AnchorlensError, ModelUnavailableError, warn
from anchorlens.evaluation.given_pairs import GivenPairs, PairSource, open_pairs, open_predictions
from anchorlens.evaluation.methods import Method, fits, named_methods
from anchorlens.evaluation.ranking import label_of, rank_systems
from anchorlens.evaluation.scoring import bundle_cosines, looked_up, score_pairs
from anchorlens.evaluation.tables import evaluated_rows
from anchorlens.evaluation.thresholds import NEEDS_LABELS, can_validate, fit_threshold, predicted_scores
from anchorlens.evaluation.wording import CUT_NOTICE
from anchorlens.io import progress
from anchorlens.io.files import writing
from anchorlens.text.languages import get_language
from anchorlens.text.usage import Usage
from anchorlens.vectors import paired_cosines

ALPHA = 0.5  # of a bundle's transforms


def sweep(
    pairs: PairSource,
    models: str | Path | Sequence[str | Path] = (),
    layers: Any = None,
    methods: Any = None,
    *,
    vectors: Mapping[str, Any] | None = None,
    predictions: Mapping[str, Any] | None = None,
    baseline: int = 0,
    columns: Mapping[str, str | int | None] | None = None,
    language: str = "en",
    encoding: str | None = None,
    device: str = "auto",
    dtype: str = "float32",
) -> pd.DataFrame:
    """A row for each model, choice of layers and method, with its held-out score and its gain over row `baseline`.

    `layers` is a list such as ["7-12", "12"], or "each". `methods` are names, or a dict of names to functions on
    arrays or Transforms. `vectors` and `predictions` are other systems, by name.
    """
    given = open_pairs(pairs, get_language(language), columns, encoding)
    for notice in given.notices():
        warn(notice)
    others = {}
    for name, source in (predictions or {}).items():
        others[label_of(name, "", "predictions")] = predicted_scores(given.pairs, open_predictions(source, given))
    scored = score_systems(given, models, layers, methods, vectors or {}, device, dtype, needs_one=not others)
    return rank_systems(given, scored.systems | others, baseline)


@dataclass(frozen=True)
class _Model:
    """`spec` has every layer, and `choices` the layers to average, by their names."""

    name: str
    spec: EncoderSpec
    width: int
    choices: dict[str, tuple[int, ...]]
    bundle: Bundle | None


class _Usages(NamedTuple):
    """One choice of layers' vectors: a row for each usage, and for each pair its two rows."""

    vectors: np.ndarray
    rows: np.ndarray


def score_systems(
    given: GivenPairs,
    models: Any,
    layers: Any = None,
    methods: Any = None,
    vectors: Mapping[str, Any] | None = None,
    device: str = "auto",
    dtype: str = "float32",
    needs_one: bool = True,
) -> PairScores:
    """Every system's cosines, by its label. All that can be refused is, before anything is encoded."""
    pairs = given.pairs
    evaluated_rows(given, None)
    if pairs.kind == "binary" and not can_validate(pairs):
        raise AnchorlensError(f"A sweep fits thresholds, which needs {NEEDS_LABELS}.")
    names = list(dict.fromkeys(map(str, [models] if isinstance(models, str | Path) else models)))
    bundles = {name: open_bundle(name) for name in names if names_a_bundle(name)}
    transforms = list(dict.fromkeys(name for bundle in bundles.values() for name in _transforms_of(bundle)))
    for_all, for_bundles = named_methods(methods, transforms)
    choices = _layer_choices(layers)
    own = {name: _own_vectors(name, source, given) for name, source in (vectors or {}).items()}
    opened = list(_open_models(names, bundles, choices, device, dtype))
    widths = [model.width for model in opened] + [usages.vectors.shape[1] for usages in own.values()]
    if needs_one and not widths:
        raise AnchorlensError("No model could be loaded." if names else "Give a model, vectors or predictions.")
    for name, method in for_all.items():
        if widths and not any(fits(method, width) for width in widths):
            raise AnchorlensError(f"The transform {name} is for vectors of another width than {widths[0]:,}.")

    systems: dict[str, Scores] = {}
    subword_counts = np.ones(len(pairs.pairs), int)
    for model in opened:
        found, subword_counts = _score_model(model, pairs, for_all, for_bundles, device, dtype)
        systems |= found
    for name, usages in own.items():
        systems |= _score_methods(pairs, usages, for_all, name, "")
    return PairScores(pairs.digest, systems, {}, subword_counts)


def _transforms_of(bundle: Bundle) -> dict[str, tuple[str, str]]:
    return {f"{guide}/{recipe}": (guide, recipe) for guide in bundle.guides for recipe in bundle.recipes(guide)}


def _layer_choices(given: Any) -> dict[str, tuple[int, ...]] | str | None:
    if given is None:
        return None
    listed = [given] if isinstance(given, str | Integral) else list(given)
    if listed == ["each"]:
        return "each"
    choices = {}
    for entry in listed:
        layers = parse_layers(entry) if isinstance(entry, str) else checked_layer_list(entry)
        assert layers
        choices[entry if isinstance(entry, str) else _name_of(layers)] = layers
    return choices or None


def _name_of(layers: tuple[int, ...]) -> str:
    is_run = len(layers) == layers[-1] - layers[0] + 1 > 1
    return f"{layers[0]}-{layers[-1]}" if is_run else ",".join(map(str, layers))


def _own_vectors(name: str, source: Any, given: GivenPairs) -> _Usages:
    """Shaped (pairs, 2, width), or with each pair's two usages on consecutive rows."""
    if isinstance(source, str | Path):
        try:
            source = np.load(as_path(source, "A file of vectors"), allow_pickle=False, mmap_mode="r")
        except (OSError, ValueError, EOFError) as error:
            raise AnchorlensError(f"{source} cannot be read as a .npy file of numbers: {error}") from error
    array = as_numbers(source, f"The vectors {name}")
    count = len(given.pairs.pairs)
    rows_in_file = len(given.file.table.rows) if given.file else count
    for size, places in ((count, range(count)), (rows_in_file, given.file.places if given.file else [])):
        if array.shape[:-1] in ((size, 2), (2 * size,)) and array.size:
            both = array.reshape(size, 2, -1)[list(places)]
            return _Usages(both.reshape(2 * count, -1), np.arange(2 * count).reshape(count, 2))
    raise AnchorlensError(
        f"The vectors {name} have the shape {array.shape}. For {count:,} pairs they need ({count}, 2, width), or "
        f"({2 * count}, width) with each pair's two usages on consecutive rows."
    )


def _open_models(
    names: list[str], bundles: Mapping[str, Bundle], choices: Any, device: str, dtype: str
) -> Iterator[_Model]:
    """A model that cannot be loaded is named, and left out."""
    for name in names:
        from anchorlens.encoders.encoder import Encoder, checked_layers

        bundle = bundles.get(name)
        try:
            if bundle:
                encoder = Encoder.from_spec(bundle.encoder, device, dtype, progress.report)
            else:
                encoder = Encoder(name, device=device, dtype=dtype, report=progress.report)
        except ModelUnavailableError as error:
            warn(f"{name} is left out. {error}")
            continue
        every = range(encoder.model.depth + 1)
        own = {str(layer): (layer,) for layer in every} if choices == "each" else choices
        own = own or {_name_of(encoder.spec.layers): encoder.spec.layers}
        for layers in own.values():
            try:
                checked_layers(encoder.model, layers)
            except AnchorlensError as error:
                raise AnchorlensError(f"{name}: {error}") from None
        yield _Model(name, encoder.spec.with_layers(every), encoder.width, own, bundle)
        del encoder


def _score_model(
    model: _Model, pairs: PairSet, methods: Mapping[str, Method], transforms: Sequence[str], device: str, dtype: str
) -> tuple[dict[str, Scores], np.ndarray]:
    """Also each pair's most subwords. The vectors wait in files, so that only one choice of layers is in memory."""
    wanted = list(dict.fromkeys([*model.choices.values(), *([model.bundle.encoder.layers] if model.bundle else [])]))
    seen: dict[Usage, Embedding] = {}
    systems: dict[str, Scores] = {}
    with writing(Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as folder:
        paths = {layers: Path(folder, str(number)) for number, layers in enumerate(wanted)}
        for chunk in CachedEncoder(model.spec, device, dtype, per_layer=True).chunks(
            usages_of(pairs.pairs), model.name
        ):
            by_layer = np.array([embedding.vector for embedding in chunk.values()]).reshape(len(chunk), -1, model.width)
            for layers, path in paths.items():
                with path.open("ab") as file:
                    by_layer[:, list(layers)].mean(axis=1).tofile(file)
            seen |= {usage: Embedding(np.zeros(0), one.subwords, one.truncated) for usage, one in chunk.items()}

        row_of = {usage: row for row, usage in enumerate(seen)}
        rows = np.array([(row_of[pair.first], row_of[pair.second]) for pair in pairs.pairs])
        for name, layers in model.choices.items():
            vectors = np.fromfile(paths[layers], np.float32).reshape(-1, model.width)
            systems |= _score_methods(pairs, _Usages(vectors, rows), methods, model.name, name)
        if model.bundle:
            vectors = np.fromfile(paths[model.bundle.encoder.layers], np.float32).reshape(-1, model.width)
            embeddings = {usage: Embedding(vector, ()) for usage, vector in zip(seen, vectors, strict=True)}
            systems |= _score_transforms(model, pairs, embeddings, transforms)
    if any(embedding.truncated for embedding in seen.values()):
        warn(f"{model.name}: {CUT_NOTICE}")
    return systems, np.array([len(embedding.subwords) for embedding in seen.values()])[rows].max(axis=1)


def _score_methods(
    pairs: PairSet, usages: _Usages, methods: Mapping[str, Method], model: str, layers: str
) -> dict[str, Scores]:
    systems = {}
    for name, method in methods.items():
        if not fits(method, usages.vectors.shape[1]):
            continue
        moved = as_numbers(method(usages.vectors.copy()), f"The vectors from the method {name}")
        if moved.ndim != 2 or len(moved) != len(usages.vectors):
            raise AnchorlensError(f"The method {name} must give one row for each row that it takes.")
        cosines = paired_cosines(moved[usages.rows[:, 0]], moved[usages.rows[:, 1]])
        systems[label_of(model, layers, name)] = fit_threshold(pairs, cosines)
    return systems


def _score_transforms(
    model: _Model, pairs: PairSet, embeddings: Mapping[Usage, Embedding], names: Sequence[str]
) -> dict[str, Scores]:
    """From the bundle's stored cosines where it has them, as in `evaluate`."""
    bundle = model.bundle
    assert bundle
    transforms = {name: transform for name, transform in _transforms_of(bundle).items() if name in names}
    keys = {name: system_key("after", *transform, ALPHA) for name, transform in transforms.items()}
    scored = bundle.scores(pairs.name)
    if not (scored and scored.digest == pairs.digest and scored.systems.keys() >= set(keys.values())):
        scored = score_pairs(
            pairs, partial(bundle_cosines, bundle, transforms.values(), [ALPHA]), looked_up(embeddings)
        )
    own_layers = bundle.encoder.layers
    layers = next((name for name, chosen in model.choices.items() if chosen == own_layers), _name_of(own_layers))
    return {label_of(model.name, layers, name): scored.systems[key] for name, key in keys.items()}
