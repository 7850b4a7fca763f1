"""Spreading work over processes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

MAX_PROCESSES = 16
IDLE_SECONDS = 60  # after which a worker ends, so that none outlives a parent that was killed
_KEPT: list[Callable[[Any], Any]] = []  # a worker is sent its function once, since that may hold a whole tokenizer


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

    with ProcessPoolExecutor(processes, timeout=IDLE_SECONDS, initializer=_keep, initargs=(function,)) as pool:
        pending: deque = deque()
        for item in items:
            pending.append(pool.submit(_call_kept, item))
            if len(pending) > processes:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _keep(function: Callable[[Any], Any]) -> None:
    _KEPT.append(function)


def _call_kept(item: Any) -> Any:
    return _KEPT[0](item)
