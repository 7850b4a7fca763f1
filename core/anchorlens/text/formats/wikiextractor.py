"""WikiExtractor's output: articles in <doc> blocks."""

import re
from collections.abc import Iterator

from anchorlens.errors import AnchorlensError
from anchorlens.text.formats.base import CorpusFile, Format
from anchorlens.text.formats.wikitext import without_leftovers
from anchorlens.text.streams import lines_of


def matches(file: CorpusFile) -> bool:
    """Other XML may have <doc> elements too, but it has more elements inside them."""
    return re.match(r"\s*+<doc( [^\n]*)?>[ \t]*+\n\s*+(?!<(?!/doc>))", file.head) is not None


def paragraphs(file: CorpusFile) -> Iterator[str]:
    opened_on = 0
    title = None
    number = 0
    for number, line in enumerate(lines_of(file.chunks()), 1):
        is_title = number == opened_on + 1 and line == title
        if line.startswith(("<doc ", "<doc>")):
            file.documents += 1
            opened_on = number
            title = _title_of(line)
        elif line.startswith("</doc>"):
            opened_on = 0
        elif line and not is_title:
            yield without_leftovers(line)
    if opened_on:
        raise AnchorlensError(
            f"{file.path} is truncated at line {number:,}: the <doc> opened on line {opened_on:,} is never closed."
        )


def _title_of(tag: str) -> str | None:
    match = re.search(r'title="(.{0,1000})"', tag)
    return match[1] if match else None


FORMAT = Format("WikiExtractor output", matches, paragraphs)
