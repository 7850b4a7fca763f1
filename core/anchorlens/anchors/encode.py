"""Encoding a plan's usages into running sums, in rounds that each end at a checkpoint."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from anchorlens.anchors.checkpoint import RunningSums
from anchorlens.anchors.distributed import ProcessGroup
from anchorlens.anchors.plan import Plan
from anchorlens.encoders.encoder import Encoder
from anchorlens.encoders.tokens import TokenRows
from anchorlens.utils.progress import progress_bar

# Sentences tokenized and sorted by length at a time: enough to fill batches of like length.
WINDOW_SENTENCES = {"cpu": 4096, "mps": 4096, "cuda": 32768}
# A round and its write together stay under 15 s, or 2% of a long run.
ROUND_SECONDS = 10.0
ROUND_SHARE = 0.01


def encode_plan(
    plan: Plan,
    encoder: Encoder,
    sums: RunningSums,
    group: ProcessGroup,
    checkpoint: Callable[[], None] = lambda: None,
    show_progress: bool = False,
) -> None:
    """Add the plan's remaining usages to the main process's sums. That process calls `checkpoint` between rounds."""
    own_sentences = plan.unfinished(sums.done)[group.rank :: group.size]
    batches = add_batches(plan, encoder, sums, own_sentences)
    resumed = int(sums.done.sum())
    remaining = len(plan.word) - resumed
    began = time.monotonic()
    round_seconds = ROUND_SECONDS
    with progress_bar("Encoding", remaining, " usages", show_progress and group.is_main) as bar:
        while True:
            has_more = _run_round(batches, round_seconds, bar.update)
            sums.merge(group)
            done = int(sums.done.sum()) - resumed
            bar.update(done - bar.n)
            if group.total(int(has_more)) == 0:
                return
            group.run_on_main(checkpoint)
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


def add_batches(plan: Plan, encoder: Encoder, sums: RunningSums, sentences: np.ndarray) -> Iterator[int]:
    """Add one batch to the sums at each step, and yield its number of usages. A thread tokenizes the next window."""
    size = WINDOW_SENTENCES[encoder.device.type]
    already_done = sums.done.copy()

    def tokenize(start: int) -> tuple[TokenRows, np.ndarray]:
        spans, usages = plan.spans(sentences[start : start + size], already_done)
        return encoder.rows(spans), usages

    with ThreadPoolExecutor(1) as thread:
        next_window = None
        for start in range(0, len(sentences), size):
            rows, usages = next_window.result() if next_window else tokenize(start)
            if start + size < len(sentences):
                next_window = thread.submit(tokenize, start + size)
            for batch, vectors in encoder.run(rows):
                added = usages[batch.spans]
                sums.add(added, plan.word[added], vectors, batch.tokens)
                yield len(added)
