"""A queue in front of a model, so that long work never holds up a typed pair."""

import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

from anchorlens.encoders.spec import Embedding
from anchorlens.text.usage import Usage

Encode = Callable[[Sequence[Usage]], list[Embedding]]
MAX_INTERRUPTIONS = 8  # of one background pass, so that a file still advances in a busy class


class _InterruptedError(Exception):
    """A background pass was broken off, and must be run again."""


@dataclass(eq=False)
class _Request:
    encode: Encode
    usages: Sequence[Usage]
    background: bool
    interruptions: int = 0
    result: Future[list[Embedding]] = field(default_factory=Future)


class RequestQueue:
    """One thread does all the work, since torch would start a pool of threads for each caller."""

    def __init__(self) -> None:
        self._waiting: list[_Request] = []
        self._arrived = threading.Condition()
        self._running: _Request | None = None
        self._thread = threading.Thread(target=self._work, name="model", daemon=True)
        self._thread.start()

    def submit(self, encode: Encode, usages: Sequence[Usage], background: bool = False) -> list[Embedding]:
        """Wait for the embeddings. A background request lets all others go first; those may share a pass."""
        request = _Request(encode, usages, background)
        with self._arrived:
            self._waiting.append(request)
            self._arrived.notify()
        return request.result.result()

    def give_way(self) -> None:
        """The model calls this as it runs. It breaks off a background pass if an urgent request is waiting."""
        running = self._running
        if threading.current_thread() is not self._thread or running is None or not running.background:
            return
        with self._arrived:
            is_wanted = any(not request.background for request in self._waiting)
        if is_wanted and running.interruptions < MAX_INTERRUPTIONS:
            raise _InterruptedError

    def _work(self) -> None:
        while True:
            with self._arrived:
                self._arrived.wait_for(lambda: self._waiting)
                requests = self._next_requests()
                for request in requests:
                    self._waiting.remove(request)
            self._running = requests[0]
            try:
                _serve(requests)
            except _InterruptedError:
                self._running.interruptions += 1
                with self._arrived:
                    self._waiting.insert(0, self._running)
            self._running = None

    def _next_requests(self) -> list[_Request]:
        urgent = [request for request in self._waiting if not request.background]
        if not urgent:
            return self._waiting[:1]
        return [request for request in urgent if request.encode == urgent[0].encode]


def _serve(requests: list[_Request]) -> None:
    """Encode several requests in one pass. An error is raised in its own caller's thread, and in no other."""
    usages: list[Usage] = []
    for request in requests:
        usages += request.usages
    try:
        embeddings = iter(requests[0].encode(usages))
    except _InterruptedError:
        raise
    except Exception as error:
        if len(requests) == 1:
            requests[0].result.set_exception(error)
        else:
            for request in requests:
                _serve([request])
        return
    for request in requests:
        request.result.set_result(list(itertools.islice(embeddings, len(request.usages))))


def small_batches(usages: Sequence[Usage], characters: int) -> Iterator[list[Usage]]:
    """The usages, shortest text first, in batches of at most so many characters or of one text."""
    by_length = sorted(usages, key=lambda usage: (len(usage.text), usage.text))
    batch: list[Usage] = []
    size = 0
    for text, usages_of_text in itertools.groupby(by_length, lambda usage: usage.text):
        if batch and size + len(text) > characters:
            yield batch
            batch = []
            size = 0
        batch += usages_of_text
        size += len(text)
    if batch:
        yield batch
