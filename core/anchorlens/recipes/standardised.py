"""The paper's recipe on standardised dimensions, so that a few huge ones do not decide every cosine."""

from anchorlens.anchors.run import AnchorRun
from anchorlens.recipes.paper import PaperRecipe
from anchorlens.transform import Preparation


class StandardisedRecipe(PaperRecipe):
    description = "first gives every dimension mean 0 and deviation 1"
    before = "Standardised, with no transform"

    def prepare(self, run: AnchorRun) -> Preparation:
        return Preparation.standardised(run.vectors, run.usage_mean, run.usage_sd)
