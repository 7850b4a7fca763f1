"""The one error that users are meant to see."""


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
