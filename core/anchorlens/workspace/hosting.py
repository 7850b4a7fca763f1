"""Serving other people: when the app is shared, and what its guests may do."""

import ipaddress
import os
from dataclasses import dataclass
from pathlib import Path

from anchorlens.datasets.pairfiles.grid import FileLimits
from anchorlens.utils.paths import folders_in

SHARED_VARIABLE = "ANCHORLENS_SHARED"
TYPING_VARIABLE = "ANCHORLENS_TYPING"
MOST_THREADS = 8


@dataclass(frozen=True)
class VisitorLimits:
    """What one visitor may keep."""

    file: FileLimits
    uploads: int
    import_bytes: int


OWNER = VisitorLimits(FileLimits(), 50, 20_000_000)
GUEST = VisitorLimits(FileLimits(2_000_000, 5_000), 5, 2_000_000)


def is_loopback(host: str | None) -> bool:
    """No address at all means every interface."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def asked_to_share() -> bool:
    return os.environ.get(SHARED_VARIABLE, "").lower() not in ("", "0", "false", "no")


def is_shared(address: str | None) -> bool:
    """Whether every visitor to a server that listens on this address is a guest."""
    return asked_to_share() or not is_loopback(address)


def leave_a_core() -> None:
    """Keep a core for visitors' pages. A team of threads that waits for a member who lost theirs wastes them all."""
    from threadpoolctl import threadpool_limits

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    os.environ.setdefault("OMP_NUM_THREADS", str(min(max(1, cores - 1), MOST_THREADS)))  # torch is not loaded yet
    threadpool_limits(1, "blas")


def typing_folders() -> list[Path]:
    """The bundles whose models the host opened to guests."""
    return folders_in(TYPING_VARIABLE)
