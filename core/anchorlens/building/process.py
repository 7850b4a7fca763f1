"""A build's process. It outlives the page and the app, so they speak through files in the order's folder."""

import json
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from anchorlens.building.job import BuildJob, job_folders
from anchorlens.errors import AnchorlensError
from anchorlens.utils.files import atomic_file, writing

LOCK, CANCEL, STATUS, LOG = ".lock", "cancel", "status.json", "log.txt"

_STARTED: dict[Path, subprocess.Popen[bytes]] = {}  # a process takes a moment to reach its lock
_STARTING = threading.Lock()


@dataclass(frozen=True)
class Status:
    """`state` is running, done, failed, cancelled or killed. `said` is the work in hand, or why it failed."""

    state: str = "running"
    said: str = "Starting"
    share: float = 0.0

    def save(self, folder: Path) -> None:
        with atomic_file(folder / STATUS) as scratch:
            scratch.write_text(json.dumps(asdict(self)), encoding="utf-8")


def is_running(folder: Path) -> bool:
    """The system frees a process's lock however it ends."""
    if folder in _STARTED and _STARTED[folder].poll() is None:
        return True
    try:
        with FileLock(folder / LOCK, timeout=0.05):  # another page may be looking too
            return False
    except Timeout:
        return True


def status_of(order: BuildJob) -> Status:
    running, status = is_running(order.folder), Status()
    with suppress(OSError, ValueError, TypeError):
        status = Status(**json.loads((order.folder / STATUS).read_text(encoding="utf-8")))
    if running:
        return status if status.state == "running" else Status(said="Finishing", share=1.0)
    if status.state == "running":
        return Status("cancelled" if (order.folder / CANCEL).exists() else "killed", status.said, status.share)
    return status


def start(order: BuildJob) -> None:
    """Start or resume a build. One runs at a time."""
    with _STARTING, writing(order.folder):
        for folder in filter(is_running, job_folders()):
            raise AnchorlensError(f"{folder.name} is being built. Wait for it, or cancel it.")
        order.save()
        (order.folder / CANCEL).unlink(missing_ok=True)
        Status().save(order.folder)
        with (order.folder / LOG).open("wb") as log:
            _STARTED[order.folder] = subprocess.Popen(
                [sys.executable, "-P", "-m", "anchorlens.cli.worker", str(order.folder)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )


def cancel(order: BuildJob) -> None:
    with writing(order.folder):
        (order.folder / CANCEL).touch()


def remove(order: BuildJob) -> None:
    """Delete a build with its bundle, and with its run unless that was borrowed or another build borrows it."""
    if is_running(order.folder):
        raise AnchorlensError(f"{order.name} is being built. Cancel it first.")
    others = []
    for folder in set(job_folders()) - {order.folder}:
        with suppress(AnchorlensError):
            other = BuildJob.load(folder)
            others += [str(other.run), *other.guides.values()]
    own_run = not isinstance(order.anchors, str) and str(order.run) not in others
    for folder in (order.bundle, *[order.run] * own_run, order.folder):
        shutil.rmtree(folder, ignore_errors=True)
