"""Saying how a user's file of pairs was understood."""

import numpy as np

from anchorlens.datasets.pairfiles.grid import printable
from anchorlens.datasets.pairfiles.reading import PairFile
from anchorlens.datasets.pairs import PairSet

_TARGETS = {
    "tokens": "token numbers",
    "start1": "character offsets",
    "range1": "character offsets",
    "word1": "brackets, or the word columns",
    "word": "brackets, or the word column",
}


def how_it_was_read(file: PairFile) -> list[str]:
    lines = [
        f"Format: {', '.join(file.grid.how)}.",
        f"Columns: {_used_columns(file)}.",
        f"Targets: {_targets(file)}.",
        f"Labels: {_labels(file.pairs)}.",
    ]
    return [printable(line) for line in lines]


def _used_columns(file: PairFile) -> str:
    phrases = []
    for role, column in file.roles.items():
        name = file.grid.header[column]
        phrases.append(role if name == role else f"“{name}” as {role}")
    return ", ".join(phrases)


def _targets(file: PairFile) -> str:
    for role, phrase in _TARGETS.items():
        if role in file.roles:
            return phrase
    return "brackets, or the word that the sentences share"


def _labels(pairs: PairSet) -> str:
    known = pairs.labels[~np.isnan(pairs.labels)]
    if pairs.kind == "binary":
        return f"{int(known.sum()):,} same and {int((known == 0).sum()):,} different"
    if pairs.kind == "graded":
        return f"{len(known):,} ratings, from {known.min():g} to {known.max():g}"
    return "none"
