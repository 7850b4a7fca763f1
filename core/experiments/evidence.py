"""The evidence for each of the paper's claims: differences that are above 0 if the claim is true."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from anchorlens.analysis.flips import SIDES, Cell, Flips
from anchorlens.analysis.wording import label
from anchorlens.benchmarks.benchmark import word_samples
from anchorlens.datasets.wic import PAPER_PAIRS
from anchorlens.datasets.wordnet import sense_count
from anchorlens.results.published import COLUMNS, INTER_WORD, WITHIN_WORD
from anchorlens.results.shipped import CONTEXTUAL, MAIN, STATIC, after, before
from experiments.significance import Ledger, summary


def evidence(ledger: Ledger, large: Sequence[str]) -> dict[str, dict[str, Any]]:
    def gains(encoders: Sequence[str], guides: Sequence[str], measures: Sequence[str]) -> list[np.ndarray]:
        return [ledger.gain(after(e, g), before(e), m) for e, g, m in product(encoders, guides, measures)]

    cases = list(product(large, COLUMNS))
    mechanisms = [_by_senses(ledger.flips(after(e, g), before(e))) for e, g in product(large, STATIC)]
    found = {
        "within-word": gains(large, STATIC, WITHIN_WORD),
        "inter-word": gains(large, STATIC, INTER_WORD),
        "over raw": [ledger.gain(after(e, g), f"{e}/raw", m) for (e, m), g in product(cases, STATIC)],
        "fasttext": [ledger.gain(after(e, "fasttext"), after(e, g), m) for (e, m), g in product(cases, STATIC[:2])],
        "contextual": [-gain for e in large for gain in gains([e], [CONTEXTUAL[e]], INTER_WORD)],
        "lemmas": gains([f"{MAIN}/lemmas"], STATIC, WITHIN_WORD),
        "anchors": gains([f"{MAIN}/anchors"], STATIC, INTER_WORD),
        "drawn together": [rise for rise, _ in mechanisms],
        "gain from one sense": [gain for _, gain in mechanisms],
        "concatenation": [ledger.gain(before(e), f"{e}/concatenated/fasttext", m) for e, m in cases],
        "centring": [ledger.gain(before(e), f"{e}/raw", m) for e, m in cases],
    }
    return {name: summary(differences) for name, differences in found.items()}


def _by_senses(flips: Flips) -> tuple[np.ndarray, np.ndarray]:
    """Words with one WordNet sense less words with several: in same pairs' rise in cosine, and in accuracy gained."""
    senses, same = np.array([sense_count(pair.word, pair.pos) for pair in flips.pairs.pairs]), flips.pairs.same

    def contrast(values: np.ndarray, among: np.ndarray) -> np.ndarray:
        one, several = among & (senses == 1), among & (senses > 1)
        samples = (flips.rows, *word_samples(flips.pairs, None))
        return np.array([values[rows[one[rows]]].mean() - values[rows[several[rows]]].mean() for rows in samples])

    return contrast(flips.cosines("after") - flips.cosines("before"), same), contrast(
        flips.changes.gains / 100, senses > 0
    )


def wic_details(flips: Flips) -> dict[str, Any]:
    """What the paper reports of its flips on train and dev, and of its two pairs."""
    seen, pairs = flips.where(flips.pairs.split != "test"), flips.pairs.pairs
    counts = {
        f"{label(not now)} → {label(now)}, {'right' if gold == now else 'wrong'}": len(
            seen.in_cell(Cell(gold, not now, now))
        )
        for now, gold in product((True, False), repeat=2)
    }
    groups = {f"{label(same)} pairs": seen.where(flips.pairs.same == same) for same in (True, False)}
    groups |= {
        word: flips.where(np.array([p is paper.among((p,)) for p in pairs])) for word, paper in PAPER_PAIRS.items()
    }
    cosines = {name: [float(group.cosines(side).mean()) for side in SIDES] for name, group in groups.items()}
    return {"flips": counts, "cosines": cosines | {"threshold": [flips.scores[side].threshold for side in SIDES]}}
