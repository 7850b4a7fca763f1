"""A build job's process. It outlives the page and the app, so they speak through files in the job's folder."""

import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import msgspec
from filelock import FileLock, Timeout

from anchorlens.anchors.run import is_run, remove_run
from anchorlens.building.job import BuildJob, Extraction, job_folders, runs_folder
from anchorlens.building.output import remove_bundle
from anchorlens.errors import AnchorlensError
from anchorlens.utils.files import LOCK, remove_abandoned_scratch, write_file, writing

WORKER_MODULE = "anchorlens.cli.worker"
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


def status_of(job: BuildJob) -> JobStatus:
    running = is_running(job.folder)
    status = JobStatus()
    with suppress(OSError, msgspec.DecodeError):
        status = msgspec.json.decode((job.folder / STATUS).read_bytes(), type=JobStatus)
    if running and status.state != "running":
        return JobStatus("running", "Finishing", 1.0)
    if not running and status.state == "running":
        _clear_scratch(job)
        cancelled = (job.folder / CANCEL).exists()
        return JobStatus("cancelled" if cancelled else "killed", status.message, status.share, status.warnings)
    return status


def log_of(job: BuildJob) -> str:
    """The end of the latest attempt's log, with each progress bar as it was left."""
    path = job.folder / LOG
    if not path.is_file():
        return ""
    lines = path.read_bytes().decode(errors="replace").replace("\r\n", "\n").strip().split("\n")
    return "\n".join(line.rpartition("\r")[2] for line in lines[-LOG_LINES_SHOWN:])


def _clear_scratch(job: BuildJob) -> None:
    for folder in (job.folder, job.run, job.bundle, job.bundle.parent):
        remove_abandoned_scratch(folder)


def start(job: BuildJob) -> None:
    """Start a job, resume it, or go on with it under changed settings. One runs at a time."""
    with _STARTING, writing(job.folder):
        if running := [folder for folder in job_folders() if is_running(folder)]:
            raise AnchorlensError(f"{running[0].name} is being built. Wait for it, or cancel it.")
        if job.folder in job_folders():
            _drop_outdated_runs(BuildJob.load(job.folder), job)
        job.save()
        (job.folder / CANCEL).unlink(missing_ok=True)
        JobStatus().save(job.folder)
        with (job.folder / LOG).open("wb") as log:
            _STARTED[job.folder] = subprocess.Popen(
                [sys.executable, "-P", "-m", WORKER_MODULE, str(job.folder)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                **detached_process_options(),
            )


def _drop_outdated_runs(old: BuildJob, new: BuildJob) -> None:
    """Anchors that were made with other settings cannot be resumed."""
    outdated = _runs_used_by(old) - _runs_used_by(new)
    if isinstance(new.anchors, Extraction) and new.anchors != old.anchors:
        if is_run(new.run) and new.run.resolve() in _runs_of_other_jobs(new):
            raise AnchorlensError(f"Another build uses the anchors of {new.name}. Start a new build for new anchors.")
        outdated.add(new.run.resolve())
    _release(outdated, new)


def detached_process_options() -> dict[str, Any]:
    """What lets a process go on when the app's terminal is closed or interrupted."""
    if sys.platform == "win32":  # it ignores start_new_session
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def cancel(job: BuildJob) -> None:
    with writing(job.folder):
        (job.folder / CANCEL).touch()


def remove(job: BuildJob) -> None:
    """Delete a job with its bundle, and the builds' runs that it was the last to use. A user's own run stays."""
    if is_running(job.folder):
        raise AnchorlensError(f"{job.name} is being built. Cancel it first.")
    with writing(job.folder):
        (job.bundle / LOCK).unlink(missing_ok=True)
        remove_bundle(job.bundle)
        _release(_runs_used_by(job), job)
    shutil.rmtree(job.folder, ignore_errors=True)


def _release(runs: set[Path], job: BuildJob) -> None:
    """Delete those of the runs that no other job uses."""
    for run in runs - _runs_of_other_jobs(job):
        remove_run(run)


def _runs_used_by(job: BuildJob) -> set[Path]:
    """The builds' runs among its anchors and guides."""
    folders = {Path(source).resolve() for source in [str(job.run), *job.guides.values()]}
    return {folder for folder in folders if folder.parent == runs_folder().resolve()}


def _runs_of_other_jobs(job: BuildJob) -> set[Path]:
    runs = set()
    for folder in job_folders():
        if folder != job.folder:
            runs.add((runs_folder() / folder.name).resolve())  # even if its order is damaged
            with suppress(AnchorlensError):
                runs |= _runs_used_by(BuildJob.load(folder))
    return runs
