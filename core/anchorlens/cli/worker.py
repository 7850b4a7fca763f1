"""The process behind the Build page: it runs a job's commands, and reports in the job's folder."""

import os
import sys
import threading
import traceback
import warnings
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from anchorlens.building.job import BuildJob
from anchorlens.building.process import CANCEL, WORKER_LOCK, JobStatus
from anchorlens.cli.main import run_command
from anchorlens.cli.output import note
from anchorlens.errors import AnchorlensError, first_sentence
from anchorlens.utils import progress

REPORT_SECONDS = 0.5


class Watcher(threading.Thread):
    """Saves the job's progress, and ends the process when the job is cancelled."""

    def __init__(self, folder: Path) -> None:
        super().__init__(daemon=True)
        self.step = "Starting"
        self.warnings: tuple[str, ...] = ()
        self._folder = folder
        self._finished = threading.Event()

    def run(self) -> None:
        while not self._finished.wait(REPORT_SECONDS):
            if (self._folder / CANCEL).exists():
                os._exit(1)  # every write is atomic, and the model would not hear a gentler request for a while
            stage, share = progress.latest()
            message = f"{self.step}: {stage}" if stage else self.step
            with suppress(AnchorlensError):
                JobStatus("running", message, share, self.warnings).save(self._folder)

    def keep_warning(self, message: Warning | str, category: type[Warning], *place: object, **more: object) -> None:
        """The log gets them all. The page gets those meant for users, and not a library's notes to programmers."""
        note(str(message))
        if category is UserWarning and str(message) not in self.warnings:
            self.warnings += (str(message),)

    def finish(self) -> None:
        self._finished.set()
        self.join()


def work(job: BuildJob) -> JobStatus:
    watcher = Watcher(job.folder)
    warnings.showwarning = watcher.keep_warning
    watcher.start()
    try:
        commands = job.commands()
        for number, (title, words) in enumerate(commands.items(), 1):
            watcher.step = f"Step {number} of {len(commands)}, {title.lower()}"
            progress.report("", 0)
            run_command(words)
    except AnchorlensError as error:
        return JobStatus("failed", str(error), warnings=watcher.warnings)
    except Exception as error:
        traceback.print_exc()
        return JobStatus("failed", f"Something unexpected went wrong: {first_sentence(error)}. The log has more.")
    finally:
        watcher.finish()
    return JobStatus("done", "", 1.0, watcher.warnings)


if __name__ == "__main__":
    job_folder = Path(sys.argv[1])
    with FileLock(job_folder / WORKER_LOCK, timeout=10):
        work(BuildJob.load(job_folder)).save(job_folder)
