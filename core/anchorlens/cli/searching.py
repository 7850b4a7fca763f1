"""What the `senses` and `change` commands share: a search with a progress bar, and its usages' vectors."""

import argparse
from collections.abc import Sequence

import numpy as np

from anchorlens.cli.output import note
from anchorlens.datasets.collection import find_collection
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.text.concordance import Concordance
from anchorlens.text.languages import Language
from anchorlens.text.usage import Usage
from anchorlens.utils.progress import progress_bar

MAX_PROBLEMS_SHOWN = 5


def search(
    args: argparse.Namespace,
    sources: Sequence[str],
    words: Sequence[str],
    language: Language,
    independent: bool = False,
) -> dict[str, Concordance]:
    collection = find_collection(sources, language, args.format, args.text_column, independent)
    survey = collection.survey()
    for state, rows in (("left out", survey.problems), ("used with a doubt", survey.doubts)):
        if rows:
            note("\n  ".join([f"Rows {state}: {len(rows):,}.", *rows[:MAX_PROBLEMS_SHOWN]]))
    with progress_bar("Searching", collection.size, "B") as bar:
        return collection.search(words, args.usages, bar.update)


def raw_vectors(encoder: CachedEncoder, usages: Sequence[Usage], name: str) -> np.ndarray:
    embeddings = encoder.encode(usages, name)
    return np.array([embeddings[usage].vector for usage in usages])
