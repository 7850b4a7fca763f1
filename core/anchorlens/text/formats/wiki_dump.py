"""A Wikipedia XML dump: its articles, without redirects."""

import re
from collections.abc import Iterator
from typing import cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from anchorlens.errors import AnchorlensError
from anchorlens.text.formats.base import CorpusFile, Format
from anchorlens.text.formats.wikitext import prose_of

# Wikipedia allows 2 MB for a page, and puts some twenty elements around it.
MAX_ELEMENT_CHARACTERS = 4_000_000
MAX_PAGE_ELEMENTS = 200_000


def matches(file: CorpusFile) -> bool:
    return re.match(r"\s*(<\?xml[^>]*>\s*)?<mediawiki", file.head) is not None


def paragraphs(file: CorpusFile) -> Iterator[str]:
    root = None
    elements = 0
    for event, element in _events(file):
        if root is None:
            root = element
        if event == "end" and element.tag.rpartition("}")[2] == "page":
            file.documents += 1
            yield from prose_of(_article_text(element)).splitlines()
            root.clear()
            elements = 0
        elif event == "start":
            elements += 1
        if elements > MAX_PAGE_ELEMENTS:
            raise AnchorlensError(f"{file.path} is not a Wikipedia dump: a page has over {MAX_PAGE_ELEMENTS:,} tags.")


def _events(file: CorpusFile) -> Iterator[tuple[str, Element]]:
    parser: XMLPullParser = XMLPullParser(["start", "end"])
    unparsed = 0
    try:
        for chunk in file.chunks():
            parser.feed(chunk)
            events = list(parser.read_events())
            unparsed = 0 if events else unparsed + len(chunk)
            if unparsed > MAX_ELEMENT_CHARACTERS:
                raise ParseError(f"an element has over {MAX_ELEMENT_CHARACTERS:,} characters")
            yield from cast(list[tuple[str, Element]], events)
        parser.close()
    except ParseError as error:
        raise AnchorlensError(f"{file.path} is truncated or not well-formed XML: {error}.") from error


def _article_text(page: Element) -> str:
    """The wikitext of the last revision, or nothing if the page is not an article."""
    revisions = page.findall("{*}revision/{*}text")
    is_article = page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None
    if not revisions or not is_article:
        return ""
    return revisions[-1].text or ""


FORMAT = Format("a Wikipedia dump", matches, paragraphs)
