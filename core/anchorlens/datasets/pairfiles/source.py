"""A file's bytes, unpacked if they were compressed, and the text that they hold."""

import io
from dataclasses import dataclass
from functools import cached_property

from anchorlens.datasets.pairfiles.grid import FileLimits
from anchorlens.errors import AnchorlensError
from anchorlens.utils.decoding import detect_encoding

_ADVICE = "Give CSV, TSV, xlsx, Parquet or JSON Lines."
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "It is an old .xls workbook, or one with a password. Save it as .xlsx or CSV.",
    b"%PDF": f"It is a PDF. {_ADVICE}",
}


@dataclass(frozen=True)
class Source:
    data: bytes
    limits: FileLimits

    @classmethod
    def of(cls, data: bytes, limits: FileLimits) -> "Source":
        megabytes = limits.size // 10**6
        if len(data) > limits.size:
            raise AnchorlensError(f"It is over {megabytes} MB, which is the limit. Split it.")
        unpacked = _unpack(data, limits.size + 1)
        if len(unpacked) > limits.size:
            raise AnchorlensError(f"It unpacks to over {megabytes} MB, which is the limit. Split it.")
        return cls(unpacked, limits)

    @cached_property
    def codec(self) -> str:
        codec = detect_encoding(self.data)
        if codec == "cp1252" and _is_damaged_utf8(self.data):
            return "utf_8"
        return codec

    @property
    def encoding(self) -> str:
        """The codec as people write it."""
        return self.codec.upper().replace("_", "-").replace("CP", "Windows-")

    @cached_property
    def text(self) -> str:
        """With every line end as "\\n". Stray bytes become lone surrogates, so that only their rows are lost."""
        for magic, message in _NOT_READ.items():
            if self.data.startswith(magic):
                raise AnchorlensError(message)
        text = self.data.decode(self.codec, "surrogateescape")
        if "\0" in text:
            raise AnchorlensError(f"It is not text. {_ADVICE}")
        for line_end in ("\r\r\n", "\r\n", "\r"):
            text = text.replace(line_end, "\n")
        text = text.replace("\ufeff", "")
        return text.rstrip("\x1a")


def _is_damaged_utf8(data: bytes) -> bool:
    """One stray byte rules UTF-8 out for the detector, which would garble the accents of every other row."""
    text = data.decode("utf-8", "replace")
    stray = text.count("\ufffd")
    non_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return stray <= non_ascii / 2


def _unpack(data: bytes, most: int) -> bytes:
    from xopen import xopen

    try:
        with xopen(io.BytesIO(data), "rb", threads=0) as file:
            return file.read(most)
    except Exception as error:  # each decompressor has errors of its own
        raise AnchorlensError(f"It is compressed, but damaged or cut short ({error}).") from error
