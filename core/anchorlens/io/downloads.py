"""Public datasets, fetched into the per-user folder and checked against their digests."""

import bz2
import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from anchorlens.errors import AnchorlensError, DownloadError
from anchorlens.io.files import file_digest, write_file
from anchorlens.io.paths import data_folder
from anchorlens.io.progress import progress_bar

GITHUB = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 5.0
TRIES = 3  # of a download that began and then broke off
MAX_BYTES = 30_000_000  # from one address, which is several times the largest that is listed


@dataclass(frozen=True)
class DataFile:
    """A file in the data folder. With several addresses, it is their contents joined and bz2-compressed."""

    name: str
    sha256: str
    urls: tuple[str, ...]

    @property
    def path(self) -> Path:
        return data_folder() / self.name

    def matches(self, data: bytes) -> bool:
        return hashlib.sha256(data).hexdigest() == self.sha256

    def verified(self) -> Path:
        if file_digest(self.path) != self.sha256:
            raise AnchorlensError(
                f"{self.path} is damaged: its checksum is not the published file's. Delete it and fetch it again."
            )
        return self.path

    def fetch(self, advance: Callable[[int], object] = lambda _: None) -> Path:
        """The verified file, downloaded first if it is absent. `advance` is told the bytes of each part."""
        if self.path.is_file():
            return self.verified()
        data = b""
        for url in self.urls:
            part = _download(url)
            advance(len(part))
            data += part
        if len(self.urls) > 1:
            data = bz2.compress(data)
        if not self.matches(data):
            raise DownloadError(f"What {self.urls[0]} sent has the wrong checksum, so it was not kept.")
        write_file(self.path, data)
        return self.path


@dataclass(frozen=True)
class Dataset:
    name: str
    title: str
    credit: str
    download_bytes: int
    files: tuple[DataFile, ...]

    @property
    def present(self) -> bool:
        return all(file.path.is_file() for file in self.files)

    def fetch(self) -> None:
        """Download the files that are absent, with a progress bar, and verify all."""
        with progress_bar(self.name, self.download_bytes, "B", show=not self.present) as bar:
            for file in self.files:
                file.fetch(bar.update)


class _Capped(io.BytesIO):
    def write(self, chunk: Any) -> int:
        if self.tell() + len(chunk) > MAX_BYTES:
            raise DownloadError(f"The download is over {MAX_BYTES / 1e6:.0f} MB, so it is not the published file.")
        return super().write(chunk)


def _download(url: str, tries: int = TRIES) -> bytes:
    """With no connection at all, it fails at once, since a page may be waiting."""
    import pooch
    import requests

    content = _Capped()
    try:
        pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=1 << 16)(url, content, None)
    except OSError as error:  # requests' errors are among these
        broke_off = content.tell() > 0 or isinstance(error, requests.exceptions.ChunkedEncodingError)
        is_busy = (
            isinstance(error, requests.HTTPError) and error.response is not None and error.response.status_code >= 500
        )
        if tries > 1 and (broke_off or is_busy):
            return _download(url, tries - 1)
        host = urlsplit(url).hostname
        raise DownloadError(
            f"The download from {host} failed: {_root_cause(error)}. Check the network, and try again."
        ) from error
    return content.getvalue()


def _root_cause(error: BaseException) -> str:
    """requests wraps "Connection refused" in three layers of its own wording."""
    while error.__context__ is not None:
        error = error.__context__
    return getattr(error, "strerror", None) or str(error)
