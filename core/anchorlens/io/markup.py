"""The running text of HTML, TEI and Word documents. No tree is built, so a file may be of any length."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from anchorlens.errors import AnchorlensError
from anchorlens.io.plain import Paragraphs
from anchorlens.io.source import MAX_BYTES, MAX_RECORD_CHARACTERS, Source, too_large

MAX_DEPTH = 1000
WORD_TEXT = "word/document.xml"
_HTML = re.compile(r"\s*+(<[?!][^>]*+>\s*+)*?<(!doctype html|html|head|body|p|div|article|h[1-6])\b", re.IGNORECASE)
_TEI = re.compile(r"\s*+<.{0,5000}?\b(TEI|teiCorpus|teiHeader)\b", re.DOTALL)
_HTML_TAG = re.compile(r"</(p|div|span|a|li|i|b|u|em|strong|h[1-6])>|<(br|p) ?/?>", re.IGNORECASE)


class Tags(NamedTuple):
    """The elements that end a paragraph, stand for a space, or hold no running text, and those that are a document.

    A skipped one may be `parent/child`. If `text` is named, no other element's text counts.
    """

    blocks: str
    spaces: str
    skipped: str
    documents: str = ""
    text: str = ""


HTML = Tags(
    blocks="p div li dt dd td th tr h1 h2 h3 h4 h5 h6 blockquote section article caption figcaption hr ul ol",
    spaces="br",
    skipped="head script style nav footer aside form button select noscript template svg math rt",
)
TEI = Tags(
    blocks="p ab head lg sp u item cell div stage body front back trailer opener closer s",
    spaces="lb l pb cb gap",
    skipped="teiHeader note fw del speaker figDesc choice/sic choice/abbr choice/orig app/rdg",
    documents="TEI TEI.2",
)
WORD = Tags(blocks="p", spaces="tab br cr", skipped="del moveFrom Fallback", text="t")


class Element(NamedTuple):
    """What a parser met: a start tag with its attributes, an end tag with None, or with no name, a piece of text."""

    name: str
    content: "Mapping[str, str] | str | None"


@dataclass
class _Listener:
    heard: list[Element]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.heard.append(Element(tag.rpartition("}")[2], attributes))

    def end(self, tag: str) -> None:
        self.heard.append(Element(tag.rpartition("}")[2], None))

    def data(self, text: str) -> None:
        self.heard.append(Element("", text))

    def close(self) -> None:
        """lxml asks for it."""


def walk(chunks: Iterable[str], is_html: bool = False) -> Iterator[tuple[list[str], Element]]:
    """Each tag and piece of text, with the names of the elements that are open, its own included."""
    from lxml import etree

    listener = _Listener([])
    if is_html:
        parser = etree.HTMLParser(target=listener, encoding="utf-8")
    else:
        parser = etree.XMLParser(target=listener, encoding="utf-8", resolve_entities="internal", no_network=True)
    path: list[str] = []
    unparsed = 0
    try:
        for chunk in chain(chunks, [None]):
            if chunk is None:
                parser.close()
            else:
                parser.feed(chunk.encode(errors="replace"))
            unparsed = 0 if listener.heard else unparsed + len(chunk or "")
            for element in listener.heard:
                if element.name and element.content is not None:
                    path.append(element.name)
                if len(path) > MAX_DEPTH:
                    raise AnchorlensError("It is nested too deeply.")
                yield path, element
                if element.content is None:
                    path.pop()
            listener.heard.clear()
            if unparsed > MAX_RECORD_CHARACTERS:
                raise AnchorlensError(f"It has a tag of over {MAX_RECORD_CHARACTERS:,} characters.")
    except etree.XMLSyntaxError as error:
        raise AnchorlensError(f"It is cut short, or not well-formed XML: {error}.") from error


def _paragraphs(chunks: Iterable[str], tags: Tags) -> Paragraphs:
    blocks, spaces, skipped, documents, only = (set(names.split()) for names in tags)
    pieces: list[str] = []
    skipping_at = 0
    for path, (name, content) in walk(chunks, is_html=tags is HTML):
        if skipping_at:
            skipping_at = 0 if content is None and len(path) == skipping_at else skipping_at
        elif isinstance(content, str):
            pieces.append(content if not only or path[-1] in only else "")
        elif name in skipped or "/".join(path[-2:]) in skipped:
            skipping_at = len(path)
        elif name in spaces and content is not None:
            pieces.append("\0" if content.get("break") == "no" else " ")
        elif name == "noBreakHyphen" and content is None:
            pieces.append("-")
        elif name in blocks or name in documents or len(pieces) > 100_000:
            yield _joined(pieces)
            pieces.clear()
            if name in documents and content is not None:
                yield None
    yield _joined(pieces)


def _joined(pieces: list[str]) -> str:
    """A zero stands where a line breaks inside a word."""
    return re.sub(r"-? ?\0 ?", "", " ".join("".join(pieces).split()))


def is_html(source: Source) -> bool:
    return _HTML.match(source.head) is not None


def html_paragraphs(source: Source) -> Paragraphs:
    return _paragraphs(source.chunks(), HTML)


def has_html(text: str) -> bool:
    return "<" in text and _HTML_TAG.search(text) is not None


def without_html(text: str) -> list[str]:
    """The paragraphs of a table's cell."""
    return list(filter(None, _paragraphs([text], HTML)))


def is_tei(source: Source) -> bool:
    return _TEI.match(source.head) is not None


def tei_paragraphs(source: Source) -> Paragraphs:
    return _paragraphs(source.chunks(), TEI)


def is_word(source: Source) -> bool:
    return source.archive is not None and WORD_TEXT in source.archive.namelist()


def word_paragraphs(source: Source) -> Paragraphs:
    assert source.archive
    max_size = 4 * (source.max_size or MAX_BYTES)
    if source.archive.getinfo(WORD_TEXT).file_size > max_size:
        raise too_large(max_size)
    text = replace(source.member(WORD_TEXT), given_encoding="utf-8", max_size=max_size)
    return _paragraphs(text.chunks(), WORD)
