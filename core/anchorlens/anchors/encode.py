"""Encoding a plan's usages into running sums. Workers tokenize ahead, and checkpoints are written behind."""

import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from anchorlens.anchors.distributed import ProcessGroup
from anchorlens.anchors.plan import Plan, prepare_window
from anchorlens.anchors.run import topic_word_range
from anchorlens.anchors.sums import RunningSums
from anchorlens.encoders.encoder import Encoder
from anchorlens.io.parallel import parallel_map, process_count
from anchorlens.io.progress import progress_bar
from anchorlens.io.stored import write_arrays

# Sentences tokenized and sorted by length at a time: enough to fill batches of like length.
WINDOW_SENTENCES = {"cpu": 16384, "mps": 16384, "cuda": 32768}
# A round and its write together stay under 15 s, or 2% of a long run.
ROUND_SECONDS = 10.0
ROUND_SHARE = 0.01
MAX_WORKERS = 6
MIN_WIDTH_FOR_THREADS = 128  # a narrower model's steps are so short that its threads would only wait for the workers


def encode_plan(
    plan: Plan,
    encoder: Encoder,
    sums: RunningSums,
    group: ProcessGroup,
    checkpoint: Path | None = None,
    show_progress: bool = False,
) -> None:
    """Add the plan's remaining usages to the main process's sums. That process writes `checkpoint` between rounds."""
    own_sentences = plan.unfinished(sums.done)[group.rank :: group.size]
    batches = add_batches(plan, encoder, sums, own_sentences)
    resumed = int(sums.done.sum())
    remaining = len(plan.word) - resumed
    began = time.monotonic()
    round_seconds = ROUND_SECONDS
    writes: list[Future[None]] = []

    def write_behind() -> None:
        """A round that ends while the last is still being written gets no checkpoint."""
        if checkpoint and all(write.done() for write in writes):
            if writes:
                writes.pop().result()
            writes.append(writer.submit(write_arrays, checkpoint, *sums.snapshot()))

    bar = progress_bar("Encoding", remaining, " usages", show_progress and group.is_main)
    threads = threadpool_limits(1 if encoder.width < MIN_WIDTH_FOR_THREADS else None, "openmp")
    with bar, threads, closing(batches), ThreadPoolExecutor(1) as writer:
        while True:
            has_more = _run_round(batches, round_seconds, bar.update)
            sums.merge(group)
            done = int(sums.done.sum()) - resumed
            bar.update(done - bar.n)
            if group.total(int(has_more)) == 0:
                return
            group.run_on_main(write_behind)
            expected_seconds = (time.monotonic() - began) * remaining / max(done, 1)
            round_seconds = max(ROUND_SECONDS, ROUND_SHARE * expected_seconds)


def _run_round(batches: Iterator[int], seconds: float, advance: Callable[[int], object]) -> bool:
    """Run at least one batch, and stop before one that would end late. False when none is left."""
    batch_began = time.monotonic()
    deadline = batch_began + seconds
    for usage_count in batches:
        advance(usage_count)
        now = time.monotonic()
        if now + (now - batch_began) >= deadline:
            return True
        batch_began = now
    return False


def add_batches(plan: Plan, encoder: Encoder, sums: RunningSums, sentences: np.ndarray) -> Generator[int, None, None]:
    """Add one batch to the sums at each step, and yield its number of usages."""
    size = WINDOW_SENTENCES[encoder.device.type]
    already_done = sums.done.copy()
    windows = (plan.window(sentences[start : start + size], already_done) for start in range(0, len(sentences), size))
    topic_ids = {plan.vocabulary.words[row]: row for row in topic_word_range(plan.vocabulary.counts)}
    prepare = partial(prepare_window, rows_of=encoder.rows, topic_ids=topic_ids)
    processes = min(process_count(len(sentences), 2 * size), MAX_WORKERS)
    for window, rows, topics in parallel_map(prepare, windows, processes):
        for batch, vectors in encoder.run(rows):
            usages = window.usages[batch.spans]
            sums.add(usages, plan.word[usages].astype(np.int64), vectors, window.text[batch.spans], topics)
            sums.tokens += batch.tokens
            yield len(usages)
