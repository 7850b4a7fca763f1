"""The evidence for each of the paper's claims: differences that are above 0 if the claim is true."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from anchorlens.analysis.flips import Flips, FlipTableCell
from anchorlens.analysis.wording import label
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.wic import PAPER_PAIRS
from anchorlens.datasets.wordnet import sense_count
from anchorlens.results.published import INTER_WORD, PAPER_BENCHMARKS, WITHIN_WORD
from anchorlens.results.records import Evidence, MeanCosines, WicDetails
from anchorlens.results.systems import CONTEXTUAL_GUIDES, MAIN, PAPER_ENCODERS, STATIC_GUIDES, after, before, raw
from anchorlens.utils.statistics import Resampled
from experiments.scoreboard import Scoreboard, summarise


def claim_evidence(scoreboard: Scoreboard) -> dict[str, Evidence]:
    """By the names that `results.claims.CLAIMS` uses."""
    cases: dict[str, list[Resampled]] = {}

    def compare(name: str, system: str, baseline: str, benchmarks: Sequence[str]) -> None:
        gains = [scoreboard.gain(system, baseline, benchmark) for benchmark in benchmarks]
        cases.setdefault(name, []).extend(gains)

    for encoder, guide in product(PAPER_ENCODERS, STATIC_GUIDES):
        compare("within-word", after(encoder, guide), before(encoder), WITHIN_WORD)
        compare("inter-word", after(encoder, guide), before(encoder), INTER_WORD)
        compare("over raw", after(encoder, guide), raw(encoder), PAPER_BENCHMARKS)
    for encoder in PAPER_ENCODERS:
        compare("fasttext", after(encoder, "fasttext"), after(encoder, "sgns"), PAPER_BENCHMARKS)
        compare("fasttext", after(encoder, "fasttext"), after(encoder, "glove"), PAPER_BENCHMARKS)
        compare("contextual", before(encoder), after(encoder, CONTEXTUAL_GUIDES[encoder]), INTER_WORD)
    for guide in STATIC_GUIDES:
        compare("lemmas", after(f"{MAIN}/lemmas", guide), before(f"{MAIN}/lemmas"), WITHIN_WORD)
        compare("anchors", after(f"{MAIN}/anchors", guide), before(f"{MAIN}/anchors"), INTER_WORD)
    cases.update(_sense_count_cases(scoreboard))
    for encoder in PAPER_ENCODERS:
        compare("concatenation", before(encoder), f"{encoder}/concatenated/fasttext", PAPER_BENCHMARKS)
        compare("centring", before(encoder), raw(encoder), PAPER_BENCHMARKS)
    return {name: summarise(differences) for name, differences in cases.items()}


def _sense_count_cases(scoreboard: Scoreboard) -> dict[str, list[Resampled]]:
    """Words with one WordNet sense less words with several: in same pairs' rise in cosine, and in accuracy gained."""
    rises = []
    accuracy_gains = []
    for encoder, guide in product(PAPER_ENCODERS, STATIC_GUIDES):
        flips = scoreboard.wic_flips(after(encoder, guide), before(encoder))
        pairs = flips.pairs
        senses = np.array([sense_count(pair.word, pair.pos) for pair in pairs.pairs])
        one = senses == 1
        several = senses > 1
        rise = flips.cosines("after") - flips.cosines("before")
        rises.append(_mean_difference(pairs, rise, one & pairs.same, several & pairs.same))
        accuracy_gains.append(_mean_difference(pairs, flips.changes.gains / 100, one, several))
    return {"drawn together": rises, "gain from one sense": accuracy_gains}


def _mean_difference(pairs: PairSet, values: np.ndarray, in_first: np.ndarray, in_second: np.ndarray) -> Resampled:
    first, second = (pairs.bootstrap.mean(values, np.flatnonzero(chosen)) for chosen in (in_first, in_second))
    return first - second


def wic_details(flips: Flips) -> WicDetails:
    """What the paper reports of its flips on train and dev, and of its two pairs."""
    pairs = flips.pairs
    train_and_dev = flips.where(pairs.split != "test")
    counts = {}
    for verdict, gold in product((True, False), repeat=2):
        outcome = "right" if verdict == gold else "wrong"
        flipped = train_and_dev.in_cell(FlipTableCell(gold, not verdict, verdict))
        counts[f"{label(not verdict)} → {label(verdict)}, {outcome}"] = len(flipped)

    cosines = {}
    for same in (True, False):
        cosines[f"{label(same)} pairs"] = _mean_cosines(train_and_dev.where(pairs.same == same))
    for word, paper_pair in PAPER_PAIRS.items():
        wanted = paper_pair.among(pairs.pairs)
        cosines[word] = _mean_cosines(flips.where(np.array([pair is wanted for pair in pairs.pairs])))
    cosines["threshold"] = MeanCosines(flips.scores["before"].threshold, flips.scores["after"].threshold)
    return WicDetails(counts, cosines)


def _mean_cosines(flips: Flips) -> MeanCosines:
    return MeanCosines(float(flips.cosines("before").mean()), float(flips.cosines("after").mean()))
