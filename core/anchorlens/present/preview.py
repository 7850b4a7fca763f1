"""Saying how a user's file of pairs was understood."""

import numpy as np

from anchorlens.datasets.columns import quoted_names, unused_columns
from anchorlens.datasets.pair_files import PairFile
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.io.source import printable
from anchorlens.present.flip_wording import label_text
from anchorlens.text.usage import Usage

PREVIEWED = 3
SHOWN_CONTEXT = 60  # characters on each side of a target


def how_it_was_read(file: PairFile) -> list[str]:
    lines = [f"Format: {', '.join(file.table.how)}.", f"Columns: {_used_columns(file)}."]
    if unused := unused_names(file):
        lines.append(f"Other columns, kept for slices: {quoted_names(unused)}.")
    lines.append(f"Targets: {'; '.join(file.found_by)}.")
    lines.append(f"Labels: {_labels(file.pairs)}.")
    return [printable(line) for line in lines + file.notes]


def unused_names(file: PairFile) -> list[str]:
    return [printable(file.table.header[column]) for column in unused_columns(file.table, file.roles)]


def rows_read(file: PairFile) -> str:
    return f"{len(file.places):,} of {len(file.table.rows):,} rows were read as pairs"


def pair_caption(pair: Pair) -> str:
    return f"Line {pair.line}, {label_text(pair.label)}"


def preview_text(file: PairFile) -> str:
    """How the file was read, and its first pairs with their targets in brackets."""
    lines = [f"{rows_read(file)}.", *how_it_was_read(file)]
    for pair in file.pairs.pairs[:PREVIEWED]:
        lines += [f"{pair_caption(pair)}:", f"  {_excerpt(pair.first)}", f"  {_excerpt(pair.second)}"]
    return "\n".join(lines)


def _excerpt(usage: Usage) -> str:
    first = max(usage.start - SHOWN_CONTEXT, 0)
    last = usage.spans[-1][1] + SHOWN_CONTEXT
    marked = usage.rewritten(usage.text[first:last], lambda place: place - first).marked
    marked = "…" * (first > 0) + marked + "…" * (last < len(usage.text))
    return " ".join(marked.split())


def _used_columns(file: PairFile) -> str:
    phrases = []
    for role, column in file.roles.items():
        name = file.table.header[column]
        phrases.append(role if name == role else f"“{name}” as {role}")
    return ", ".join(phrases)


def _labels(pairs: PairSet) -> str:
    known = pairs.labels[~np.isnan(pairs.labels)]
    if pairs.kind == "binary":
        return f"{int(known.sum()):,} same and {int((known == 0).sum()):,} different"
    if pairs.kind == "graded":
        return f"{len(known):,} ratings, from {known.min():g} to {known.max():g}"
    return "none"
