"""Taking turns at a model, so that long work never holds up a typed pair."""

import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from typing import NamedTuple

from anchorlens.encoders.spec import Embedding
from anchorlens.text.usage import Usage

Read = Callable[[Sequence[Usage]], list[Embedding]]
MOST_TOGETHER = 6


class _Request(NamedTuple):
    read: Read
    usages: Sequence[Usage]
    patient: bool
    result: Future[list[Embedding]]


class RequestQueue:
    """One thread does all the work, since torch would start a team of threads for each caller."""

    def __init__(self) -> None:
        self._waiting: list[_Request] = []
        self._arrived = threading.Condition()
        threading.Thread(target=self._work, name="model", daemon=True).start()

    def take(self, read: Read, usages: Sequence[Usage], patient: bool = False) -> list[Embedding]:
        """Wait for the readings. A patient request lets all others go first; those may share a pass."""
        request = _Request(read, usages, patient, Future())
        with self._arrived:
            self._waiting.append(request)
            self._arrived.notify()
        return request.result.result()

    def _work(self) -> None:
        while True:
            with self._arrived:
                self._arrived.wait_for(lambda: self._waiting)
                first = min(self._waiting, key=lambda request: request.patient)
                alike = [r for r in self._waiting if r.read == first.read and not r.patient][:MOST_TOGETHER] or [first]
                self._waiting = [request for request in self._waiting if request not in alike]
            _serve(alike)


def _serve(requests: list[_Request]) -> None:
    try:
        embeddings = iter(requests[0].read([usage for request in requests for usage in request.usages]))
    except Exception as error:  # raised again in its own caller's thread, and in no other
        if len(requests) == 1:
            requests[0].result.set_exception(error)
        else:
            for request in requests:
                _serve([request])
    else:
        for request in requests:
            request.result.set_result(list(itertools.islice(embeddings, len(request.usages))))


def small_batches(usages: Sequence[Usage], characters: int) -> Iterator[list[Usage]]:
    """The usages, shortest text first, in parts of at most so many characters or of one text."""
    part: list[Usage] = []
    size = 0
    for text, group in itertools.groupby(sorted(usages, key=lambda u: (len(u.text), u.text)), lambda u: u.text):
        if part and size + len(text) > characters:
            yield part
            part, size = [], 0
        part += group
        size += len(text)
    if part:
        yield part
