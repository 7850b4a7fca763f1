"""A Wikipedia XML dump: its articles, without redirects."""

import re
from collections.abc import Iterator
from typing import cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from anchorlens.errors import AnchorlensError
from anchorlens.text.formats.base import CorpusFile, Format
from anchorlens.text.formats.wikitext import prose_of


def matches(file: CorpusFile) -> bool:
    return re.match(r"\s*(<\?xml[^>]*>\s*)?<mediawiki", file.head) is not None


def paragraphs(file: CorpusFile) -> Iterator[str]:
    root = None
    for event, element in _events(file):
        if root is None:
            root = element
        if event == "end" and element.tag.rpartition("}")[2] == "page":
            yield from prose_of(_article_text(element)).splitlines()
            root.clear()


def _events(file: CorpusFile) -> Iterator[tuple[str, Element]]:
    parser: XMLPullParser = XMLPullParser(["start", "end"])
    try:
        for chunk in file.chunks():
            parser.feed(chunk)
            yield from cast(Iterator[tuple[str, Element]], parser.read_events())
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
