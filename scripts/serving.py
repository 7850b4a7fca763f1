"""What the app's benchmarks share: a checkout's server on loopback, and sentences that it has never seen."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from anchorlens.datasets.starter import starter_pairs
from anchorlens.workspace import guests, owner

HERE = Path(__file__).resolve().parents[1]
OWNER_KEY = guests.new_key()
PAGES = ("map", "flips", "results", "method", "usages", "layers", "build")


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    environment: dict[str, str]

    def peak_gigabytes(self) -> float:
        """On Linux."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e9

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def serving(checkout: Path, *flags: str) -> Iterator[Server]:
    """Yield as soon as the port answers."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "anchorlens", "--no-browser", "--port", str(port), *flags]
    with tempfile.TemporaryDirectory() as workspace:
        Path(workspace, owner.KEY_FILE).write_text(OWNER_KEY)
        environment = os.environ | {"ANCHORLENS_DESK": workspace, "PYTHONPATH": str(checkout / "core")}
        process = subprocess.Popen(command, cwd=checkout, env=environment, stdout=subprocess.DEVNULL)
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.02)
            yield Server(port, process.pid, environment)
        finally:
            process.kill()
            process.wait()


def new_pairs() -> Iterator[tuple[str, str]]:
    """Starter pairs with a number in front, so that no cache has either sentence."""
    pairs = starter_pairs().pairs
    for n in count():
        pair = pairs[37 * n % len(pairs)]
        yield f"{n}: {pair.first.marked}", f"{n}: {pair.second.marked}"
