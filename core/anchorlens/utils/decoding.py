"""Telling a text file's encoding from its bytes."""

from charset_normalizer import from_bytes

# What editors and spreadsheets save. With every code page to choose from, a short file is often guessed wrongly.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def detect_encoding(data: bytes) -> str:
    """The codec that the bytes fit best. Where none fits it is UTF-8, so that decoding names the bad byte."""
    match = from_bytes(data, cp_isolation=ENCODINGS).best()
    return match.encoding if match else "utf_8"
