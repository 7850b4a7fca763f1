"""What the `senses` and `change` commands share: a search with a progress bar, and its usages' vectors."""

import argparse
from collections.abc import Sequence

import numpy as np

from anchorlens.cli.options import reading_of
from anchorlens.cli.output import note
from anchorlens.datasets.collection import find_collection
from anchorlens.datasets.corpus import MAX_PROBLEMS_SHOWN, left_out_notice
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.text.concordance import Concordance
from anchorlens.text.languages import Language
from anchorlens.text.usage import Usage
from anchorlens.utils.progress import progress_bar


def search(
    args: argparse.Namespace,
    sources: Sequence[str],
    words: Sequence[str],
    language: Language,
    independent: bool = False,
) -> dict[str, Concordance]:
    collection = find_collection(sources, language, reading_of(args), independent)
    if doubts := collection.survey().doubts:
        note("\n  ".join([f"Rows used with a doubt: {len(doubts):,}.", *doubts[:MAX_PROBLEMS_SHOWN]]))
    with progress_bar("Searching", collection.size, "B") as bar:
        found = collection.search(words, args.usages, bar.update)
    if left_out := found[words[0]].left_out:
        note(left_out_notice(left_out))
    return found


def raw_vectors(encoder: CachedEncoder, usages: Sequence[Usage], name: str) -> np.ndarray:
    embeddings = encoder.encode(usages, name)
    return np.array([embeddings[usage].vector for usage in usages])
