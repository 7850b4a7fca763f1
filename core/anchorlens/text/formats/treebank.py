"""CoNLL-U treebanks, and files like them that give a numbered word on each line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import conllu
from conllu.exceptions import ParseException

from anchorlens.errors import AnchorlensError
from anchorlens.text.formats.base import CorpusFile, Format
from anchorlens.text.formats.records import record_lines

# The parser leaves alone the columns whose names it does not know.
_FIELDS = ("id", "form", *"3456789", "misc")
_WORD_LINE = re.compile(r"(\d+)([-.]\d+)?\t[^\t]+\t.*")
CONLLU_COLUMNS = 10
MAX_SENTENCE_LINES = 50_000


class _Block(NamedTuple):
    first_line: int
    lines: list[str]


def matches(file: CorpusFile) -> bool:
    lines = [line for line in file.head_lines if not line.startswith("#")]
    words = list(filter(None, map(_WORD_LINE.fullmatch, lines)))
    if len(words) <= 0.6 * len(lines) or words[0][1] not in ("0", "1"):
        return False
    # A table's rows may be numbered too, but a treebank has blank cells, comments or numbers that start again.
    starts_again = [word[1] for word in words if not word[2]].count("1") > 1
    has_blank_cells = words[0][0].count("\t") >= CONLLU_COLUMNS - 1 and "\t_" in words[0][0]
    return has_blank_cells or "# text =" in file.head or (starts_again and "\n\n1\t" in file.head)


def paragraphs(file: CorpusFile) -> Iterator[str]:
    for block in _blocks(file):
        try:
            sentence = _parse(block.lines)
        except (ParseException, ValueError) as error:
            raise AnchorlensError(
                f"{file.path} is truncated or not CoNLL-U in the sentence at line {block.first_line:,}: {error}"
            ) from error
        if any(key.startswith("newdoc") for key in sentence.metadata):
            file.documents += 1
        if sentence:
            yield sentence.metadata.get("text") or _text_from_words(sentence)


def _blocks(file: CorpusFile) -> Iterator[_Block]:
    """The lines of each sentence. They end at a blank line."""
    lines: list[str] = []
    first_line = 1
    for number, line in enumerate(record_lines(file), 1):
        if line.strip():
            lines.append(line)
        else:
            if lines:
                yield _Block(first_line, lines)
            lines = []
            first_line = number + 1
        if len(lines) > MAX_SENTENCE_LINES:
            raise AnchorlensError(f"{file.path} has no blank line to end the sentence at line {first_line:,}.")
    if lines:
        yield _Block(first_line, lines)


def _parse(lines: list[str]) -> conllu.TokenList:
    widths = [line.count("\t") + 1 for line in lines if not line.startswith("#")]
    if widths and min(widths) < min(max(widths), CONLLU_COLUMNS):
        raise ValueError("a word's line lacks some columns.")
    return conllu.parse_token_and_metadata("\n".join(lines), fields=_FIELDS)


def _text_from_words(sentence: conllu.TokenList) -> str:
    text = ""
    written_until = -1
    for token in sentence:
        number = token["id"]
        if isinstance(number, tuple):
            _, mark, last = number
            if mark == ".":  # a word that the annotators supplied
                continue
            written_until = last  # the parts of "du" or "don't" follow it
        elif number is not None and number <= written_until:
            continue
        notes = token.get("misc") or {}
        text += token["form"]
        if notes.get("SpaceAfter") != "No":
            text += " "
    return text.rstrip()


FORMAT = Format("CoNLL-U", matches, paragraphs, gives_sentences=True)
