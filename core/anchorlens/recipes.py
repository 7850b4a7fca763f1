"""Recipes: how a run's anchors and a guide are prepared for the fit."""

from dataclasses import dataclass

import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.errors import AnchorlensError
from anchorlens.transform import Preparation, Transform, fit_prepared


@dataclass(frozen=True)
class Recipe:
    """The default is the paper's."""

    standardised: bool = False

    def prepare(self, run: AnchorRun) -> Preparation:
        """From all of a run's anchors, so that every guide has the same "before"."""
        if self.standardised:
            return Preparation.standardised(run.vectors, run.usage_mean, run.usage_sd)
        return Preparation.paper(run.vectors)

    def fit(self, run: AnchorRun, prepare: Preparation, places: np.ndarray, guide: np.ndarray) -> Transform:
        """`guide` holds the vectors of the run's words at `places`."""
        return fit_prepared(prepare, run.vectors[places], guide)


RECIPES = {"paper": Recipe(), "standardised": Recipe(standardised=True)}


def recipe_named(name: str) -> Recipe:
    if name not in RECIPES:
        raise AnchorlensError(f"There is no recipe {name!r}. Use one of: {', '.join(RECIPES)}.")
    return RECIPES[name]
