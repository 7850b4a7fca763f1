"""Families of models. Each is a module, and a line in this table."""

from anchorlens.encoders.families.base import ContextualModel
from anchorlens.encoders.families.elmo import ElmoModel
from anchorlens.encoders.families.transformer import TransformerModel

# A folder goes to the first family that finds its weights there.
FAMILIES: list[type[ContextualModel]] = [
    ElmoModel,
    TransformerModel,
]
