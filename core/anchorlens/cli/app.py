"""The launcher: the only part of the library that touches Streamlit."""

import argparse
import os
import sys

from anchorlens.bundle.reading import open_bundle
from anchorlens.cli.options import positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--bundle", action="append", default=[], help="a bundle's folder to offer first; may be repeated"
    )
    parser.add_argument("--shared", action="store_true", help="treat every visitor as a guest")
    parser.add_argument(
        "--host", metavar="ADDRESS", help="default: 127.0.0.1; 0.0.0.0 serves the network, and implies --shared"
    )
    parser.add_argument(
        "--typing",
        action="append",
        default=[],
        metavar="BUNDLE",
        help="a bundle whose model guests may use; may be repeated (default: the first bundle)",
    )
    parser.add_argument("--port", type=positive, help="default: 8501, or the next that is free")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace) -> None:
    """Open the app: on this machine only, unless --host says otherwise."""
    from anchorlens.building.catalogue import BUNDLES_VARIABLE
    from anchorlens.utils.paths import app_folder
    from anchorlens.workspace import hosting

    _offer_first(BUNDLES_VARIABLE, args.bundle)
    _offer_first(hosting.TYPING_VARIABLE, args.typing)
    flags = []
    if args.port:
        flags.append(f"--server.port={args.port}")
    if args.no_browser:
        flags.append("--server.headless=true")
    if args.host:
        flags.append(f"--server.address={args.host}")
    if args.shared or hosting.is_shared(args.host or "127.0.0.1"):
        os.environ[hosting.SHARED_VARIABLE] = "1"
        flags += ["--server.maxUploadSize=5", "--server.maxWidgetStateSize=2", "--client.showErrorDetails=type"]

    from streamlit.web.cli import main as streamlit

    # Streamlit reads the settings in .streamlit/ beside the script, from any working folder.
    sys.argv = ["streamlit", "run", str(app_folder() / "app.py"), *flags]
    streamlit(prog_name="streamlit")


def _offer_first(variable: str, bundles: list[str]) -> None:
    """Put bundles' folders at the front of an environment variable's list."""
    folders = [str(open_bundle(name).folder.resolve()) for name in bundles]
    if folders:
        os.environ[variable] = os.pathsep.join([*folders, os.environ.get(variable, "")])
