"""A selection of pairs as a file. Each row carries the settings and provenance, so any part of it stands alone."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple
from importlib.metadata import version

import numpy as np

from anchorlens.datasets.pairs import Pair
from anchorlens.encoders.spec import without_path
from anchorlens.evaluation.flips import SIDES, Flips
from anchorlens.evaluation.sides import LoadedSide
from anchorlens.evaluation.slices import SliceGain
from anchorlens.evaluation.wording import label
from anchorlens.io.spreadsheet import as_csv
from anchorlens.workspace.notebook import Notebook

CSV_ENCODING = "utf-8-sig"  # without the byte-order mark, Excel misreads UTF-8

Columns = dict[str, object]  # some or all of one exported row, by column name


def provenance(
    flips: Flips, sides: Mapping[str, LoadedSide], dataset: str, selection: str, given: Mapping[str, str]
) -> Columns:
    """`given` has the titles of the sides that no bundle holds."""
    columns: Columns = {"dataset": dataset, "dataset_digest": flips.pairs.digest[:16], "selection": selection}
    columns |= {f"{name}_system": title for name, title in given.items()}
    for name, loaded in sides.items():
        encoder = without_path(loaded.bundle.encoder)
        columns[f"{name}_system"] = loaded.side.title
        columns[f"{name}_model"] = f"{encoder.model}@{encoder.revision}, {encoder.layer_names}"
        columns[f"{name}_bundle_digest"] = loaded.bundle.fingerprint
    if not flips.changes.graded:
        for name in SIDES:
            columns[f"{name}_held_out"] = flips.scores[name].held_out is not None
    columns["anchorlens"] = version("anchorlens")
    return columns


def tag_counts(flips: Flips, notebook: Notebook) -> dict[str, Counter[str]]:
    """The outcomes of each tag's pairs, commonest tag first."""
    tags_by_pair = notebook.tags()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in flips.with_keys(tags_by_pair).rows.tolist():
        for tag in tags_by_pair[flips.pairs.keys[row]]:
            counts[tag][flips.outcome(row)] += 1
    commonest_first = sorted(counts, key=lambda tag: -counts[tag].total())
    return {tag: counts[tag] for tag in commonest_first}


def slices_csv(slices: Sequence[SliceGain]) -> bytes:
    header = ["slice", "pairs", "words", "gain", "low", "high", "p", "stands_out"]
    return as_csv(header, map(astuple, slices)).encode(CSV_ENCODING)


def selection_jsonl(flips: Flips, notebook: Notebook, provenance: Columns) -> bytes:
    lines = [json.dumps(record, ensure_ascii=False) + "\n" for record in _records(flips, notebook, provenance)]
    return "".join(lines).encode()


def selection_csv(flips: Flips, notebook: Notebook, provenance: Columns) -> bytes:
    first_record = next(_records(flips, notebook, provenance), {})
    rows = (record.values() for record in _records(flips, notebook, provenance, join_lists=True))
    return as_csv(list(first_record), rows).encode(CSV_ENCODING)


def _records(flips: Flips, notebook: Notebook, provenance: Columns, join_lists: bool = False) -> Iterator[Columns]:
    tags_by_pair = notebook.tags()
    notes_by_pair = notebook.notes()
    numbers = _number_columns(flips)
    for row in flips.rows.tolist():
        key = flips.pairs.keys[row]
        record = _pair_columns(flips.pairs.pairs[row], key)
        for name, values in numbers.items():
            record[name] = _rounded(values[row])
        record["outcome"] = flips.outcome(row)
        if not flips.changes.graded:
            record["cause"] = flips.cause(row)
        tags = tags_by_pair.get(key, [])
        notes = [note.text for note in notes_by_pair.get(key, [])]
        record["tags"] = "; ".join(tags) if join_lists else tags
        record["notes"] = "\n".join(notes) if join_lists else notes
        yield record | provenance


def _pair_columns(pair: Pair, key: str) -> Columns:
    columns: Columns = {"pair": key, "split": pair.split, "line": pair.line, "pos": pair.pos}
    for number, word, usage in zip((1, 2), pair.lemmas, (pair.first, pair.second), strict=True):
        columns[f"word{number}"] = word
        columns[f"sentence{number}"] = usage.text
        columns[f"start{number}"] = usage.start
        columns[f"end{number}"] = usage.end
        columns[f"range{number}"] = ",".join(f"{start}-{end}" for start, end in usage.spans)
    columns["label"] = label(pair.label) if isinstance(pair.label, bool) else pair.label
    return columns


def _number_columns(flips: Flips) -> dict[str, np.ndarray]:
    """Each has a value for every pair of the set."""
    changes = flips.changes
    columns = {side: flips.scores[side].cosines for side in SIDES}
    if changes.graded:
        for name, percentiles in changes.percentiles.items():
            columns[f"percentile_{name}"] = percentiles
        columns["gain"] = changes.gains
    else:
        for side in SIDES:
            columns[f"margin_{side}"] = changes.margins[side]
            columns[f"{side}_threshold"] = flips.scores[side].thresholds
    return columns


def _rounded(value: float) -> float | None:
    return None if np.isnan(value) else round(float(value), 6)
