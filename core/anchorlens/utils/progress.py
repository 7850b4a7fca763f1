"""Progress bars on standard error. The latest progress is also kept, for a process that reports it elsewhere."""

import sys
from typing import Any

from tqdm import tqdm

_latest = ("", 0.0)


def report(doing: str, share: float) -> None:
    global _latest
    _latest = doing, min(share, 1.0)


def latest() -> tuple[str, float]:
    return _latest


class _Bar(tqdm):
    def update(self, n: float | None = 1) -> Any:
        shown = super().update(n)
        if not self.disable and self.total and self.n:
            left = self.format_dict["elapsed"] * max(self.total / self.n - 1, 0)
            report(f"{self.desc}, {self.format_interval(left)} left", self.n / self.total)
        return shown


def progress_bar(description: str, total: float | None, unit: str, show: bool = True) -> Any:
    """A tqdm bar. In a log file it prints twice a minute, not ten times a second."""
    if show:
        report(description, 0)
    return _Bar(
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
