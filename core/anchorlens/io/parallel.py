"""Spreading work over processes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

MAX_PROCESSES = 16
IDLE_SECONDS = 60  # after which a worker ends, so that none outlives a parent that was killed


def process_count(work: float, work_a_process: float) -> int:
    """As many as the cores allow, and as have enough to do to pay for their start."""
    from joblib import cpu_count

    return max(1, min(cpu_count(), MAX_PROCESSES, int(work / work_a_process)))


def parallel_map(function: Callable[[T], R], items: Iterable[T], processes: int) -> Iterator[R]:
    """Results in order, with only a few made ahead. Unlike multiprocessing, loky does not rerun the user's script."""
    if processes == 1:
        yield from map(function, items)
        return
    from joblib.externals.loky import ProcessPoolExecutor

    with ProcessPoolExecutor(processes, timeout=IDLE_SECONDS) as pool:
        pending: deque = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > processes:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
