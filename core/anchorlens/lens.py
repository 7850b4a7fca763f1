"""The library's front door: load a bundle, then compare, score, embed and look up neighbours."""

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from anchorlens.analysis.neighbours import Neighbour, find_anchor, nearest_to_vector, nearest_to_word
from anchorlens.analysis.system import System
from anchorlens.analysis.wording import CUT_NOTICE
from anchorlens.bundle.reading import open_bundle
from anchorlens.bundle.scores import ALPHAS, SPACES
from anchorlens.errors import AnchorlensError
from anchorlens.text.targets import only_usages
from anchorlens.text.usage import Usage, as_usage
from anchorlens.utils.vectors import paired_cosines

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go


@dataclass(frozen=True)
class Comparison:
    """The cosine of two usages in each space, and the two words as they were found."""

    raw: float
    before: float
    after: float
    words: tuple[str, str]


class Lens:
    """A bundle seen through one guide, recipe and alpha. The model loads when it is first needed."""

    def __init__(self, system: System) -> None:
        self._system = system

    def __repr__(self) -> str:
        s = self._system
        return f"Lens({s.bundle.name!r}, guide={s.guide!r}, recipe={s.recipe!r}, alpha={s.alpha})"

    def compare(self, first: str, second: str) -> Comparison:
        """Compare the bracketed words of two sentences or, without brackets, the one word that they share."""
        usages = only_usages([first, second])
        vectors = self._raw(usages)
        raw, before, after = (float(paired_cosines(*self._system.into(space, vectors))) for space in SPACES)
        return Comparison(raw, before, after, (usages[0].word, usages[1].word))

    def score(self, pairs: "str | Path | pd.DataFrame") -> "pd.DataFrame":
        """Score a file or table of pairs. The result has the input's columns, then raw, before and after.

        A row that cannot be read gets NaN and a warning, and is listed in the result's `attrs["problems"]`.
        """
        import pandas as pd

        from anchorlens.analysis.own_pairs import score_table
        from anchorlens.datasets.pairfiles.reading import files_at, read_files, read_frame

        if isinstance(pairs, pd.DataFrame):
            table = score_table(self._system, read_frame(pairs), pairs)
        elif isinstance(pairs, str | os.PathLike):
            table = score_table(self._system, read_files(files_at(Path(pairs).expanduser())))
        else:
            raise AnchorlensError(f"Give a file's path or a DataFrame, not {type(pairs).__name__}.")
        for name, state in (("problems", "not scored"), ("doubts", "scored with a doubt")):
            if found := table.attrs[name]:
                listed = " ".join(f"Line {line}: {cause}" for line, cause in found[:5])
                warnings.warn(f"Rows {state}: {len(found):,}, all in .attrs[{name!r}]. {listed}", stacklevel=2)
        return table

    def embed(self, usages: Iterable[str] | str, space: str = "after") -> np.ndarray:
        """One row for each bracketed usage, in the space raw, before or after. A lone string gives one vector."""
        if isinstance(usages, str):
            return self.embed([usages], space)[0]
        return self._system.into(space, self._raw([as_usage(usage) for usage in usages]))

    def neighbours(self, word: str, k: int = 10, space: str = "after") -> list[Neighbour]:
        """The `k` anchors nearest to a word's anchor, or to a bracketed usage, as (word, cosine)."""
        if not isinstance(k, int) or k < 1:
            raise AnchorlensError(f"k is {k!r}; it must be a whole number of 1 or more.")
        if "[" in word:
            return nearest_to_vector(self._system, self._raw([as_usage(word)])[0], space, k)
        return nearest_to_word(self._system, find_anchor(self._system.bundle.anchors, word), space, k)

    def plot(self, first: str, second: str) -> "go.Figure":
        """A Plotly figure of a pair's cosine against the threshold: raw, before, and after each guide."""
        import plotly.graph_objects as go

        from anchorlens.analysis.comparison import PairwiseCosines
        from anchorlens.figures.compare import guides_figure

        if self._system.scores() is None:
            raise AnchorlensError(f"Thresholds are stored only for alpha {', '.join(f'{a:g}' for a in ALPHAS)}.")
        self._raw(usages := only_usages([first, second]))
        return go.Figure(guides_figure(PairwiseCosines(self._system, usages).under_every_guide(0, 1)))

    def plot_map(self, word: str) -> "go.Figure":
        """A Plotly figure of the anchors' map, around a word or a bracketed usage. It moves from before to after."""
        import plotly.graph_objects as go

        from anchorlens.analysis.maps import maps_of, usage_focus, word_focus
        from anchorlens.figures.map import map_figure

        system, maps = self._system, maps_of(self._system)
        if "[" in word:
            focus = usage_focus(system, maps, as_usage(word), self._raw([as_usage(word)])[0])
        else:
            focus = word_focus(system, maps, find_anchor(system.bundle.anchors, word))
        return go.Figure(map_figure(system.bundle.anchors, maps, focus))

    def _raw(self, usages: Sequence[Usage]) -> np.ndarray:
        embeddings = self._system.encode(usages)
        if any(embedding.truncated for embedding in embeddings):
            warnings.warn(CUT_NOTICE, stacklevel=3)
        return np.array([r.vector for r in embeddings], np.float32).reshape(-1, self._system.bundle.manifest.width)


def load(
    bundle: str | Path = "roberta-base", guide: str | None = None, recipe: str = "paper", alpha: float = 0.5
) -> Lens:
    """Open a shipped bundle by name, or a bundle's folder. The guide is sgns, or else the bundle's first.

    >>> [word for word, cosine in load("roberta-base").neighbours("daughter", k=2)]
    ['daughters', 'son']
    """
    return Lens(System(open_bundle(bundle), guide, recipe, alpha))
