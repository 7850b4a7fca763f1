"""The process behind the Build page: it runs a job's commands, and reports in the job's folder."""

import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from anchorlens.building.job import BuildJob
from anchorlens.building.process import CANCEL, WORKER_LOCK, JobStatus
from anchorlens.cli.main import run_command
from anchorlens.errors import AnchorlensError
from anchorlens.utils import progress

REPORT_SECONDS = 0.5


class Watcher(threading.Thread):
    """Saves the job's progress, and ends the process when the job is cancelled."""

    def __init__(self, folder: Path) -> None:
        super().__init__(daemon=True)
        self.step = "Starting"
        self._folder = folder
        self._finished = threading.Event()

    def run(self) -> None:
        while not self._finished.wait(REPORT_SECONDS):
            if (self._folder / CANCEL).exists():
                os._exit(1)  # every write is atomic, and the model would not hear a gentler request for a while
            stage, share = progress.latest()
            message = f"{self.step}: {stage}" if stage else self.step
            with suppress(AnchorlensError):
                JobStatus("running", message, share).save(self._folder)

    def finish(self) -> None:
        self._finished.set()
        self.join()


def work(job: BuildJob) -> JobStatus:
    watcher = Watcher(job.folder)
    watcher.start()
    try:
        commands = job.commands()
        for number, (title, words) in enumerate(commands.items(), 1):
            watcher.step = f"Step {number} of {len(commands)}, {title.lower()}"
            progress.report("", 0)
            run_command(words)
    except AnchorlensError as error:
        return JobStatus("failed", str(error))
    finally:
        watcher.finish()
    return JobStatus("done", "", 1.0)


if __name__ == "__main__":
    job_folder = Path(sys.argv[1])
    with FileLock(job_folder / WORKER_LOCK, timeout=10):
        work(BuildJob.load(job_folder)).save(job_folder)
