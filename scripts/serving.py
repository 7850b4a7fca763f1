"""What the app's benchmarks share: a server on loopback, and sentences that it has never seen."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count

from anchorlens.datasets.starter import starter_pairs

PAGES = ("map", "flips", "results", "method", "usages", "layers", "build")


@contextmanager
def server(*flags: str) -> Iterator[tuple[int, int]]:
    """Yield the port and the process id, as soon as the port answers."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "anchorlens", "--no-browser", "--port", str(port), *flags]
    with tempfile.TemporaryDirectory() as workspace:
        environment = os.environ | {"ANCHORLENS_DESK": workspace}
        process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.02)
            yield port, process.pid
        finally:
            process.kill()


def new_pairs() -> Iterator[tuple[str, str]]:
    """Starter pairs with a number in front, so that no cache has either sentence."""
    pairs = starter_pairs().pairs
    for n in count():
        pair = pairs[37 * n % len(pairs)]
        yield f"{n}: {pair.first.marked}", f"{n}: {pair.second.marked}"
