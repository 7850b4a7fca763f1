"""What the app offers: its bundles, when it is shared, and what its guests may do."""

import ipaddress
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from anchorlens.bundle.manifest import is_bundle
from anchorlens.bundle.reading import shipped_bundles
from anchorlens.io.paths import builds_folder, folders_in
from anchorlens.io.source import FileLimits

SHARED_VARIABLE = "ANCHORLENS_SHARED"
TYPING_VARIABLE = "ANCHORLENS_TYPING"
PROXY_HEADERS = ("forwarded", "via", "x-real-ip", "x-client-ip", "true-client-ip", "cf-connecting-ip")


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


def is_direct_visit(headers: Mapping[str, str]) -> bool:
    """Whether a request's headers show that it came straight from this machine. No headers show nothing.

    A proxy may rewrite Host and add nothing, but it passes on the browser's Origin.
    """
    values = {name.lower(): value for name, value in headers.items()}
    if any(name in PROXY_HEADERS or name.startswith("x-forwarded-") for name in values):
        return False
    try:
        host = urlsplit(f"//{values.get('host', '')}").hostname
        origin = urlsplit(values["origin"]).hostname if "origin" in values else host
    except ValueError:
        return False
    return is_loopback(host) and is_loopback(origin)


def share_cores() -> None:
    """Let the model's threads sleep between its steps, where they would spin on the cores that pages need."""
    from threadpoolctl import threadpool_limits

    os.environ.setdefault("OMP_WAIT_POLICY", "passive")  # read when torch is imported
    threadpool_limits(1, "blas")


def typing_folders() -> list[Path]:
    """The bundles whose models the host opened to guests."""
    return folders_in(TYPING_VARIABLE)


BUNDLES_VARIABLE = "ANCHORLENS_BUNDLES"


def offered_bundles(built: bool = True) -> dict[str, Path]:
    """Folders by a unique name: those passed to the app, the shipped ones and, with `built`, the Build page's."""
    shipped = {name: folder.resolve() for name, folder in shipped_bundles().items()}
    folders = folders_in(BUNDLES_VARIABLE) + list(shipped.values())
    if built:
        folders += sorted(filter(is_bundle, builds_folder().glob("bundles/[!.]*")))

    offered: dict[str, Path] = {}
    for folder in map(Path.resolve, folders):
        if folder in offered.values():
            continue
        name = folder.name
        while name in offered or (name in shipped and shipped[name] != folder):
            name += "+"
        offered[name] = folder
    return offered
