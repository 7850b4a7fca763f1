"""Pasted sentences: one a line, perhaps with a label and a bar, or a spreadsheet's columns in any order."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from anchorlens.datasets.collection import TypedTexts
from anchorlens.datasets.offsets import is_form
from anchorlens.datasets.text_tables import Passage, marks_a_word, names_texts
from anchorlens.errors import AnchorlensError
from anchorlens.io.delimited import Dialect
from anchorlens.io.source import Source
from anchorlens.io.table import Row
from anchorlens.text.forms import lemma_of
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.matching import WordMatcher
from anchorlens.text.usage import Usage, read_marks
from anchorlens.text.words import can_be_anchor, words_of

LABEL = "label"


def read_pasted(pasted: str, word: str = "", language: Language = ENGLISH) -> TypedTexts:
    """Brackets mark a usage. In a line without them, each form of `word` is one: by default, the commonest word."""
    rows = _rows_of(pasted)
    is_header = bool(rows) and names_texts()(rows[0].cells) and all(len(cell.split()) <= 2 for cell in rows[0].cells)
    header = rows.pop(0).cells if is_header else []
    if not rows:
        raise AnchorlensError("There is no sentence yet. Paste one on each line.")
    width = max(len(row.cells) for row in rows)
    columns = [[row.cells[n] for row in rows if len(row.cells) > max(n, 1)] for n in range(width)]
    text_column = max(range(width), key=lambda column: _likeness_to_sentences(columns[column], word, language))
    texts = [row.cells[min(text_column, len(row.cells) - 1)] for row in rows]
    word = word or _commonest_word(texts, language)
    if not word:
        raise AnchorlensError("Type the word to study, or put brackets around it in each sentence.")

    names: dict[int, str] = {}
    for column in range(width):
        if column != text_column and any(columns[column]):
            given = header[column] if column < len(header) else ""
            names[column] = given or (f"column {column + 1}" if names else LABEL)
    matcher = WordMatcher([word], language)
    passages = []
    for row, text in zip(rows, texts, strict=True):
        fields = {name: row.cells[n] for n, name in names.items() if len(row.cells) > max(n, 1)}
        try:
            passages += [
                Passage(usage, usage.text, word, fields) for usage in _usages_in(text, word, matcher, language)
            ]
        except AnchorlensError as error:
            raise AnchorlensError(f"Line {row.line}: {error}") from None
    return TypedTexts("pasted", passages)


def _rows_of(pasted: str) -> list[Row]:
    """A spreadsheet quotes only a cell that holds quotes or line breaks, so any other quotes are the sentence's own."""
    lines = list(Source.of("pasted", pasted).lines())
    is_quoted = "\t" in pasted and ('""' in pasted or any(line.count('"') % 2 for line in lines))
    rows = []
    for line, cells, _ in Dialect("\t", literal=not is_quoted).rows(lines):
        if len(cells) == 1 and "|" in cells[0]:
            label_is_last = marks_a_word(cells[0].partition("|")[0])
            cells = (cells[0].rpartition("|") if label_is_last else cells[0].partition("|"))[::2]
        if "".join(cells).strip():
            rows.append(Row(line, [" ".join(cell.strip().split("\n")) for cell in cells]))
    return rows


def _likeness_to_sentences(cells: Sequence[str], word: str, language: Language) -> tuple[int, int, int]:
    """How many different cells mark or hold the word, how many mark one, and their length."""
    different = set(cells)
    word = word or _commonest_word(list(different), language)
    matcher = WordMatcher([word or "none"], language)
    holding = sum(
        marks_a_word(cell) or (bool(matcher.find(cell)) and len(words_of(cell, language)) > 1) for cell in different
    )
    return holding, sum(map(marks_a_word, different)), sum(map(len, cells))


def _commonest_word(texts: Sequence[str], language: Language) -> str:
    """A bracketed word counts for more than any number of others."""
    marked: Counter[str] = Counter()
    plain: Counter[str] = Counter()
    for text in texts:
        if usage := _marked_in(text):
            marked[lemma_of(usage.word, language)] += 1
        words = [word for word in words_of(text, language) if language.lower(word) not in language.stop_words]
        plain.update(dict.fromkeys((lemma_of(word, language) for word in words), 1))
    return next((word for word, _ in [*marked.most_common(), *plain.most_common()] if can_be_anchor(word)), "")


def _marked_in(text: str) -> Usage | None:
    with suppress(AnchorlensError):
        marked = read_marks(text)
        if isinstance(marked, Usage) and marks_a_word(text):
            return marked
    return None


def _usages_in(text: str, word: str, matcher: WordMatcher, language: Language) -> list[Usage]:
    """Brackets around anything else, such as [12] or [sic], are text where the sentence has the word itself."""
    marked = _marked_in(text)
    if marked and is_form(marked.word, word, language):
        return [marked]
    written = text.replace("\\[", "[").replace("\\]", "]")
    found = [Usage(written, match.start, match.end) for match in matcher.find(written)]
    bracketed = [usage for usage in found if written[usage.start - 1 : usage.end + 1] == f"[{usage.word}]"]
    if bracketed:  # among other brackets
        start, end = bracketed[0].start, bracketed[0].end
        return [Usage(written[: start - 1] + written[start:end] + written[end + 1 :], start - 1, end - 1)]
    if not found and not marked:
        read_marks(text)  # which names brackets that do not pair up
        raise AnchorlensError(f"It has no brackets around a word, and no form of “{word}”.")
    return found or [marked] if marked else found
