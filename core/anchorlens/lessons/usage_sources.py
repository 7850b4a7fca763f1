"""The starter usages, as texts to search."""

from functools import cache

from anchorlens.datasets.collection import TypedTexts
from anchorlens.datasets.pasted import LABEL
from anchorlens.datasets.starter import starter_usages
from anchorlens.datasets.text_tables import Passage

MADE_UP_PERIOD = "made-up period"
MADE_TO_CHANGE = ("mouse", "fan")  # these have one sense in each made-up period
RANKED_EXAMPLES = ("bank", "bat", "crane", "fan", "match", "mouse", "spring")


@cache
def starter_table() -> TypedTexts:
    """With a grouping that shows what change looks like. All but two words are dealt evenly into its periods."""
    first_senses: dict[str, str] = {}
    passages = []
    for row, labelled in enumerate(starter_usages()):
        is_earlier = row % 2 == 0
        if labelled.word in MADE_TO_CHANGE:
            is_earlier = first_senses.setdefault(labelled.word, labelled.sense) == labelled.sense
        fields = {LABEL: labelled.sense, MADE_UP_PERIOD: "earlier" if is_earlier else "later"}
        passages.append(Passage(labelled.usage, labelled.usage.text, labelled.word, fields))
    return TypedTexts("starter", passages)
