"""The formats that can be read, telling which a file has, and the names of those that cannot."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from anchorlens.errors import AnchorlensError
from anchorlens.io import annotated, delimited, markup, plain, records, wikipedia, workbook
from anchorlens.io.source import Source
from anchorlens.io.table import IsHeader, TableStream


@dataclass(frozen=True)
class Format:
    """It gives either a `table` or `paragraphs`. With `gives_sentences`, each paragraph is known to be one sentence."""

    title: str
    matches: Callable[[Source], bool] = lambda source: False
    table: Callable[[Source, IsHeader], TableStream] | None = None
    paragraphs: Callable[[Source], plain.Paragraphs] | None = None
    is_text: bool = True
    gives_sentences: bool = False


# The first that matches a file reads it. Tables of text and plain text come last, and are told apart by their rows.
FORMATS = {
    "parquet": Format("Parquet", records.is_parquet, lambda source, _: records.read_parquet(source), is_text=False),
    "xlsx": Format("a workbook", workbook.is_workbook, workbook.read, is_text=False),
    "docx": Format("a Word document", markup.is_word, paragraphs=markup.word_paragraphs, is_text=False),
    "pdf": Format("a PDF", plain.is_pdf, paragraphs=plain.pdf_paragraphs, is_text=False),
    "wikipedia-dump": Format("a Wikipedia dump", wikipedia.is_dump, paragraphs=wikipedia.dump_paragraphs),
    "vrt": Format("vertical text", annotated.is_vertical, paragraphs=annotated.vertical_paragraphs),
    "wikiextractor": Format("WikiExtractor output", wikipedia.is_extracted, paragraphs=wikipedia.extracted_paragraphs),
    "html": Format("HTML", markup.is_html, paragraphs=markup.html_paragraphs),
    "tei": Format("TEI", markup.is_tei, paragraphs=markup.tei_paragraphs),
    "jsonl": Format("JSON", records.is_json, lambda source, _: records.read_json(source)),
    "conllu": Format("CoNLL-U", annotated.is_treebank, paragraphs=annotated.treebank_sentences, gives_sentences=True),
    "coca": Format("COCA's full text", plain.is_coca, paragraphs=plain.coca_paragraphs),
    "tsv": Format("TSV", table=partial(delimited.read, separators="\t")),
    "csv": Format("CSV", table=partial(delimited.read, separators=",;|")),
    "numbered": Format("numbered sentences", paragraphs=plain.numbered_paragraphs),
    "text": Format("plain text", paragraphs=plain.paragraphs),
}

_OTHER_ZIPS = {
    "ppt/presentation.xml": "a PowerPoint file",
    "content.xml": "an OpenDocument file",
    "mimetype": "an EPUB",
}
_OTHER_BINARIES = {
    b"\xd0\xcf\x11\xe0": "an old .xls or .doc file, or one with a password",
    b"\x80\x04": "a pickle",
    b"\x80\x05": "a pickle",
}
_OTHER_OPENINGS = {
    "XML other than TEI": r"<[?!]|<[\w:-]++[^<>]*+>(\s*+<|[^<]*+</|[^<]*+<\w++[^<>]*+>[^<]*+</)",
    "JSON that is not a list of objects": r'\[\s*+(\[\s*+){2}|(\[\s*+)++"[^"]*+"\s*+[,\]]',
    "an RTF document": r"\{\\rtf",
    "subtitles": r"WEBVTT|\[Script Info\]|\d+\n\d\d:\d\d:\d\d[,.]\d+ -->",
    "bracketed parse trees": r"\(\S{0,12} ?\(\S{1,12} [^()\n]*+[()]",
}
_OTHER_TOKENS = {
    "word vectors or a table of numbers": re.compile(r"-?\d+\.\d+(e[-+]?\d+)?"),
    "text with a tag on each word": re.compile(r".+[/_|][A-Za-z$.,:-]{1,8}"),
}
_TAG = re.compile(r"O|[BIESLU]-[\w-]+|[A-Z$]{2,6}")
_SAMPLE = 200


def get_format(name: str) -> Format:
    if not isinstance(name, str) or name not in FORMATS:
        raise AnchorlensError(f"{name!r} is not a corpus format. Choose one of: {', '.join(FORMATS)}.")
    return FORMATS[name]


def read_table(source: Source, is_header: IsHeader) -> TableStream:
    """For a caller that needs a table. Lines that have no separator are one column."""
    format = _distinct_format(source)
    if format is None:
        return delimited.read(source, is_header)
    if format.table:
        return format.table(source, is_header)
    if format.is_text and (layout := delimited.find_layout(source, is_header)).is_sure:
        return delimited.stream_of(source, layout)
    raise AnchorlensError(f"It is {format.title}, not a table. Give CSV, TSV, xlsx, Parquet or JSON Lines.")


def detect_format(source: Source, is_header: IsHeader) -> Format:
    """For a caller that takes tables and running text alike."""
    if format := _distinct_format(source):
        return format
    if not source.head.strip(" \t\n,;|"):
        return FORMATS["text"]
    layout = delimited.find_layout(source, is_header)
    is_known_table = layout.is_sure and is_header(layout.header.names)
    if not is_known_table and plain.is_numbered(source):
        return FORMATS["numbered"]
    if kind := _other_opening(source) or (not is_known_table and _other_structure(source)):
        raise AnchorlensError(
            f"It looks like {kind}, which cannot be read as a corpus. Save its text as plain text, CSV or JSON Lines. "
            "If it is plain text already, give the format: --format text."
        )
    if layout.is_sure:
        return FORMATS["tsv" if layout.dialect.separator == "\t" else "csv"]
    return FORMATS["text"]


def _distinct_format(source: Source) -> Format | None:
    for format in FORMATS.values():
        if format.is_text and (kind := _other_binary(source)):
            raise AnchorlensError(f"It is {kind}, which cannot be read. Save it as plain text, CSV, xlsx or docx.")
        if format.matches(source):
            return format
    return None


def _other_binary(source: Source) -> str | None:
    if source.archive:
        names = source.archive.namelist()
        return next((kind for name, kind in _OTHER_ZIPS.items() if name in names), "a zip of several files")
    if kind := next((kind for magic, kind in _OTHER_BINARIES.items() if source.start.startswith(magic)), None):
        return kind
    if "\0" in source.head:
        import chardet

        kind = chardet.detect(source.start)["mime_type"]
        return "text with null bytes in it" if kind == "text/plain" else f"not text, but of the type {kind}"
    return None


def _other_opening(source: Source) -> str | None:
    return next((kind for kind, pattern in _OTHER_OPENINGS.items() if re.match(pattern, source.head.lstrip())), None)


def _other_structure(source: Source) -> str | None:
    """As prose, its tags or numbers would become anchors."""
    tokens = source.head.split(maxsplit=_SAMPLE)[:_SAMPLE]
    for kind, token_pattern in _OTHER_TOKENS.items():
        if sum(token_pattern.fullmatch(token[:100]) is not None for token in tokens) > max(3, 0.7 * len(tokens)):
            return kind
    # As in the CoNLL shared tasks before CoNLL-U: a word, then up to three tags or a lemma.
    lines = [line.split(maxsplit=5) for line in source.head_lines[:_SAMPLE]]
    tagged = [tags for word, *tags in lines if len(tags) <= 3 and not word.isupper() and any(map(_TAG.fullmatch, tags))]
    return "one word a line with tags" if len(tagged) > max(3, 0.6 * len(lines)) else None
