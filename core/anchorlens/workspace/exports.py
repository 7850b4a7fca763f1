"""A selection of pairs as a file. Each row carries the settings and provenance, so any part of it stands alone."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple
from importlib.metadata import version
from typing import Any

import numpy as np

from anchorlens.analysis.flips import SIDES, Flips
from anchorlens.analysis.sides import Side
from anchorlens.analysis.slices import Slice
from anchorlens.analysis.wording import label
from anchorlens.bundle.reading import Bundle
from anchorlens.utils.spreadsheet import as_csv
from anchorlens.workspace.notebook import Notebook


def provenance(flips: Flips, sides: Mapping[str, tuple[Side, Bundle]], dataset: str, selection: str) -> dict[str, Any]:
    found: dict[str, Any] = {"dataset": dataset, "dataset_digest": flips.pairs.digest[:16], "selection": selection}
    for name, (side, bundle) in sides.items():
        found |= {
            f"{name}_system": side.title,
            f"{name}_model": f"{bundle.encoder.model}@{bundle.encoder.revision}, {bundle.encoder.layer_names}",
            f"{name}_bundle_digest": bundle.fingerprint,
        }
        if not flips.changes.graded:
            found[f"{name}_threshold"] = flips.scores[name].threshold
    return found | {"anchorlens": version("anchorlens")}


def tag_counts(flips: Flips, notebook: Notebook) -> dict[str, Counter[str]]:
    """The outcomes of each tag's pairs, commonest tag first."""
    tags, counts = notebook.tags(), defaultdict[str, Counter[str]](Counter)
    for row in flips.with_keys(tags).rows.tolist():
        for tag in tags[flips.pairs.keys[row]]:
            counts[tag][flips.outcome(row)] += 1
    return dict(sorted(counts.items(), key=lambda entry: -entry[1].total()))


def slices_csv(slices: Sequence[Slice]) -> bytes:
    header = ["slice", "pairs", "words", "gain", "low", "high", "p", "stands_out"]
    return as_csv(header, map(astuple, slices)).encode("utf-8-sig")


def _number(value: float) -> float | None:
    return None if np.isnan(value) else round(float(value), 6)


def _records(flips: Flips, notebook: Notebook, about: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    tags, notes, changes = notebook.tags(), notebook.notes(), flips.changes
    if changes.graded:
        figures = {f"percentile_{name}": values for name, values in changes.percentiles.items()}
        figures["gain"] = changes.gains
    else:
        figures = {f"margin_{side}": changes.margins[side] for side in SIDES}
    figures = {side: flips.scores[side].cosines for side in SIDES} | figures
    for row in flips.rows.tolist():
        pair, key = flips.pairs.pairs[row], flips.pairs.keys[row]
        record: dict[str, Any] = {"pair": key, "split": pair.split, "line": pair.line, "pos": pair.pos}
        for side, word, usage in zip("12", pair.lemmas, (pair.first, pair.second), strict=True):
            found = {"word": word, "sentence": usage.text, "start": usage.start, "end": usage.end}
            record |= {f"{name}{side}": value for name, value in found.items()}
        record["label"] = label(pair.label) if isinstance(pair.label, bool) else pair.label
        record |= {name: _number(values[row]) for name, values in figures.items()}
        record |= {"outcome": flips.outcome(row)} | ({} if changes.graded else {"cause": flips.cause(row)})
        yield record | {"tags": tags.get(key, []), "notes": [note.text for note in notes.get(key, [])], **about}


def selection_jsonl(flips: Flips, notebook: Notebook, about: Mapping[str, Any]) -> bytes:
    return "".join(
        json.dumps(record, ensure_ascii=False) + "\n" for record in _records(flips, notebook, about)
    ).encode()


def selection_csv(flips: Flips, notebook: Notebook, about: Mapping[str, Any]) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    header = list(next(_records(flips, notebook, about), {}))
    joined = (
        (record | {"tags": "; ".join(record["tags"]), "notes": "\n".join(record["notes"])}).values()
        for record in _records(flips, notebook, about)
    )
    return as_csv(header, joined).encode("utf-8-sig")
