"""What `doctor` looks at: versions, devices and folders. None of it needs the network, a bundle or gensim."""

import os
import platform
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path

from anchorlens.bundle.reading import DEFAULT_BUNDLE, Bundle, shipped_bundles
from anchorlens.errors import AnchorlensError, first_sentence
from anchorlens.io.paths import cache_folder, data_folder, workspace_folder

MIN_FREE_BYTES = 1e9
# Named one by one, so that no token or password reaches a bug report.
SHOWN_VARIABLES = ("HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "CUDA_VISIBLE_DEVICES", "OMP_NUM_THREADS")


@dataclass
class Installation:
    """The field names are the keys of `anchorlens doctor --json`."""

    versions: dict[str, str] = field(default_factory=dict)
    devices: dict[str, str] = field(default_factory=dict)
    folders: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def inspect_installation() -> Installation:
    installation = Installation()
    _add_versions(installation)
    try:
        _add_devices(installation)
    except Exception as error:  # a broken torch fails in many ways, and this report is for just that case
        installation.problems.append(f"torch cannot be used: {first_sentence(error)}.")
    _add_folders(installation)
    _add_bundles(installation)
    for name, value in sorted(os.environ.items()):
        if name.startswith("ANCHORLENS_") or name in SHOWN_VARIABLES:
            installation.settings[name] = value
    return installation


def _add_versions(installation: Installation) -> None:
    installation.versions["python"] = f"{platform.python_version()} on {platform.platform()}"
    for package in ["anchorlens", *_required_packages()]:
        try:
            installation.versions[package] = version(package)
        except PackageNotFoundError:
            installation.versions[package] = "not installed"
            installation.problems.append(f"The package {package} is not installed. Install Anchorlens with pip.")


def _required_packages() -> list[str]:
    try:
        requirements = requires("anchorlens") or []
    except PackageNotFoundError:
        return []
    return [re.split(r"[^\w.-]", line)[0] for line in requirements if "extra ==" not in line]


def _add_devices(installation: Installation) -> None:
    import torch

    from anchorlens.encoders import devices

    present = [torch.device("cpu")]
    present += [torch.device("cuda", index) for index in range(devices.device_count("cuda"))]
    if devices.device_count("mps"):
        present.append(torch.device("mps"))
    for device in present:
        title = devices.device_title(device)
        if fault := devices.device_fault(device):
            installation.devices[str(device)] = f"{title}, unusable"
            installation.problems.append(f"This build of torch cannot run on {device}: {fault}.")
        else:
            installation.devices[str(device)] = f"{title}, in {devices.dtype_name(devices.choose_dtype(device))}"
    installation.devices["threads"] = str(torch.get_num_threads())
    try:
        installation.devices["default"] = str(devices.choose_device())
    except AnchorlensError as error:
        installation.problems.append(f"{devices.DEVICE_VARIABLE} cannot be used. {error}")


def _add_folders(installation: Installation) -> None:
    from huggingface_hub.constants import HF_HUB_CACHE

    folders = {
        "datasets": data_folder(),
        "cached vectors": cache_folder(),
        "notes and builds": workspace_folder(),
        "models": Path(HF_HUB_CACHE),
    }
    for name, folder in folders.items():
        existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.path.exists(path))  # noqa: PTH110
        free = shutil.disk_usage(existing).free
        installation.folders[name] = f"{folder} ({_size(folder) / 1e6:,.0f} MB used, {free / 1e9:,.0f} GB free)"
        if not existing.is_dir() or not os.access(existing, os.W_OK):
            installation.problems.append(f"The folder for {name}, {folder}, cannot be written to.")
        elif free < MIN_FREE_BYTES:
            installation.problems.append(f"The disk that holds {folder} is nearly full.")


def _size(folder: Path) -> int:
    size = 0
    for path in folder.rglob("*"):
        with suppress(OSError):
            size += path.lstat().st_size
    return size


def _add_bundles(installation: Installation) -> None:
    folders = shipped_bundles()
    installation.folders["shipped bundles"] = ", ".join(folders) or "none"
    if DEFAULT_BUNDLE not in folders:
        installation.problems.append(f"The shipped bundle {DEFAULT_BUNDLE} is missing. Install Anchorlens again.")
    for folder in folders.values():
        try:
            bundle = Bundle(folder)
            bundle.scores("starter")
            bundle.transform(bundle.default_guide, "paper", 0.5).after(bundle.anchors.vectors[:1])
        except AnchorlensError as error:
            installation.problems.append(str(error))
