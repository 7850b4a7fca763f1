"""Plain text, with what books, scans and corpus downloads put around it, and the text layer of a PDF.

Like every format of running text, these give paragraphs, and None where a new document begins.
"""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile

from anchorlens.errors import AnchorlensError, import_extra
from anchorlens.io.delimited import CODE_FENCE
from anchorlens.io.source import MAX_BYTES, MAX_PLAIN_LINE, Source

Paragraphs = Iterator[str | None]

MAX_WRAPPED_WIDTH = 130
MAX_TITLE_LINES = 5
_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’»)\]]*$")
_STOP = re.compile(r"[.!?][\"'”’»)]*(\s|$)|[。！？]")
UNSPACED = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")
_BOOK_START = re.compile(r"\*{3} ?START OF TH(E|IS) PROJECT GUTENBERG|\*END\*THE SMALL PRINT", re.IGNORECASE)
_BOOK_END = re.compile(r"(\*{3} ?)?END OF (THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE)
_NUMBER = re.compile(r" *+[(\[]?(\d{1,12})(?:\t|[.):\]]\s+| +)")
_TEXT_NUMBER = re.compile(r"(@@|##)\d+ ")


def paragraphs(source: Source) -> Paragraphs:
    if _BOOK_START.search(source.head):
        for lines in _books(source.lines()):
            yield None
            yield from _unwrapped(lines) if _is_wrapped(list(next(_books(source.head.split("\n"))))) else lines
    elif _is_wrapped(source.head.split("\n", 2000)[:2000]):
        yield from _unwrapped(source.lines())
    else:
        yield from source.lines()


def _books(lines: Iterable[str]) -> Iterator[Iterator[str]]:
    """The lines of each Project Gutenberg book, without its header and its licence."""
    remaining = iter(lines)
    for line in remaining:
        if _BOOK_START.match(line.lstrip()):
            yield takewhile(lambda line: not _BOOK_END.match(line.lstrip()), remaining)


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Whether lines end because they are full, inside sentences, as in a book, and not between them."""
    filled = [line.rstrip() for line in lines if line.strip()]
    if not filled:
        return False
    width = sorted(map(len, filled))[(len(filled) - 1) * 9 // 10]
    open_ended = [(line, after.split()[0]) for line, after in pairwise(filled) if not _SENTENCE_END.search(line[-9:])]
    full = [word for line, word in open_ended if len(line) + len(word) >= 0.75 * width]
    continued = [word for word in full if not word[0].isupper()]
    stops = sum(_STOP.search(line) is not None for line in filled)
    is_full = len(full) >= 0.6 * len(open_ended) and len(continued) > 0.25 * len(filled)
    return width <= MAX_WRAPPED_WIDTH and is_full and stops > len(filled) / 10


def _unwrapped(lines: Iterable[str]) -> Iterator[str]:
    """A blank line ends a paragraph, unless the sentence plainly goes on, as it may after a page's end."""
    paragraph = ""
    after_blank = False
    for line in map(str.strip, lines):
        if not line:
            after_blank = True
            continue
        goes_on = line[0].islower() and not _SENTENCE_END.search(paragraph[-9:])
        if paragraph and ((after_blank and not goes_on) or len(paragraph) > MAX_PLAIN_LINE):
            yield paragraph
            paragraph = ""
        paragraph += _joint(paragraph[-2:], line) + line
        after_blank = False
    if paragraph:
        yield paragraph


def _joint(ending: str, line: str) -> str:
    """A line's end stays after a hyphen, since only a dictionary can say whether that belongs to the word."""
    if not ending or ending[-1] == "\xad" or (UNSPACED.match(ending[-1]) and UNSPACED.match(line)):
        return ""
    return "\n" if ending[-1] == "-" and ending[0].isalpha() and line[0].isalpha() else " "


def is_numbered(source: Source) -> bool:
    """Whether each sentence follows its number, as in the Leipzig corpora."""
    lines = [line.rstrip() for line in source.head_lines]
    if any("\t" in _without_number(line) for line in lines):
        return False  # it has a header or more columns
    starts = list(filter(None, map(_NUMBER.match, lines)))
    if len(starts) <= 0.6 * (len(lines) - len(_titles(source))):
        return False
    if all(start[0].endswith("\t") for start in starts):
        return True
    # Without a tab, a number may be part of its sentence. Those of a list count upwards.
    steps = [int(second[1]) == int(first[1]) + 1 for first, second in pairwise(starts)]
    return sum(steps) > len(steps) / 2


def numbered_paragraphs(source: Source) -> Paragraphs:
    titles = _titles(source)
    return (_without_number(line) for line in source.lines() if line not in titles and not line.startswith(CODE_FENCE))


def _titles(source: Source) -> list[str]:
    """The few lines that stand above the first number."""
    for index, line in enumerate(source.head_lines[: MAX_TITLE_LINES + 1]):
        if _NUMBER.match(line):
            return source.head_lines[:index]
    return []


def _without_number(line: str) -> str:
    start = _NUMBER.match(line)
    return line[start.end() :] if start else line


def is_coca(source: Source) -> bool:
    return any(map(_TEXT_NUMBER.match, source.head_lines[:2]))


def coca_paragraphs(source: Source) -> Paragraphs:
    """A text follows its number, and a run of @ stands for words that were removed."""
    for line in source.lines():
        if number := _TEXT_NUMBER.match(line):
            yield None
        yield from re.split(r"<[ph]>|(?:@ ){4,}@", line[number.end() :] if number else line)


def is_pdf(source: Source) -> bool:
    return source.start.startswith(b"%PDF-")


def pdf_paragraphs(source: Source) -> Paragraphs:
    pypdf = import_extra("pypdf", "pdf", "Reading a PDF")
    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it notes each small flaw that it mends
    lines: list[str] = []
    with source.in_memory(4 * MAX_BYTES).open_raw() as raw:
        try:
            for page in pypdf.PdfReader(raw).pages:
                lines += [line for line in page.extract_text().splitlines() if not line.strip().isdigit()] + [""]
        except Exception as error:  # a broken file can raise nearly anything
            raise AnchorlensError(f"It is a PDF that is damaged or has a password ({error}).") from error
    if not "".join(lines).strip():
        raise AnchorlensError("It is a PDF with no text layer, as a scan is. Run OCR on it first.")
    return _unwrapped(lines)
