"""Recipes: how vectors are prepared and the map is fitted. Each is a module, and a line in this table."""

from anchorlens.errors import AnchorlensError
from anchorlens.recipes.blended import BlendedRecipe
from anchorlens.recipes.paper import PaperRecipe
from anchorlens.recipes.standardised import StandardisedRecipe

RECIPES: dict[str, PaperRecipe] = {
    "paper": PaperRecipe(),
    "standardised": StandardisedRecipe(),
    "blended": BlendedRecipe(),
}


def recipe_named(name: str) -> PaperRecipe:
    if name not in RECIPES:
        raise AnchorlensError(f"There is no recipe {name!r}. Use one of: {', '.join(RECIPES)}.")
    return RECIPES[name]
