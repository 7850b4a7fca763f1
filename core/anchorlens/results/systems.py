"""The encoders and guides that the results cover, and the names of their systems."""

from anchorlens.bundle.scores import system_key
from anchorlens.recipes import RECIPES
from anchorlens.results.records import Results, Variant

BASE = "roberta-base"
MAIN = "roberta-large"  # the paper ran its own controls with it
PAPER_ENCODERS = (MAIN, "bert-large-cased")
STATIC_GUIDES = ("sgns", "glove", "fasttext")
CONTEXTUAL_GUIDES = {"roberta-large": "bert", "bert-large-cased": "roberta"}  # by encoder


def raw(encoder: str) -> str:
    return f"{encoder}/raw"


def before(encoder: str, recipe: str = "paper") -> str:
    return f"{encoder}/{system_key('before', '', recipe, 0)}"


def after(encoder: str, guide: str, recipe: str = "paper", alpha: float = 0.5) -> str:
    return f"{encoder}/{system_key('after', guide, recipe, alpha)}"


def tuned(encoder: str) -> str:
    """The system with the recipe that the search chose."""
    return f"{encoder}/tuned/after"


def rival_guide(chosen: Variant) -> str:
    """The guide under which the paper's recipe is set against the chosen one. No bundle has the combined guide."""
    return chosen.guide if chosen.guide in STATIC_GUIDES else "sgns"


def encoders_with_controls(results: Results) -> list[str]:
    """The controls of an encoder include the recipe that the search chose."""
    return [encoder for encoder in results.encoders if tuned(encoder) in results.systems]


def scored_recipes(results: Results) -> list[str]:
    return [recipe for recipe in RECIPES if before(BASE, recipe) in results.systems]
