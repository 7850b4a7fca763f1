"""The recipe of Liu, McCarthy and Korhonen (2020). Other recipes override the step that they change."""

import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.transform import Preparation, Transform, fit_prepared


class PaperRecipe:
    description = "scales vectors to length 1 and centres them"
    before = "Centred, with no transform"  # what Compare says of its prepared vectors
    needs_usages = False  # and so a run with `moments`

    def prepare(self, run: AnchorRun) -> Preparation:
        """From all of a run's anchors, so that every guide has the same "before"."""
        return Preparation.paper(run.vectors)

    def fit(self, run: AnchorRun, prepare: Preparation, rows: np.ndarray, guide: np.ndarray) -> Transform:
        """`guide` holds the vectors of the run's words at `rows`."""
        return fit_prepared(prepare, run.vectors[rows], guide)
