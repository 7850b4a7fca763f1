"""The `doctor` command."""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from anchorlens.cli.options import add_json_option
from anchorlens.cli.output import emit, note
from anchorlens.errors import AnchorlensError

if TYPE_CHECKING:
    from anchorlens.cli.diagnosis.device import DeviceCheck


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", help="also check this device, such as cuda or mps, with a model of random weights")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Print versions, devices, caches and what is wrong, for a bug report."""
    from anchorlens.cli.diagnosis.installation import inspect_installation

    installation = inspect_installation()
    result = asdict(installation)
    lines = _section("Versions", installation.versions)
    lines += _section("Devices", installation.devices)
    lines += _section("Folders", installation.folders)
    lines += _section("Settings", installation.settings)

    failures = []
    if args.device:
        try:
            check = _check_device(args.device)
        except AnchorlensError as error:
            failures = [str(error)]
        else:
            failures = check.failures
            result["device_check"] = asdict(check)
            lines += _section(f"Check of {check.device}", check.summary())

    result["problems"] = installation.problems + failures
    lines += [f"Problem: {problem}" for problem in result["problems"]] or ["Nothing is wrong."]
    emit(args, result, "\n".join(lines))
    if failures:
        raise AnchorlensError(f"The device {args.device} did not pass. {' '.join(failures)}")


def _check_device(name: str) -> "DeviceCheck":
    from anchorlens.cli.diagnosis.device import check_device

    return check_device(name, note)


def _section(title: str, entries: dict[str, str]) -> list[str]:
    if not entries:
        return []
    lines = [f"  {name:22} {value}" for name, value in entries.items()]
    return [title, *lines, ""]
