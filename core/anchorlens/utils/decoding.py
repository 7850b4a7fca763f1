"""Telling a text file's encoding from its bytes."""

from charset_normalizer import from_bytes

# What editors and spreadsheets save. With every code page to choose from, a short file is often guessed wrongly.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# Nearly any bytes can be read as these, which have no byte-order mark. Real ones have a zero in each space.
UNMARKED_UTF_16 = ["utf_16_le", "utf_16_be"]


def detect_encoding(data: bytes) -> str:
    """The codec that the bytes fit best. Where none fits it is UTF-8, so that decoding names the bad byte."""
    candidates = ENCODINGS + UNMARKED_UTF_16 if b"\0" in data else ENCODINGS
    match = from_bytes(data, cp_isolation=candidates).best()
    return match.encoding if match else "utf_8"
