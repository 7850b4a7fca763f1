"""Encoding a plan into a tally, in rounds that each end at a checkpoint."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from anchorlens.anchors.checkpoint import RunningSums
from anchorlens.anchors.distributed import ProcessGroup
from anchorlens.anchors.plan import Plan
from anchorlens.encoders.encoder import Encoder
from anchorlens.encoders.tokens import Rows
from anchorlens.utils.progress import progress_bar

# Sentences tokenised and sorted by length at a time: enough to fill batches of like length.
WINDOW_SENTENCES = {"cpu": 4096, "mps": 4096, "cuda": 32768}
# A round and its write together stay under 15 s, or 2% of a long run.
ROUND_SECONDS = 10.0
ROUND_SHARE = 0.01


def encode_plan(
    plan: Plan,
    encoder: Encoder,
    tally: RunningSums,
    team: ProcessGroup,
    checkpoint: Callable[[], None] = lambda: None,
    show_progress: bool = False,
) -> None:
    """Add the plan's remaining usages to the leader's tally. The leader calls `checkpoint` between rounds."""
    steps = _steps(plan, encoder, tally, plan.unfinished(tally.done)[team.rank :: team.size])
    began, before, seconds = time.monotonic(), int(tally.done.sum()), ROUND_SECONDS
    with progress_bar("Encoding", len(plan.word) - before, " usages", show_progress and team.leads) as bar:
        while True:
            more = _take_steps(steps, seconds, bar.update)
            tally.merge(team)
            done = int(tally.done.sum()) - before
            bar.update(done - bar.n)
            if not team.total(torch.tensor(int(more), device=team.device)):
                return
            team.from_leader(checkpoint)
            expected = (time.monotonic() - began) * (len(plan.word) - before) / max(done, 1)
            seconds = max(ROUND_SECONDS, ROUND_SHARE * expected)


def _take_steps(steps: Iterator[int], seconds: float, advance: Callable[[int], object]) -> bool:
    """Take at least one step, and stop before one that would end late. False when none is left."""
    began = last = time.monotonic()
    for usages in steps:
        advance(usages)
        now = time.monotonic()
        if now + (now - last) >= began + seconds:
            return True
        last = now
    return False


def _steps(plan: Plan, encoder: Encoder, tally: RunningSums, sentences: np.ndarray) -> Iterator[int]:
    """Add one batch at each step, while a thread tokenises the next window."""
    size, done = WINDOW_SENTENCES[encoder.device.type], tally.done.copy()

    def prepare(start: int) -> tuple[Rows, np.ndarray]:
        spans, usages = plan.spans(sentences[start : start + size], done)
        return encoder.tokens.rows(spans), usages

    with ThreadPoolExecutor(1) as ahead:
        coming = None
        for start in range(0, len(sentences), size):
            rows, usages = coming.result() if coming else prepare(start)
            if start + size < len(sentences):
                coming = ahead.submit(prepare, start + size)
            for batch, vectors in encoder.run(rows):
                added = usages[batch.spans]
                tally.add(added, plan.word[added], vectors, batch.tokens)
                yield len(added)
