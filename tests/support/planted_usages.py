"""A corpus whose usages' vectors are planted: three blocks of dimensions hold the word, the topic and noise."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from anchorlens.anchors.plan import make_plan
from anchorlens.anchors.run import read_run_manifest, topic_word_range
from anchorlens.anchors.sums import RunningSums
from anchorlens.datasets.corpus import find_corpus

BLOCK = 8
WORD, TOPIC, NOISE = (slice(start, start + BLOCK) for start in range(0, 3 * BLOCK, BLOCK))
MANIFEST = read_run_manifest(Path(__file__).parents[1] / "stored/v1/run")


@dataclass
class Planted:
    """`guide` has a row for each of the plan's words. `topics` and `vectors` have one for each usage."""

    plan: object
    guide: np.ndarray
    topics: np.ndarray
    vectors: np.ndarray

    def run(self, vectors=None, batches=1):
        """The usages go into the sums in a random order."""
        vectors = self.vectors if vectors is None else vectors
        sums = RunningSums.empty(self.plan, vectors.shape[1], torch.device("cpu"))
        plan, words = self.plan, self.plan.vocabulary.words
        texts = np.repeat(np.arange(len(plan.usage_bounds) - 1), np.diff(plan.usage_bounds))
        topic_ids = {words[row]: row for row in topic_word_range(plan.vocabulary.counts)}
        _, topics = plan.window(np.arange(texts[-1] + 1), np.zeros(len(plan.word), bool)).split(topic_ids)
        for usages in np.array_split(np.random.default_rng(0).permutation(len(vectors)), batches):
            batch = torch.tensor(vectors[usages], dtype=torch.float32)
            sums.add(usages, plan.word[usages].astype(np.int64), batch, texts[usages], topics)
        return sums.finish(self.plan, MANIFEST)


def planted_usages(folder):
    """Nearly half of the text is "the", so every other word is a topic word. A fifth of those are capitalised."""
    rng = np.random.default_rng(0)
    stems = ["zq" + "".join(letters) for letters in itertools.product("bdfgk", "aeiou", "lmnprv")]
    lines = []
    for _ in range(1200):
        words = [word.title() if rng.random() < 0.2 else word for word in rng.choice(stems, 4).tolist()]
        lines.append(" ".join(f"the {word}" for word in words))
    (folder / "corpus.txt").write_text("\n".join(lines).removeprefix("the "))
    plan = make_plan(find_corpus([folder / "corpus.txt"]), 1000, 100)

    words = plan.vocabulary.words
    by_stem = {word: rng.normal(size=BLOCK) for word in ["the", *stems]}
    guide = np.array([by_stem[word.lower()] for word in words])
    guide /= np.linalg.norm(guide, axis=1, keepdims=True)
    topics = np.zeros((len(plan.word), BLOCK))
    for usage, others in enumerate(other_words(plan, set(words) - {"the"})):
        topics[usage] = guide[others].sum(0) / np.sqrt(max(len(others), 1))
    noise = rng.normal(size=topics.shape) / np.sqrt(BLOCK)
    vectors = np.hstack([guide[plan.word] @ rotation(rng), topics @ rotation(rng), noise])
    return Planted(plan, guide.astype(np.float32), topics, vectors)


def other_words(plan, topic_words):
    """For each usage, the ids of the other topic words in its sentence."""
    ids = {word: index for index, word in enumerate(plan.vocabulary.words)}
    for sentence, (first, last) in enumerate(itertools.pairwise(plan.usage_bounds)):
        present = {ids[word] for word in plan.sentence(sentence).split() if word in topic_words}
        for word in plan.word[first:last]:
            yield sorted(present - {word})


def rotation(rng):
    return np.linalg.qr(rng.normal(size=(BLOCK, BLOCK)))[0]
