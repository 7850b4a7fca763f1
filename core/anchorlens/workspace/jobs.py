"""Work in a process of its own, which outlives the page and the app. They speak through files in the job's folder."""

import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import msgspec
from filelock import FileLock, Timeout

from anchorlens.errors import AnchorlensError
from anchorlens.io.files import write_file, writing

WORKER_MODULE = "anchorlens.workspace.worker"
WORKER_LOCK = ".lock"
CANCEL = "cancel"
STATUS = "status.json"
LOG = "log.txt"
LOG_LINES_SHOWN = 40

_STARTED: dict[Path, subprocess.Popen[bytes]] = {}  # a process takes a moment to reach its lock
_STARTING = threading.Lock()


class JobStatus(msgspec.Struct, frozen=True):
    """`message` is the work in hand, or why it failed. `warnings` say why its bundle may be poor."""

    state: Literal["running", "done", "failed", "cancelled", "killed"] = "running"
    message: str = msgspec.field(default="Starting", name="said")
    share: float = 0.0
    warnings: tuple[str, ...] = ()

    def save(self, folder: Path) -> None:
        write_file(folder / STATUS, msgspec.json.encode(self))


def is_running(folder: Path) -> bool:
    """The system frees a process's lock however it ends."""
    if folder in _STARTED and _STARTED[folder].poll() is None:
        return True
    try:
        with FileLock(folder / WORKER_LOCK, timeout=0.05):  # another page may be looking too
            return False
    except Timeout:
        return True


def status_of(folder: Path) -> JobStatus:
    running = is_running(folder)
    status = JobStatus()
    with suppress(OSError, msgspec.DecodeError):
        status = msgspec.json.decode((folder / STATUS).read_bytes(), type=JobStatus)
    if running and status.state != "running":
        return JobStatus("running", "Finishing", 1.0)
    if not running and status.state == "running":
        return msgspec.structs.replace(status, state="cancelled" if (folder / CANCEL).exists() else "killed")
    return status


def log_of(folder: Path) -> str:
    """The end of the latest attempt's log, with each progress bar as it was left."""
    path = folder / LOG
    if not path.is_file():
        return ""
    lines = path.read_bytes().decode(errors="replace").replace("\r\n", "\n").strip().split("\n")
    return "\n".join(line.rpartition("\r")[2] for line in lines[-LOG_LINES_SHOWN:])


def start(folder: Path, write_order: Callable[[], None] = lambda: None) -> None:
    """Start or resume the job whose order is in a folder. One job of a kind runs at a time."""
    with _STARTING, writing(folder):
        if running := [other for other in folder.parent.glob("[!.]*/") if is_running(other)]:
            raise AnchorlensError(f"{running[0].name} is still running. Wait for it, or cancel it.")
        write_order()
        (folder / CANCEL).unlink(missing_ok=True)
        JobStatus().save(folder)
        with (folder / LOG).open("wb") as log:
            _STARTED[folder] = subprocess.Popen(
                [sys.executable, "-P", "-m", WORKER_MODULE, str(folder)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                **_detached(),
            )


def _detached() -> dict[str, Any]:
    """What lets a process go on when the app's terminal is closed or interrupted."""
    if sys.platform == "win32":  # it ignores start_new_session
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def cancel(folder: Path) -> None:
    with writing(folder):
        (folder / CANCEL).touch()


def orders_in(parent: Path, name: str) -> list[Path]:
    """The folders that hold an order of this name, the latest first."""
    orders = sorted(parent.glob(f"*/{name}"), key=lambda path: path.stat().st_mtime, reverse=True)
    return [path.parent for path in orders]
