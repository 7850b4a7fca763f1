"""Subwords as people read them: `play` for `Ġplay`, `▁play` and `##play`, and whole characters in place of bytes."""

import codecs
import re
from collections.abc import Sequence
from itertools import chain

_PRINTABLE = list(chain(range(0x21, 0x7F), range(0xA1, 0xAD), range(0xAE, 0x100)))
_UNPRINTABLE = [byte for byte in range(256) if byte not in _PRINTABLE]
# Byte-level tokenizers write each byte as one character: itself if it prints, and otherwise one from U+0100 on.
_BYTE_OF = {chr(byte): byte for byte in _PRINTABLE} | {chr(256 + n): byte for n, byte in enumerate(_UNPRINTABLE)}
_SPARE_BYTE = re.compile(r"<0x([0-9A-F]{2})>")  # how SentencePiece spells a character that it lacks
_MARK = re.compile(r"^##(?=.)|</w>$")


def readable_subwords(subwords: Sequence[str], text: str) -> list[str]:
    """`text` is the sentence that they came from. Subwords that share a character are joined, and blanks dropped."""
    unmarked = [subword if subword in text else _MARK.sub("", subword) for subword in subwords]
    if _is_byte_level(unmarked, text):
        pieces = [bytes(_BYTE_OF[character] for character in subword) for subword in unmarked]
    else:
        pieces = [_plain_bytes(subword) for subword in unmarked]

    decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
    readable = [decoder.decode(piece).strip() for piece in pieces]
    return [piece for piece in readable if piece]


def _is_byte_level(subwords: Sequence[str], text: str) -> bool:
    """Letters such as č and é stand for bytes in one tokenizer and for themselves in another. The text tells which."""
    if not set("".join(subwords)) <= _BYTE_OF.keys() or any(map(_SPARE_BYTE.fullmatch, subwords)):
        return False
    return not all(subword in text or subword in text.lower() for subword in subwords)


def _plain_bytes(subword: str) -> bytes:
    if spare := _SPARE_BYTE.fullmatch(subword):
        return bytes.fromhex(spare[1])
    return subword.replace("▁", " ").encode()
