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
from anchorlens.datasets.corpus import Corpus


def plan(shards: int, repeats: int, words: int) -> str:
    corpus = Corpus(tuple(corpus_sources("wikipedia")[:shards]) * repeats)
    began = time.perf_counter()
    made = make_plan(corpus, words, RunSettings.contexts)
    seconds = time.perf_counter() - began
    return f"{made.vocabulary.corpus_words:,} words of text, {len(made.word):,} usages planned, {seconds:.1f} s"


def feed(words: int) -> str:
    """The host's share of encoding on a GPU: finding spans, tokenising and making batches, with no model run."""
    from anchorlens.anchors.encode import WINDOW_SENTENCES
    from anchorlens.encoders.batching import BATCH_LIMITS, Batcher
    from anchorlens.encoders.encoder import Encoder

    made = make_plan(Corpus(tuple(corpus_sources("wikipedia"))), words, RunSettings.contexts)
    tokenizer = Encoder("roberta-base").tokenizer
    nothing_done = np.zeros(len(made.word), dtype=bool)
    sentences = made.unfinished(nothing_done)
    window = WINDOW_SENTENCES["cuda"]
    limits = BATCH_LIMITS["cuda"]

    began = time.perf_counter()
    tokens = []
    shapes = []
    for start in range(0, len(sentences), window):
        spans, _ = made.spans(sentences[start : start + window], nothing_done)
        batcher = Batcher(tokenizer.rows(spans), tokenizer.special, tokenizer.window)
        row = 0
        while row < len(batcher):
            batch = batcher.take(row, limits)
            row += len(batch.ids)
            tokens.append(batch.tokens)
            shapes.append(batch.ids.shape)
    return (
        f"{sum(tokens):,} tokens in {len(tokens):,} batches of {len(set(shapes))} shapes, "
        f"the median batch {np.median(tokens) / limits.tokens:.0%} full, {time.perf_counter() - began:.1f} s"
    )


def fit(guide_width: int) -> str:
    rng = np.random.default_rng(0)
    anchors = rng.standard_normal((200_000, 1024), np.float32)
    guide = rng.standard_normal((200_000, guide_width), np.float32)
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
    if args.task == "plan":
        result = plan(args.shards, args.repeats, args.words)
    elif args.task == "feed":
        result = feed(args.words)
    else:
        result = fit(args.guide_width)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{result}, peak memory {peak / 1e9:.2f} GB")
