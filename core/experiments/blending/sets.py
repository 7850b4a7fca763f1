"""The pairs that `blended` is tuned on, and the pairs that it is reported on. None is scored in both."""

import csv
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from anchorlens.benchmarks.table import PAIR_DATASETS
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.text.usage import Usage
from anchorlens.utils.paths import data_folder
from experiments.tuning_sets import tuning_pairs

DWUG_USAGES_A_WORD = 40  # those with the most judgments


def scws_lines(first: int, step: int) -> PairSet:
    pairs = PAIR_DATASETS["scws"].load().pairs
    return PairSet("scws", pairs[first - 1 :: step])


@cache
def pairs_for_tuning() -> dict[str, PairSet]:
    return tuning_pairs() | {"dwug": dwug_pairs(data_folder() / "dwug_en" / "data"), "scws": scws_lines(1, 2)}


@cache
def pairs_for_reporting() -> dict[str, PairSet]:
    """WiC is scored on its test split alone. Its train split only sets thresholds."""
    whole = {name: PAIR_DATASETS[name].load() for name in ("usim", "wic", "cosimlex")}
    return whole | {"scws": scws_lines(2, 2)}


def dwug_pairs(folder: Path) -> PairSet:
    """Each pair's mean judgment, among each word's most judged usages."""
    pairs: list[Pair] = []
    for word in sorted(folder.iterdir()):
        usages = _dwug_usages(word / "uses.csv")
        judgments = _dwug_judgments(word / "judgments.csv")
        times_judged: dict[str, int] = defaultdict(int)
        for first, second in judgments:
            times_judged[first] += 1
            times_judged[second] += 1
        kept = sorted(usages, key=lambda name: (-times_judged[name], name))[:DWUG_USAGES_A_WORD]
        for (first, second), ratings in judgments.items():
            if first in kept and second in kept:
                rating = float(np.mean(ratings))
                pairs.append(Pair(word.name, usages[first], usages[second], rating, "all", len(pairs) + 1))
    return PairSet("dwug", tuple(pairs))


def _dwug_usages(path: Path) -> dict[str, Usage]:
    """A row whose offsets do not frame a whole word is left out."""
    usages = {}
    for row in _rows(path):
        start, end = map(int, row["indexes_target_token"].split(":"))
        text = row["context"]
        if text[start:end].isalpha() and not text[start - 1 : start].isalpha() and not text[end : end + 1].isalpha():
            usages[row["identifier"]] = Usage(text, start, end)
    return usages


def _dwug_judgments(path: Path) -> dict[tuple[str, str], list[float]]:
    """A judgment of 0 means that the annotator could not decide."""
    judgments = defaultdict(list)
    for row in _rows(path):
        first, second = sorted([row["identifier1"], row["identifier2"]])
        if float(row["judgment"]) > 0:
            judgments[first, second].append(float(row["judgment"]))
    return judgments


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
