"""Where the app's own files and the user's downloads are."""

import os
from importlib.resources import files
from pathlib import Path

import platformdirs


def app_folder() -> Path:
    """The folder that holds app.py, pages/ and assets/, in a checkout or an installed wheel."""
    package = Path(str(files("anchorlens"))).resolve()
    installed = package / "_app"
    if (installed / "app.py").is_file():
        return installed
    return package.parents[1]  # a checkout keeps the package in core/


def assets_folder() -> Path:
    return app_folder() / "assets"


def user_folder() -> Path:
    return platformdirs.user_data_path("anchorlens")


def data_folder() -> Path:
    """Where public datasets are kept."""
    chosen = os.environ.get("ANCHORLENS_DATA")
    return Path(chosen).expanduser() if chosen else user_folder() / "data"


def workspace_folder() -> Path:
    """Where notebooks and uploaded pairs are kept."""
    chosen = os.environ.get("ANCHORLENS_DESK")
    return Path(chosen).expanduser() if chosen else user_folder() / "desk"


def builds_folder() -> Path:
    """Where the Build page keeps its jobs, runs and bundles."""
    return workspace_folder().absolute() / "builds"


def folders_in(variable: str) -> list[Path]:
    """The folders that an environment variable lists, separated as in PATH."""
    return [Path(entry).expanduser() for entry in os.environ.get(variable, "").split(os.pathsep) if entry]


def cache_folder() -> Path:
    """Where vectors are cached. It can be deleted at any time."""
    chosen = os.environ.get("ANCHORLENS_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("anchorlens")
