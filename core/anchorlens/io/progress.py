"""Progress bars on standard error. The latest progress is also kept, for a process that reports it elsewhere."""

import sys
from typing import Any, NamedTuple

from tqdm import tqdm


class Progress(NamedTuple):
    """The work in hand, and how far it has come from 0 to 1."""

    stage: str
    share: float


_latest = Progress("", 0.0)


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def report(stage: str, share: float) -> None:
    global _latest
    _latest = Progress(stage, min(share, 1.0))


def latest() -> Progress:
    return _latest


class _ReportingBar(tqdm):
    def update(self, n: float | None = 1) -> Any:
        shown = super().update(n)
        if not self.disable and self.total and self.n:
            seconds_left = self.format_dict["elapsed"] * max(self.total / self.n - 1, 0)
            report(f"{self.desc}, {self.format_interval(seconds_left)} left", self.n / self.total)
        return shown


def progress_bar(description: str, total: float | None, unit: str, show: bool = True) -> Any:
    """A tqdm bar. In a log file it prints twice a minute, not ten times a second."""
    if show:
        report(description, 0)
    return _ReportingBar(
        desc=description,
        total=total,
        unit=unit,
        unit_scale=total is None or total >= 10_000,
        disable=not show,
        file=sys.stderr,
        mininterval=0.2 if sys.stderr.isatty() else 30,
        maxinterval=60,
        smoothing=0.05,
    )
