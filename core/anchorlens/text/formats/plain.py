"""Plain text. Lines that are wrapped inside sentences are joined again."""

import re
from collections.abc import Iterable, Iterator

from anchorlens.text.formats.base import CorpusFile, Format
from anchorlens.text.streams import MAX_LINE_CHARACTERS, lines_of

MAX_WRAPPED_WIDTH = 130


def paragraphs(file: CorpusFile) -> Iterator[str]:
    lines = lines_of(file.chunks())
    if _is_wrapped(file.head_lines):
        return _unwrapped(lines)
    return lines


def _is_wrapped(lines: list[str]) -> bool:
    """Whether line ends fall inside sentences, as in a book's text, and not between them."""
    lines = [line.rstrip() for line in lines]
    if any(len(line) > MAX_WRAPPED_WIDTH for line in lines):
        return False
    open_ended = [line for line in lines if line[-1] not in ".!?\"'”’"]
    with_end_inside = [line for line in lines if re.search(r"[.!?]\s+\w", line)]
    return len(open_ended) > 0.5 * len(lines) and len(with_end_inside) > 0.15 * len(lines)


def _unwrapped(lines: Iterable[str]) -> Iterator[str]:
    paragraph: list[str] = []
    size = 0
    for line in map(str.strip, lines):
        if line:
            paragraph.append(line)
            size += len(line)
        if paragraph and (not line or size > MAX_LINE_CHARACTERS):
            yield " ".join(paragraph)
            paragraph = []
            size = 0
    if paragraph:
        yield " ".join(paragraph)


FORMAT = Format("plain text", matches=lambda file: True, paragraphs=paragraphs)
