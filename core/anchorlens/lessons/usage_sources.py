"""Usages that need no file: the starter usages, and pasted sentences."""

import csv
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from anchorlens.datasets.starter import starter_usages
from anchorlens.datasets.usage_tables import TextTable, marks_a_word
from anchorlens.errors import AnchorlensError
from anchorlens.text.formats.columns import TEXT_NAMES
from anchorlens.text.forms import lemma_of
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.matching import WordMatcher
from anchorlens.text.usage import Usage, read_marks
from anchorlens.text.words import can_be_anchor, words_of

LABEL = "label"
MADE_UP_PERIOD = "made-up period"
MADE_TO_CHANGE = ("mouse", "fan")  # these have one sense in each made-up period
RANKED_EXAMPLES = ("bank", "bat", "crane", "fan", "match", "mouse", "spring")
_HEADERS = {*TEXT_NAMES, "sentence", "sentences", "usage", "usages", "context", "example", "examples"}


@cache
def starter_table() -> TextTable:
    """With a grouping that shows what change looks like. All but two words are dealt evenly into its periods."""
    starter = starter_usages()
    first_senses: dict[str, str] = {}
    periods = []
    for row, labelled in enumerate(starter):
        is_earlier = row % 2 == 0
        if labelled.word in MADE_TO_CHANGE:
            is_earlier = first_senses.setdefault(labelled.word, labelled.sense) == labelled.sense
        periods.append("earlier" if is_earlier else "later")
    columns = {LABEL: [labelled.sense for labelled in starter], MADE_UP_PERIOD: periods}
    return TextTable(
        "starter", [labelled.usage for labelled in starter], [labelled.word for labelled in starter], columns
    )


class _Line(NamedTuple):
    number: int
    cells: list[str]


def pasted_table(pasted: str, word: str = "", language: Language = ENGLISH) -> TextTable:
    """A line is one sentence, perhaps after `label |`, or a spreadsheet's row with its columns in any order.

    Brackets mark a usage. In a line without them, each form of `word` is one: by default, the commonest word.
    """
    lines = [_Line(number, _cells_of(line)) for number, line in enumerate(pasted.split("\n"), 1) if line.strip()]
    header = lines.pop(0).cells if lines and _is_header(lines[0].cells) else []
    if not lines:
        raise AnchorlensError("There is no sentence yet. Paste one on each line.")
    word = word or _commonest_word(lines, language)
    matcher = WordMatcher([word], language)
    width = max(len(line.cells) for line in lines)
    text_column = max(range(width), key=lambda column: _likeness_to_sentences(lines, column, matcher))

    usages: list[Usage] = []
    rows = []
    for line in lines:
        cells = line.cells + [""] * (width - len(line.cells))
        if len(line.cells) == 1:  # a sentence with no label, among labelled ones
            cells[0], cells[text_column] = cells[text_column], cells[0]
        in_line = _usages_in(cells[text_column], line.number, word, matcher)
        usages += in_line
        rows += [cells] * len(in_line)

    columns: dict[str, list[str]] = {}
    for column in range(width):
        cells = [row[column] for row in rows]
        if column != text_column and any(cells):
            columns[_column_name(header, column, is_first=not columns)] = cells
    return TextTable("pasted", usages, [word] * len(usages), columns)


def _cells_of(line: str) -> list[str]:
    if "\t" in line:
        return [_unquoted(cell.strip()) for cell in line.split("\t")]
    label, bar, sentence = line.partition("|")
    if not bar or "[" in label:
        return [line.strip()]
    return [label.strip(), sentence.strip()]


def _unquoted(cell: str) -> str:
    """A spreadsheet wraps a cell that holds quotes in more quotes, and doubles its own."""
    if len(cell) > 2 and cell[0] == cell[-1] == '"' and '""' in cell:
        return "\t".join(next(csv.reader([cell.replace("\r", " ")], delimiter="\t")))
    return cell


def _is_header(cells: Sequence[str]) -> bool:
    return any(cell.casefold() in _HEADERS for cell in cells) and all(len(cell.split()) <= 2 for cell in cells)


def _column_name(header: Sequence[str], column: int, is_first: bool) -> str:
    if column < len(header) and header[column]:
        return header[column]
    return LABEL if is_first else f"column {column + 1}"


def _commonest_word(lines: Sequence[_Line], language: Language) -> str:
    """A bracketed word counts for more than any number of others."""
    marked: Counter[str] = Counter()
    plain: Counter[str] = Counter()
    for line in lines:
        text = " ".join(line.cells)
        if "]" in text.partition("[")[2]:
            marked[lemma_of(text.partition("[")[2].partition("]")[0].strip() or "?", language)] += 1
        words = [word for word in words_of(text, language) if word.lower() not in language.stop_words]
        plain.update(dict.fromkeys((lemma_of(word, language) for word in words), 1))
    for word, _ in [*marked.most_common(), *plain.most_common()]:
        if can_be_anchor(word):
            return word
    raise AnchorlensError("Type the word to study, or put brackets around it in each sentence.")


def _likeness_to_sentences(lines: Sequence[_Line], column: int, matcher: WordMatcher) -> tuple[int, int, int]:
    """How many of a column's cells hold the word, how many mark one, and their length."""
    cells = [line.cells[column] for line in lines if len(line.cells) > max(column, 1)]
    holding = sum(marks_a_word(cell) or bool(matcher.find(cell)) for cell in cells)
    return holding, sum(map(marks_a_word, cells)), sum(map(len, cells))


def _usages_in(sentence: str, line_number: int, word: str, matcher: WordMatcher) -> list[Usage]:
    try:
        marked = read_marks(sentence)
    except AnchorlensError as error:
        raise AnchorlensError(f"Line {line_number}: {error}") from None
    if isinstance(marked, Usage):
        return [marked]
    usages = [Usage(marked, match.start, match.end) for match in matcher.find(marked)]
    if not usages:
        raise AnchorlensError(f"Line {line_number}: It has no brackets, and no form of “{word}”.")
    return usages
