"""Checks of `explain`, change's p-values and discovery on real text. Run `python -m experiments.usage_checks`."""

import io
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Hashable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from anchorlens.bundle.reading import open_bundle
from anchorlens.datasets.collection import find_collection
from anchorlens.datasets.starter import starter_usages
from anchorlens.datasets.wic import WIC
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.evaluation.system import System
from anchorlens.statistics import SIGNIFICANT
from anchorlens.text.concordance import Hit
from anchorlens.text.languages import ENGLISH
from anchorlens.text.matching import WordMatcher
from anchorlens.text.usage import Usage
from anchorlens.vectors import paired_cosines
from anchorlens.words.change import Group, rank_words
from anchorlens.words.explanation import WordEffect, explain, without

PAIRS = 200
HIDDEN_WORDS = 3
WORDS = 40
USAGES_A_WORD = 60
SPLITS = 20


def check_explanations(system: System) -> None:
    """How far the cosine after the transform moves without the three top words, and without three at random."""
    rng = random.Random(0)
    pairs = rng.sample([pair for pair in WIC.load().pairs if pair.split == "dev"], PAIRS)
    moves = []
    for pair in pairs:
        explanation = explain(system, pair.first, pair.second)
        effects = explanation.effects
        choices = [
            sorted(effects, key=lambda effect: -effect.after)[:HIDDEN_WORDS],
            sorted(effects, key=lambda effect: -abs(effect.after))[:HIDDEN_WORDS],
            rng.sample(effects, min(HIDDEN_WORDS, len(effects))),
        ]
        cosine = explanation.concentrations["after"].cosine
        moves.append([abs(cosine - _cosine_without(system, explanation.usages, chosen)) for chosen in choices])
    by_fall, by_size, at_random = np.mean(moves, axis=0)
    print(f"Three words at random move the cosine by {at_random:.3f}.")
    print(f"The three largest falls move it by {by_fall:.3f}, {by_fall / at_random:.2f} times as far.")
    print(f"The three largest of either sign move it by {by_size:.3f}, {by_size / at_random:.2f} times as far.")


def _cosine_without(system: System, usages: Sequence[Usage], hidden: Sequence[WordEffect]) -> float:
    shortened = []
    for number, usage in enumerate(usages, 1):
        shortened.append(without(usage, [(effect.start, effect.end) for effect in hidden if effect.sentence == number]))
    vectors = np.array([embedding.vector for embedding in system.model.encode(shortened)])
    return float(paired_cosines(*system.into("after", vectors)))


def check_change(system: System) -> None:
    """Deal the reference corpus's articles into two halves at random, so that no word has changed."""
    words = list(dict.fromkeys(labelled.word for labelled in starter_usages()))[:WORDS]
    found = find_collection(["wikipedia"]).search(words, USAGES_A_WORD)
    usages = [usage for concordance in found.values() for usage in concordance.usages]
    embeddings = CachedEncoder(system.bundle.encoder).encode(usages, "the sampled usages")

    def embed(wanted: Sequence[Usage]) -> np.ndarray:
        return system.into("after", np.array([embeddings[usage].vector for usage in wanted]))

    by_article = []
    false_rankings = 0
    for split in range(SPLITS):
        groups = {word: _halves(found[word].hits, split) for word in words}
        ranking = rank_words(groups, embed)
        by_article += [
            ranked.change.p_value for ranked in ranking if ranked.change and not np.isnan(ranked.corrected_p)
        ]
        false_rankings += any(ranked.is_significant for ranked in ranking)
    print(f"Of {len(by_article):,} tests, {np.mean(np.less(by_article, SIGNIFICANT)):.1%} have p under {SIGNIFICANT}.")
    print(f"After the correction, {false_rankings} of {SPLITS} rankings have any.")


def _halves(hits: Sequence[Hit], split: int) -> tuple[Group, Group]:
    halves: tuple[list[Hit], list[Hit]] = ([], [])
    for hit in hits:
        halves[random.Random(f"{split} {hit.document}").randrange(2)].append(hit)
    first, second = (Group([hit.usage for hit in half], [hit.document for hit in half]) for half in halves)
    return first, second


def check_discovery(planted: str = "", donor: str = "") -> None:
    """Run the command on two halves of the reference corpus, in JSON Lines with an article a line.

    In the second half, `planted` takes the place of `donor` until a quarter of its usages have that sense.
    """
    articles: dict[Hashable, list[str]] = defaultdict(list)
    for passage in find_collection(["wikipedia"]).passages([]):
        articles[passage.document].append(str(passage.text))
    texts = ["\n".join(paragraphs) for paragraphs in articles.values()]
    rng = random.Random(0)
    rng.shuffle(texts)
    first, second = texts[::2], texts[1::2]
    if planted:
        matcher = WordMatcher([planted, f'"{donor}"'], ENGLISH)
        found = [(row, match) for row, text in enumerate(second) for match in matcher.find(text)]
        own = sum(match.word == planted for _, match in found)
        chosen = rng.sample([(row, match) for row, match in found if match.word != planted], own // 3)
        for row, match in sorted(chosen, reverse=True):
            second[row] = second[row][: match.start] + planted + second[row][match.end :]
    with tempfile.TemporaryDirectory() as folder:
        for name, half in (("first", first), ("second", second)):
            Path(folder, f"{name}.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in half))
        command = [sys.executable, "-m", "anchorlens", "change", "--first", "first.jsonl", "--second", "second.jsonl"]
        began = time.monotonic()
        output = subprocess.check_output(command, cwd=folder, env=os.environ | {"ANCHORLENS_CACHE": folder})
    ranking = pd.read_csv(io.BytesIO(output), keep_default_na=False)
    print(f"{len(ranking):,} words in {time.monotonic() - began:.0f} s, with {planted or 'nothing'} planted:")
    print(
        ranking[(ranking.index < 5) | (ranking.word == planted)][["word", "novelty", "p_value", "direction", "sense"]]
    )


if __name__ == "__main__":
    default_system = System(open_bundle("roberta-base"))
    check_explanations(default_system)
    check_change(default_system)
    check_discovery("station", donor="species")
    check_discovery()
