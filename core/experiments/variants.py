"""The recipes that the search tries. They can whiten and weight, which no bundle's recipe does."""

from dataclasses import dataclass

import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.recipes import recipe_named
from anchorlens.transform import Preparation, Transform, fit_prepared

FAINTEST = 0.01  # of the mean variance, added to every direction so that whitening does not blow up empty ones


def whitening(centred: np.ndarray, power: float) -> np.ndarray:
    """The rows' covariance to the power `-power`, scaled to keep their mean square length. 0.5 whitens fully."""
    values, directions = np.linalg.eigh((centred.T @ centred).astype(np.float64))
    gains = (values + FAINTEST * values.mean()) ** -power
    gains *= np.sqrt(values.sum() / (values * gains**2).sum())
    return (directions * gains @ directions.T).astype(centred.dtype)


@dataclass(frozen=True, eq=False)
class _Whitened(Preparation):
    matrix: np.ndarray

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        return super().__call__(vectors) @ self.matrix.astype(vectors.dtype, copy=False)


@dataclass(frozen=True)
class Variant:
    """A recipe, with the guide and alpha to use. `weighted` counts each anchor by the root of its contexts."""

    standardised: bool = False
    source_whitening: float = 0.0
    guide_whitening: float = 0.0
    weighted: bool = False
    guide: str = "sgns"
    alpha: float = 0.5

    def prepare(self, run: AnchorRun) -> Preparation:
        plain = recipe_named("standardised" if self.standardised else "paper").prepare(run)
        if not self.source_whitening:
            return plain
        return _Whitened(plain.shift, plain.scale, plain.centre, whitening(plain(run.vectors), self.source_whitening))

    def fit(self, run: AnchorRun, prepare: Preparation, places: np.ndarray, guide: np.ndarray) -> Transform:
        if self.guide_whitening:
            guide = Preparation.paper(guide)(guide)
            guide = guide @ whitening(guide, self.guide_whitening)
        weights = np.sqrt(run.contexts[places]) if self.weighted else None
        return fit_prepared(prepare, run.vectors[places], guide, self.alpha, weights)
