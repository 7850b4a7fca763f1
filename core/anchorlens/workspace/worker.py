"""The process behind a job: it loads the order, calls the library, and reports in the job's folder."""

import _thread
import os
import signal
import sys
import threading
import traceback
import warnings
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from anchorlens.building.pipeline import build
from anchorlens.errors import AnchorlensError, first_sentence
from anchorlens.io import progress
from anchorlens.workspace import builds, sweeps
from anchorlens.workspace.jobs import CANCEL, WORKER_LOCK, JobStatus

REPORT_SECONDS = 0.5
CANCEL_SECONDS = 3


class Watcher(threading.Thread):
    """Saves the job's progress, and ends the process when the job is cancelled."""

    def __init__(self, folder: Path) -> None:
        super().__init__(daemon=True)
        self.warnings: tuple[str, ...] = ()
        self._folder = folder
        self._finished = threading.Event()

    def run(self) -> None:
        while not self._finished.wait(REPORT_SECONDS):
            if (self._folder / CANCEL).exists():
                _thread.interrupt_main()  # so that a download clears its partial file
                if not self._finished.wait(CANCEL_SECONDS):
                    os._exit(1)  # every write is atomic
                return
            stage, share = progress.latest()
            with suppress(AnchorlensError):
                JobStatus("running", stage or "Starting", share, self.warnings).save(self._folder)

    def keep_warning(self, message: Warning | str, category: type[Warning], *place: object, **more: object) -> None:
        """The log gets them all. The page gets those meant for users, and not a library's notes to programmers."""
        progress.note(str(message))
        if category is UserWarning and str(message) not in self.warnings:
            self.warnings += (str(message),)

    def finish(self) -> None:
        self._finished.set()
        self.join()


def work(folder: Path) -> JobStatus:
    watcher = Watcher(folder)
    warnings.showwarning = watcher.keep_warning
    watcher.start()
    try:
        if (folder / builds.ORDER).exists():
            build(builds.Build.load(folder).remaining(), progress.report)
        else:
            sweeps.Sweep.load(folder).run()
    except KeyboardInterrupt:
        return JobStatus("cancelled", warnings=watcher.warnings)
    except AnchorlensError as error:
        return JobStatus("failed", str(error), warnings=watcher.warnings)
    except Exception as error:
        traceback.print_exc()
        return JobStatus("failed", f"Something unexpected went wrong: {first_sentence(error)}. The log has more.")
    finally:
        watcher.finish()
    return JobStatus("done", "", 1.0, watcher.warnings)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # the app may have been started with it ignored
    job_folder = Path(sys.argv[1])
    with FileLock(job_folder / WORKER_LOCK, timeout=10):
        work(job_folder).save(job_folder)
