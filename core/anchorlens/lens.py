"""The library's front door: load or build a bundle, then compare, score, embed and look up neighbours."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from anchorlens.arguments import as_path, check_count, check_text
from anchorlens.bundle.reading import open_bundle
from anchorlens.bundle.scores import SPACES
from anchorlens.encoders.spec import without_path
from anchorlens.errors import AnchorlensError, warn
from anchorlens.evaluation.comparison import MAX_SENTENCES, PairwiseCosines
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import no_threshold_notice
from anchorlens.io.files import write_file
from anchorlens.io.stored import check_output_file
from anchorlens.text.targets import only_usages
from anchorlens.text.usage import Usage, as_usage
from anchorlens.transform import Transform
from anchorlens.vectors import paired_cosines
from anchorlens.words.change import Change, Group, measure_change, too_few_documents
from anchorlens.words.embedding import NamedUsages, embed_usages, names_a_file, read_usages
from anchorlens.words.maps import Focus, maps_of, usage_focus, word_focus
from anchorlens.words.meanings import Meanings
from anchorlens.words.neighbours import Neighbour, find_anchor, nearest_in_space, nearest_to_vector, nearest_to_word
from anchorlens.words.senses import check_occurs
from anchorlens.words.tagging import choose_dictionary

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

    from anchorlens.evaluation.given_pairs import GivenPairs, PairSource, PredictionSource

    UsageSource: TypeAlias = Iterable[str] | str | Path | pd.DataFrame
    DictionarySource: TypeAlias = str | Path | pd.DataFrame | None


@dataclass(frozen=True)
class Comparison:
    """The cosine of two usages in each space, the two words as they were found, and each space's threshold.

    A threshold is None where the bundle has none: outside English, or at an alpha that it does not store.
    """

    raw: float
    before: float
    after: float
    words: tuple[str, str]
    thresholds: dict[str, float | None] = field(default_factory=dict, compare=False)

    @property
    def same(self) -> dict[str, bool | None]:
        """For each space, whether the cosine reaches the threshold for "the same meaning"."""
        verdicts: dict[str, bool | None] = {}
        for space, threshold in self.thresholds.items():
            verdicts[space] = None if threshold is None else getattr(self, space) >= threshold
        return verdicts


class Lens:
    """A bundle seen through one guide, recipe and alpha. The model loads when it is first needed."""

    def __init__(self, system: System) -> None:
        self._system = system

    def __repr__(self) -> str:
        s = self._system
        return f"Lens({s.bundle.name!r}, guide={s.guide!r}, recipe={s.recipe!r}, alpha={s.alpha})"

    @property
    def model(self) -> str:
        """The model's hub name or folder."""
        return self._system.bundle.encoder.model

    @property
    def revision(self) -> str | None:
        return self._system.bundle.encoder.revision

    @property
    def layers(self) -> tuple[int, ...]:
        """The layers that are averaged, as indices into transformers' `hidden_states`."""
        return self._system.bundle.encoder.layers

    @property
    def language(self) -> str:
        return self._system.bundle.manifest.run.language

    @property
    def words(self) -> list[str]:
        """The words whose anchors the bundle keeps, most frequent first."""
        return list(self._system.bundle.anchors.words)

    @property
    def transform(self) -> Transform:
        system = self._system
        origin = without_path(system.bundle.encoder).to_json() | {"guide": system.guide, "recipe": system.recipe}
        return replace(system.transform, origin=origin)

    def compare(self, first: str, second: str) -> Comparison:
        """Compare the bracketed words of two sentences or, without brackets, the one word that they share."""
        usages = self._usages_of(first, second)
        vectors = self._raw(usages)
        raw, before, after = (float(paired_cosines(*self._system.into(space, vectors))) for space in SPACES)
        return Comparison(raw, before, after, (usages[0].word, usages[1].word), self._system.thresholds())

    def score(
        self,
        pairs: "str | Path | pd.DataFrame",
        columns: Mapping[str, str | int | None] | None = None,
        encoding: str | None = None,
    ) -> "pd.DataFrame":
        """Score a file or table of pairs. The result has the input's columns, then raw, before and after.

        A row that cannot be read gets NaN and a warning, and is listed in the result's `attrs["problems"]`.
        `columns` gives roles their columns, as in `{"sentence1": "premise"}`.
        """
        import pandas as pd

        from anchorlens.datasets.pair_files import files_at, read_files, read_frame
        from anchorlens.evaluation.tables import score_table

        language = self._system.language
        if isinstance(pairs, pd.DataFrame):
            table = score_table(self._system, read_frame(pairs, columns, language), pairs)
        elif isinstance(pairs, str | os.PathLike):
            files = files_at(as_path(pairs, "A file of pairs"))
            table = score_table(self._system, read_files(files, columns=columns, language=language, encoding=encoding))
        else:
            raise AnchorlensError(f"Give a file's path or a DataFrame, not {type(pairs).__name__}.")
        for name, state in (("problems", "not scored"), ("doubts", "scored with a doubt")):
            if found := table.attrs[name]:
                listed = " ".join(f"Line {line}: {cause}" for line, cause in found[:5])
                warnings.warn(f"Rows {state}: {len(found):,}, all in .attrs[{name!r}]. {listed}", stacklevel=2)
        return table

    def evaluate(
        self,
        pairs: "PairSource",
        *,
        predictions: "PredictionSource | None" = None,
        fit: bool = False,
        columns: Mapping[str, str | int | None] | None = None,
    ) -> "pd.DataFrame":
        """Accuracy or Spearman, with intervals, on a benchmark, a file or a DataFrame. There is a row for each space.

        With `fit`, each pair is judged at a threshold fitted on other pairs. `predictions` get a row of their own.
        """
        from anchorlens.evaluation.tables import evaluate_pairs

        return evaluate_pairs(self._system, self._open(pairs, columns), predictions, fit)

    def flips(
        self,
        pairs: "PairSource",
        *,
        predictions: "PredictionSource | None" = None,
        space: str = "after",
        fit: bool = False,
        columns: Mapping[str, str | int | None] | None = None,
    ) -> "pd.DataFrame":
        """A row for each pair, with its slices and its `outcome`: fixed, broken, right or wrong.

        `space` is set against before or, if they are given, against another system's `predictions`.
        """
        from anchorlens.evaluation.tables import pair_flips

        return pair_flips(self._system, self._open(pairs, columns), predictions, space, fit)

    def embed(self, usages: "UsageSource", space: str = "after", device: str | None = None) -> np.ndarray:
        """One row for each usage, in the space raw, before or after. A lone bracketed text gives one vector.

        A DataFrame or file has a text column, and gives each word by brackets, offsets or a word column.
        """
        system = self._system if device is None else self._system.on(device)
        vectors = embed_usages(system, read_usages(usages, system.language), space)
        if isinstance(usages, str) and not names_a_file(usages):
            return vectors[0]
        return vectors

    def explain(self, first: str, second: str) -> "pd.DataFrame":
        """A row for each context word. raw, before and after are the cosine as typed, less the cosine without it."""
        from anchorlens.words.explanation import explain

        usages = self._usages_of(first, second)
        self._raw(usages)  # for its warnings
        return explain(self._system, usages[0], usages[1]).table()

    def senses(
        self,
        usages: "UsageSource",
        count: int | None = None,
        space: str = "after",
        dictionary: "DictionarySource" = None,
    ) -> "pd.DataFrame":
        """A row for each usage of one word, in order, with its `sense`, and then a table's other columns.

        The number of senses is chosen if not given. A sense has a `definition` where one fits: see `tag`.
        """
        from anchorlens.words.tables import senses_table, with_own_columns

        if count is not None:
            check_count(count, "count")
        named = read_usages(usages, self._system.language)
        return with_own_columns(senses_table(self._meanings(dictionary), named.usages, count, space), named, usages)

    def tag(self, usages: "UsageSource", dictionary: "DictionarySource" = None, space: str = "after") -> "pd.DataFrame":
        """A row for each usage, in order, with its likeliest `sense`, that sense's `definition`, and their cosine.

        The dictionary is WordNet, or a file or DataFrame with word, sense, definition and, if it has them, examples.
        """
        from anchorlens.words.tables import tags_table, with_own_columns

        named = read_usages(usages, self._system.language)
        return with_own_columns(tags_table(self._meanings(dictionary, needed=True), named, space), named, usages)

    def search(self, usage: str, corpus: "UsageSource", k: int = 20, space: str = "after") -> "pd.DataFrame":
        """The `k` usages of the same word that are most like this one, each with its `cosine`.

        The corpus is what `find_usages` takes, of which it samples 2,000, or else a list or DataFrame of usages.
        """
        import pandas as pd

        from anchorlens.datasets.collection import find_usages

        check_count(k, "k")
        example = as_usage(usage)
        language = self._system.language
        given: Any = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
        if not isinstance(given, pd.DataFrame):
            given = list(given)
            if not any(isinstance(one, str) and "[" in one and not names_a_file(one) for one in given):
                given = find_usages(given, example.word, language=language.code)
        usages = read_usages(given, language).usages
        check_occurs(example.word, usages)
        nearest = Meanings(self._system, self._raw).most_alike(example, usages, space, k)
        return pd.DataFrame({"usage": [usages[row].marked for row in nearest], "cosine": nearest.values()})

    def change(
        self, first: "UsageSource", second: "UsageSource", space: str = "after", independent: bool = False
    ) -> Change:
        """How far two lists of one word's usages differ: `.novelty` and its `.p_value`, `.score` and `.difference`.

        The test keeps a document's usages together. With `independent`, each sentence is a document.
        """
        groups = []
        for place, usages in (("first", first), ("second", second)):
            try:
                named = read_usages(usages, self._system.language, independent)
            except AnchorlensError as error:
                raise AnchorlensError(f"In the {place} group: {error}") from None
            groups.append(Group(named.usages, named.documents))
        meanings = self._meanings(None)
        change = measure_change(groups[0], groups[1], lambda usages: self._system.into(space, meanings.vectors(usages)))
        if np.isnan(change.p_value):
            warn(too_few_documents(change))
        return meanings.named(change, space)

    def neighbours(self, word: str | ArrayLike, k: int = 10, space: str = "after") -> list[Neighbour]:
        """The `k` anchors nearest to a word, a bracketed usage or a vector, as (word, cosine).

        The space is raw, before, after or guide. A vector must be in that space already, as `embed` gives it.
        """
        check_count(k, "k")
        system = self._system
        if not isinstance(word, str):
            return nearest_in_space(system, word, space, k)
        if "[" not in word:
            return nearest_to_word(system, find_anchor(system.bundle.anchors, word, system.language), space, k)
        if space == "guide":
            raise AnchorlensError("A guide has one vector for each word, and none for a usage. Give the word alone.")
        return nearest_to_vector(system, self._raw([as_usage(word)])[0], space, k)

    def plot(self, first: str, second: str) -> "go.Figure":
        """A Plotly figure of a pair's cosine against the threshold: raw, before, and after each guide."""
        import plotly.graph_objects as go

        from anchorlens.present.gauges import guides_figure

        if not self._system.reference_scores():
            raise AnchorlensError(no_threshold_notice(self._system.bundle, self._system.alpha))
        usages = self._usages_of(first, second)
        self._raw(usages)  # for its warnings
        return go.Figure(guides_figure(PairwiseCosines(self._system, usages).under_every_guide(0, 1)))

    def plot_map(self, word: str) -> "go.Figure":
        """A Plotly figure of the anchors' map, around a word or a bracketed usage. It moves from before to after."""
        import plotly.graph_objects as go

        from anchorlens.present.map import map_figure

        return go.Figure(map_figure(self._system.bundle.anchors, maps_of(self._system), self._focus(word)))

    def report(
        self,
        out: str | Path,
        sentences: Sequence[str] | None = None,
        word: str | None = None,
        pairs: "PairSource | None" = None,
        *,
        usages: "UsageSource | None" = None,
        sweep: "pd.DataFrame | None" = None,
        notebook: str | None = None,
    ) -> Path:
        """Write one HTML file, which opens with no network, and holds only what is given here.

        That is up to eight `sentences` with their gauges, the map around a `word`, the `pairs` that flip, one word's
        `usages` in their senses, and a `sweep`. Pairs get the tags and notes of the app's `notebook` of that name.
        """
        from anchorlens.present import report
        from anchorlens.workspace.reports import flips_section, senses_section

        path = as_path(out, "The page's file")
        check_output_file(path, [Path(one) for one in (pairs, usages) if isinstance(one, str | Path)])
        sections = []
        if sentences is not None:
            if isinstance(sentences, str) or not 2 <= len(sentences) <= MAX_SENTENCES:
                raise AnchorlensError(f"Give a list of 2 to {MAX_SENTENCES} sentences.")
            sections.append(report.sentences_section(PairwiseCosines(self._system, self._usages_of(*sentences))))
        if word is not None:
            sections.append(report.map_section(self._system, self._focus(word)))
        if pairs is not None:
            sections.append(flips_section(self._system, self._open(pairs, None), notebook))
        if usages is not None:
            sections.append(senses_section(self._meanings(None), read_usages(usages, self._system.language).usages))
        if sweep is not None:
            sections.append(report.sweep_section(sweep))
        if not sections:
            raise AnchorlensError("Say what the page is to hold: sentences, a word, pairs, usages or a sweep.")
        write_file(path, report.page(sections, report.origin(self._system)).encode())
        return path

    def _focus(self, word: str) -> Focus:
        check_text(word, "The word")
        system = self._system
        if "[" in word:
            return usage_focus(system, maps_of(system), as_usage(word), self._raw([as_usage(word)])[0])
        return word_focus(system, maps_of(system), find_anchor(system.bundle.anchors, word, system.language))

    def _meanings(self, dictionary: "DictionarySource", needed: bool = False) -> Meanings:
        return Meanings(self._system, self._raw, choose_dictionary(dictionary, self._system.language, needed))

    def _open(self, pairs: "PairSource", columns: Mapping[str, str | int | None] | None) -> "GivenPairs":
        from anchorlens.evaluation.given_pairs import open_pairs

        return open_pairs(pairs, self._system.language, columns)

    def _usages_of(self, *sentences: str) -> list[Usage]:
        language = self._system.language
        try:
            return only_usages(sentences, language)
        except AnchorlensError as error:
            if mismatch := language.mismatch(" ".join(map(str, sentences))):
                raise AnchorlensError(f"{error} {mismatch} This bundle is for {language.name}.") from None
            raise

    def _raw(self, usages: Sequence[Usage]) -> np.ndarray:
        names = [f"Usage {number}" for number in range(1, len(usages) + 1)]
        return embed_usages(self._system, NamedUsages(list(usages), names), "raw")


def load(
    bundle: str | Path = "roberta-base",
    guide: str | None = None,
    recipe: str | None = None,
    alpha: float = 0.5,
    device: str = "auto",
) -> Lens:
    """Open a shipped bundle by name, a bundle's folder or zip, or `hf://user/repo`, by default with its own recipe.

    >>> [word for word, cosine in load("roberta-base").neighbours("daughter", k=2)]
    ['daughters', 'son']
    """
    if guide is not None:
        check_text(guide, "The guide")
    if recipe is not None:
        check_text(recipe, "The recipe")
    return Lens(System(open_bundle(bundle), guide, recipe, alpha).on(device))


def build(
    model: str | Path,
    out: str | Path,
    *,
    corpus: str | Path | Sequence[str | Path] | None = None,
    guide: str | Path | Mapping[str, str | Path] | None = None,
    language: str | None = None,
    size: str = "quick",
    layers: Sequence[int] | None = None,
    echo: bool | None = None,
    template: str | None = None,
    device: str = "auto",
    dtype: str = "auto",
) -> Lens:
    """Build a bundle from a model's name, and open it. What is not given is chosen, and said on standard error.

    The same call resumes a build that was stopped.
    """
    from anchorlens.building import pipeline, request

    others = {"language": language, "size": size, "echo": echo, "template": template, "device": device, "dtype": dtype}
    return load(
        pipeline.build(request.from_arguments(model, out, corpus, guide, layers, **others)).folder, device=device
    )
