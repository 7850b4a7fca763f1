"""The process behind the Build page: it runs an order's commands, and reports in the order's folder."""

import os
import shutil
import sys
import threading
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from anchorlens.building.job import BuildJob
from anchorlens.building.process import CANCEL, LOCK, Status
from anchorlens.cli.main import run_command
from anchorlens.errors import AnchorlensError
from anchorlens.utils import progress
from anchorlens.utils.files import PARTIAL

REPORT_SECONDS = 0.5


def _watch(folder: Path, step: list[str], finished: threading.Event) -> None:
    while not finished.wait(REPORT_SECONDS):
        if (folder / CANCEL).exists():
            os._exit(1)  # every write is atomic, and the model would not hear a gentler request for a while
        doing, share = progress.latest()
        with suppress(AnchorlensError):
            Status("running", ": ".join(filter(None, (step[0], doing))), share).save(folder)


def work(order: BuildJob) -> Status:
    for leftover in order.bundle.parent.glob(f".{order.name}.*{PARTIAL}"):
        shutil.rmtree(leftover, ignore_errors=True)
    step, finished = ["Starting"], threading.Event()
    watcher = threading.Thread(target=_watch, args=(order.folder, step, finished), daemon=True)
    watcher.start()
    try:
        for number, (title, words) in enumerate((commands := order.commands()).items(), 1):
            step[0] = f"Step {number} of {len(commands)}, {title.lower()}"
            progress.report("", 0)
            run_command(words)
    except AnchorlensError as error:
        return Status("failed", str(error))
    finally:
        finished.set()
        watcher.join()
    return Status("done", "", 1.0)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    with FileLock(folder / LOCK, timeout=10):
        work(BuildJob.load(folder)).save(folder)
