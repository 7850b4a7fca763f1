"""Telling a text file's encoding from its bytes."""

import codecs
import re

from anchorlens.errors import AnchorlensError

_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
)
_NOT_TEXT = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password. Save it as .xlsx or CSV",
    b"\x1f\x8b": "compressed. Unpack it first",
    b"%PDF": "a PDF. Give CSV, TSV, xlsx or JSON Lines",
}


def decode(data: bytes) -> tuple[str, str]:
    """The text, with every line end as "\\n", and its encoding's name.

    Stray bytes in a file that is otherwise UTF-8 become lone surrogates, so that only their rows are lost.
    """
    for magic, what in _NOT_TEXT.items():
        if data.startswith(magic):
            raise AnchorlensError(f"It is {what}.")
    encoding = _encoding(data)
    try:
        text = data.decode(encoding, "surrogateescape" if encoding == "UTF-8" else "strict")
    except UnicodeDecodeError as error:
        raise AnchorlensError(
            f"It looks like {encoding}, but byte {error.start:,} is not valid there. Save it as UTF-8."
        ) from error
    if "\0" in text:
        raise AnchorlensError("It is not text. Give CSV, TSV, xlsx or JSON Lines.")
    return re.sub(r"\r+\n|\r", "\n", text.replace("\ufeff", "")).rstrip("\x1a"), encoding


def _encoding(data: bytes) -> str:
    for mark, name in _MARKS:
        if data.startswith(mark):
            return name
    even, odd = data[:200:2].count(0), data[1:200:2].count(0)
    if max(even, odd) > len(data[:200]) / 8:
        return "UTF-16-BE" if even > odd else "UTF-16-LE"
    text = data.decode("utf-8", "surrogateescape")
    stray = len(text) - len(text.encode("utf-8", "ignore").decode())
    wide = len(text) - len(text.encode("ascii", "ignore")) - stray
    if "\0" in text or stray <= wide:
        return "UTF-8"
    # Western text has an accent here and there. Whole words of such bytes are another script.
    if sum(map(len, re.findall(rb"[\x80-\xff]{4,}", data))) > stray / 2:
        raise AnchorlensError("Its encoding is none of UTF-8, UTF-16 and Windows-1252. Save it as UTF-8.")
    return "Windows-1252"
