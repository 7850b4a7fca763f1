"""The errors and warnings that users are meant to see."""

import warnings
from importlib import import_module
from types import ModuleType


class AnchorlensError(ValueError):
    """A problem that the user can fix. The message names the cause and is shown as it is."""


class ModelUnavailableError(AnchorlensError):
    """The encoder's model could not be downloaded or loaded."""


class DownloadError(AnchorlensError):
    """A dataset is absent and could not be fetched."""


def first_sentence(error: Exception) -> str:
    """The start of another library's message, to quote inside one of ours."""
    line = str(error).strip().split("\n")[0]
    return line.split(". ")[0].rstrip(".") or type(error).__name__


def warn(message: str) -> None:
    """Say what a user should know about a result. A command prints it as one line."""
    warnings.warn(message, stacklevel=3)


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """A module that only an optional extra installs."""
    try:
        return import_module(module)
    except ImportError as error:
        raise AnchorlensError(f'{purpose} needs one more package. Run: pip install "anchorlens[{extra}]"') from error
