"""Corpora with one word a line: CoNLL-U treebanks, and the vertical files of Sketch Engine and the Corpus Workbench."""

import html
import re
from collections.abc import Iterator
from itertools import chain

from anchorlens.io.plain import Paragraphs
from anchorlens.io.source import Problem, Source

CONLLU_COLUMNS = 10
MAX_SENTENCE_WORDS = 50_000
_WORD_LINE = re.compile(r"(\d+)([-.]\d+)?\t[^\t]+\t.*")
_STRUCTURE = re.compile(r"\s*<(/?)([\w?!-]+)[^\t]*>\s*")
_CLOSING = frozenset(".,;:!?)")


def is_treebank(source: Source) -> bool:
    lines = [line for line in source.head_lines if not line.startswith("#")]
    words = list(filter(None, map(_WORD_LINE.fullmatch, lines)))
    if len(words) <= 0.6 * len(lines) or words[0][1] not in ("0", "1"):
        return False
    # A table's rows may be numbered too, but a treebank has blank cells, comments or numbers that start again.
    starts_again = [word[1] for word in words if not word[2]].count("1") > 1
    has_blank_cells = words[0][0].count("\t") >= CONLLU_COLUMNS - 1 and "\t_" in words[0][0]
    return has_blank_cells or "# text =" in source.head or (starts_again and "\n\n1\t" in source.head)


def treebank_sentences(source: Source) -> Paragraphs:
    """Each sentence's `# text`, or else its words."""
    for number, lines in _blocks(source):
        if any(line.startswith(("# newdoc", "#newdoc")) for line in lines):
            yield None
        words = [line.split("\t") for line in lines if not line.startswith("#")]
        widths = set(map(len, words))
        if words and min(widths) < max(2, min(max(widths), CONLLU_COLUMNS)):
            source.problems.append(Problem(number, "The sentence is cut short, or a word's line lacks some columns."))
        elif words:
            texts = (text[1] for line in lines if (text := re.match(r"# ?text ?= ?(.+)", line)))
            yield next(texts, "").strip() or _text_from(words)


def _blocks(source: Source) -> Iterator[tuple[int, list[str]]]:
    """The lines of each sentence, and the number of the first. They end at a blank line."""
    lines: list[str] = []
    for number, line in enumerate(chain(source.lines(), [""]), 1):
        if line.strip() and len(lines) < MAX_SENTENCE_WORDS:
            lines.append(line)
        elif lines:
            yield number - len(lines), lines
            lines = []


def _text_from(words: list[list[str]]) -> str:
    text = ""
    parts_left = 0
    for number, form, *notes in words:
        if "." in number:  # a word that the annotators supplied
            continue
        if parts_left:  # of "du" or "don't", which is written already
            parts_left -= 1
            continue
        if span := re.fullmatch(r"(\d{1,6})-(\d{1,6})", number):
            parts_left = int(span[2]) - int(span[1]) + 1
        text += form if "SpaceAfter=No" in "".join(notes[7:8]) else f"{form} "
    return text.rstrip()


def is_vertical(source: Source) -> bool:
    tags = [line for line in source.head_lines if _STRUCTURE.fullmatch(line)]
    words = [line for line in source.head_lines if not line.lstrip().startswith("<") and " " not in line.split("\t")[0]]
    has_sentences = any(re.match(r"\s*<(s|p|sentence|text|doc)\b", tag) for tag in tags)
    return has_sentences and len(words) > 2 and len(words) + len(tags) > 0.9 * len(source.head_lines)


def vertical_paragraphs(source: Source) -> Paragraphs:
    pieces: list[str] = []
    for line in chain(source.lines(), ["</p>"]):
        tag = _STRUCTURE.fullmatch(line)
        if not tag:
            word = html.unescape(line.partition("\t")[0].strip())
            pieces += ["" if word in _CLOSING or pieces[-1:] == [""] else " ", word]
        elif tag[2] == "g":  # glue
            pieces.append("")
        if len(pieces) > MAX_SENTENCE_WORDS or (tag and tag[2] in ("s", "sentence", "p", "paragraph", "text", "doc")):
            yield "".join(pieces).strip()
            pieces = []
        if tag and tag[2] in ("text", "doc") and not tag[1]:
            yield None
