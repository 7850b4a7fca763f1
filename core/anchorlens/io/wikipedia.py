"""Wikipedia's articles, from an XML dump or from WikiExtractor, without their markup."""

import html
import re
from typing import Any

from anchorlens.errors import AnchorlensError
from anchorlens.io.markup import walk
from anchorlens.io.plain import Paragraphs
from anchorlens.io.source import MAX_RECORD_CHARACTERS, Source

# Dropped before parsing: they hold no prose, and are most of the parser's work.
_NOT_PROSE = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<ref[^<>]*+/>"
    r"|<(ref|math|gallery|timeline)\b(?:[^<]++|<(?!/?\1\b))*+</\1>"
    r"|^\{\|.*?(?:^\|\}|\Z)"
    r"|^=[^\n]*=[ \t]*+$"
    r"|'{2,}",
    re.DOTALL | re.MULTILINE,
)
_FILE_OR_CATEGORY = re.compile(
    r"(file|image|category|catégorie|kategorie|categor[ií]a|categorie|kategori|категория|分类|分類)\s*:"
    r"|[^:]+:.*\.(jpe?g|png|svg|gif|tiff?|webp|og[agv]|webm|mid|pdf|djvu)$",
    re.IGNORECASE,
)
_OTHER_LANGUAGE = re.compile(r"([a-z]{2,3}(-[a-z]+)*|simple):")
_OTHER_SITE = re.compile(r"^:?((Wikt|Wiktionary|[a-z]+):)*")
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,32};)")
_LEFTOVER_TAG = re.compile(
    r"</?(a|b|i|br|ref|div|span|sub|sup|small|poem|nowiki|section|noinclude|onlyinclude|includeonly|templatestyles)"
    r"(\s[^<>]*+)?/?>"
)
_OPENING_TAG = re.compile(r"<(?!(?:br|hr|wbr|li|dt|dd|td|th|tr)\b)[a-z][^<>]*+(?<!/)>", re.IGNORECASE)
_BRACKETS = {"[": "]", "{{": "}}", "<": ">"}
MAX_UNCLOSED = 100


def is_dump(source: Source) -> bool:
    return re.match(r"\s*(<\?xml[^>]*>\s*)?<mediawiki", source.head) is not None


def dump_paragraphs(source: Source) -> Paragraphs:
    """The last revision of each article. Redirects and other kinds of page are left out."""
    wikitext = ""
    is_article = True
    for path, (name, content) in walk(source.chunks()):
        if isinstance(content, str) and path[-1] == "text" and len(wikitext) < MAX_RECORD_CHARACTERS:
            wikitext += content
        elif name == "redirect" or (isinstance(content, str) and path[-1] == "ns" and content != "0"):
            is_article = False
        elif name == "revision" and content is not None:
            wikitext = ""
        elif name == "page" and content is None:
            yield None
            yield from prose_of(wikitext if is_article else "").splitlines()
            wikitext = ""
            is_article = True


def is_extracted(source: Source) -> bool:
    """Other XML may have <doc> elements too, but it has more elements inside them."""
    return re.match(r"\s*+<doc( [^\n]*)?>[ \t]*+\n\s*+(?!<(?!/doc>))", source.head) is not None


def extracted_paragraphs(source: Source) -> Paragraphs:
    opened_on = 0
    title = None
    for number, line in enumerate(source.lines(), 1):
        if line.startswith(("<doc ", "<doc>")):
            yield None
            opened_on = number
            title = re.search(r'title="(.{0,1000})"', line)
        elif line.startswith("</doc>"):
            opened_on = 0
        elif line and not (number == opened_on + 1 and title and line == title[1]):
            yield without_leftovers(line)
    if opened_on:
        raise AnchorlensError(f"It is cut short: the <doc> opened on line {opened_on:,} is never closed.")


def prose_of(wikitext: str) -> str:
    import mwparserfromhell

    wikitext = _NOT_PROSE.sub("", wikitext)
    if _is_broken(wikitext):
        return ""
    try:
        code = mwparserfromhell.parse(wikitext)
        # Templates leave no text, and searching them for links is slow.
        code.nodes[:] = [node for node in code.nodes if not isinstance(node, mwparserfromhell.nodes.Template)]
        for link in code.filter_wikilinks():
            _keep_visible_text(link)
        return code.strip_code()
    except RecursionError:
        return ""


def without_leftovers(line: str) -> str:
    """A line of WikiExtractor's output, without the entities, tags and links that it leaves."""
    if "&" in line:
        line = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), line)
    if "<" in line:
        line = _LEFTOVER_TAG.sub(_space_for_line_break, line)
    if "[[" in line:
        line = prose_of(line)
    return line


def _space_for_line_break(tag: re.Match[str]) -> str:
    return " " if tag[1] == "br" else ""


def _is_broken(wikitext: str) -> bool:
    """The parser searches to the end of the page for each bracket or tag that is never closed."""
    unclosed = [wikitext.count(start) - wikitext.count(end) for start, end in _BRACKETS.items()]
    unclosed.append(len(_OPENING_TAG.findall(wikitext)) - wikitext.count("</"))
    return max(unclosed) > MAX_UNCLOSED


def _keep_visible_text(link: Any) -> None:
    """A link to a file, a category or the same page in another language is no part of a sentence."""
    title = str(link.title).strip()
    if ":" not in title:
        return
    is_file_or_category = _FILE_OR_CATEGORY.match(title) and not title.startswith(":")
    is_translation = link.text is None and _OTHER_LANGUAGE.match(title)
    if is_file_or_category or is_translation:
        link.text = ""
    elif not link.text:
        link.text = _OTHER_SITE.sub("", title)
