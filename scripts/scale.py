"""Time planning, tokenising and fitting at the paper's scale. docs/performance.md gives the commands and figures."""

import argparse
import resource
import sys
import time

import numpy as np

import anchorlens
from anchorlens.anchors.plan import make_plan
from anchorlens.anchors.run import RunSettings
from anchorlens.datasets.corpora import corpus_sources
from anchorlens.text.corpus import Corpus


def plan(shards: int, repeats: int, words: int) -> str:
    corpus = Corpus(tuple(corpus_sources("wikipedia")[:shards]) * repeats)
    began = time.perf_counter()
    made = make_plan(corpus, words, RunSettings.contexts)
    seconds = time.perf_counter() - began
    return f"{made.vocabulary.corpus_words:,} words of text, {len(made.word):,} usages planned, {seconds:.1f} s"


def feed(words: int) -> str:
    """The host's share of encoding on a GPU: finding spans, tokenising and making batches, with no model run."""
    from anchorlens.anchors.encode import WINDOW_SENTENCES
    from anchorlens.encoders.batching import Batcher
    from anchorlens.encoders.encoder import BATCH_TOKENS, Encoder

    made = make_plan(Corpus(tuple(corpus_sources("wikipedia"))), words, RunSettings.contexts)
    tokens, nothing = Encoder("roberta-base").tokens, np.zeros(len(made.word), dtype=bool)
    sentences, size = made.unfinished(nothing), WINDOW_SENTENCES["cuda"]
    began, batches = time.perf_counter(), []
    for start in range(0, len(sentences), size):
        batcher, row = Batcher(tokens.rows(made.spans(sentences[start : start + size], nothing)[0]), tokens, 0), 0
        while row < len(batcher):
            batch = batcher.take(row, BATCH_TOKENS["cuda"])
            row += len(batch.ids)
            batches.append(batch.tokens)
    return f"{sum(batches):,} tokens in {len(batches):,} batches, {time.perf_counter() - began:.1f} s"


def fit(guide_width: int) -> str:
    rng = np.random.default_rng(0)
    anchors, guide = (rng.standard_normal((200_000, width), np.float32) for width in (1024, guide_width))
    began = time.perf_counter()
    anchorlens.fit(anchors, guide)
    return f"200,000 x 1024 anchors, guide {guide_width} wide, {time.perf_counter() - began:.1f} s"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=("plan", "feed", "fit"))
    parser.add_argument("--shards", type=int, default=10, help="of the reference corpus's ten")
    parser.add_argument("--repeats", type=int, default=1, help="read the shards so many times over")
    parser.add_argument("--words", type=int, default=RunSettings.words)
    parser.add_argument("--guide-width", type=int, default=300)
    args = parser.parse_args()
    tasks = {
        "plan": lambda: plan(args.shards, args.repeats, args.words),
        "feed": lambda: feed(args.words),
        "fit": lambda: fit(args.guide_width),
    }
    result = tasks[args.task]()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{result}, peak memory {peak / 1e9:.2f} GB")
