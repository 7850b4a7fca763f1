"""Tables of texts, and tables of usages, which give each word by brackets, tags, offsets or a word column.

A column has a role only when its cells bear it out, since a table of texts may well have one named target or start.
"""

import hashlib
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from anchorlens.datasets.columns import column_named, columns_for, plain, quoted_names
from anchorlens.datasets.offsets import is_form, is_word_boundary, stated_word
from anchorlens.datasets.tags import has_tag
from anchorlens.datasets.targets import OFFSETS, Target, TargetFinder, trimmed
from anchorlens.errors import AnchorlensError
from anchorlens.io import delimited
from anchorlens.io.formats import FORMATS, detect_format, read_table
from anchorlens.io.plain import UNSPACED
from anchorlens.io.source import Problem, Source, printable
from anchorlens.io.table import IsHeader, Row, Table, TableStream, is_prose
from anchorlens.text.forms import lemma_of
from anchorlens.text.languages import Language
from anchorlens.text.targets import occurrences
from anchorlens.text.usage import MAX_CHARACTERS, Usage

# Best first.
TEXT_NAMES = ["text", "content", "sentence", "body", "sectiontexts", "sent", "context", "usage", "example", "tweet"]
TEXT_NAMES += ["sentences", "usages", "examples", "texts"]
DOCUMENT_NAMES = ("document", "documentid", "doc", "docid", "textid", "articleid", "book", "filename", "file")
JUDGED_ROWS = 200
MAX_TARGET_WORDS = 4
LIST = "one usage a line"
# A usage is read as the first side of a pair. Each of these is a whole way to give offsets.
_OFFSET_ROLES = (("range1",), ("start1", "end1"), ("start1",), ("token1",))
_LEFT = re.compile(r"left(context)?|contextleft|(context)?before|precedingcontext|lc")
_RIGHT = re.compile(r"right(context)?|contextright|(context)?after|followingcontext|rc")
_BRACKETED = re.compile(r"(?<![\\\[])\[([^\W\d][^\[\]]{0,60})\](?![(\]])")
_CUES = re.compile(r"sic|laugh\w*|applause|music|inaudible|unintelligible|crosstalk|pause|citation needed|edit|deleted")
_BETWEEN_SENTENCES = re.compile(r"(^|[.!?][\"'”’]?)\s*$")
_SENTENCE_START = re.compile(r"\s*:|\s*[\"“]?(?!I\b)[A-Z]")


class Passage(NamedTuple):
    """A usage of `word`, or else a text in which any word may be found. `fields` are its row's other cells."""

    text: Usage | str
    document: Hashable
    word: str = ""
    fields: Mapping[str, str] = {}
    doubt: str | None = None
    line: int = 0
    lemma: str = ""  # where a column states it


def names_texts(text_column: str | None = None) -> IsHeader:
    wanted = TEXT_NAMES if text_column is None or text_column.isdigit() else (plain(text_column), *TEXT_NAMES)
    return lambda names: any(plain(name[:100]) in wanted for name in names) or _named_node(names) is not None


def marks_a_word(text: str) -> bool:
    """With a tag, or with one pair of brackets that is no link, footnote, speaker's name or cue such as [Laughter]."""
    marks = 0
    for mark in _BRACKETED.finditer(text):
        before, after = text[max(0, mark.start() - 9) : mark.start()], text[mark.end() : mark.end() + 9]
        stands_apart = _SENTENCE_START.match(after) or (before.strip() and not after.strip())
        is_cue = _CUES.fullmatch(mark[1].lower()) and (mark[1] == "sic" or not mark[1].islower() or not after.strip())
        marks += not (is_cue or (_BETWEEN_SENTENCES.search(before) and stands_apart))
    return marks == 1 or (has_tag(text) and not re.search("<(p|div|br|a)\\b", text))


def lists_usages(source: Source) -> bool:
    """Whether a plain text has one marked usage on each line, perhaps under a title."""
    lines = source.head_lines[:JUDGED_ROWS]
    marked = [line for line in lines if marks_a_word(line) and len(re.findall(r"(?<!\\)\[(?!\+)", line)) <= 1]
    return len(marked) >= max(len(lines) / 2, 1) and len(marked) >= 0.8 * (len(lines) - 2)


def listed_usages(source: Source) -> TableStream:
    stream = delimited.read(source, names_texts(), delimited.NO_SEPARATOR)
    return replace(stream, header=["text"], how=[LIST])


def usages_in_file(source: Source, language: Language) -> tuple[list[Passage], list[Problem]]:
    """For a caller that needs each row to be a usage. Every other row is among the problems."""
    with source.naming():
        source = source.single()
        is_list = detect_format(source, names_texts()) is FORMATS["text"]
        stream = listed_usages(source) if is_list else read_table(source, names_texts())
        passages, problems = usages_in_table(stream.whole(), language)
    return [passage._replace(document=source.name) for passage in passages] if is_list else passages, problems


def usages_in_table(table: Table, language: Language) -> tuple[list[Passage], list[Problem]]:
    columns = TextColumns.of(table, language, needs_usages=True)
    problems: list[Problem] = []
    return list(columns.passages(table.rows, problems)), problems


@dataclass(frozen=True)
class TextColumns:
    """What a table's columns are for. With a `finder`, each row is one usage, and otherwise a text.

    In a concordance, `node` is the column between the left and right contexts.
    """

    header: list[str]
    roles: dict[str, int]
    finder: TargetFinder | None = None
    node: int | None = None

    @classmethod
    def of(
        cls, head: Table, language: Language, text_column: str | None = None, needs_usages: bool = False
    ) -> "TextColumns":
        """A table whose `text_column` is given is one of texts."""
        rows = head.sample(JUDGED_ROWS)
        if text_column is not None:
            return cls(head.header, {"sentence1": column_named(head.header, text_column)})
        if (node := _node_column(head.header, rows)) is not None:
            roles = {"left": node - 1, "sentence1": node, "right": node + 1}
            return cls(head.header, roles, TargetFinder.for_rows([], language), node)
        candidates = _text_candidates(head.header, rows)
        for column in candidates:
            roles = _borne_out_roles(head.header, rows, column, language)
            cells = [_cells(row, roles) for row in rows]
            if len(roles) > 1 or _mostly(cells, lambda row: marks_a_word(row["sentence1"])):
                return cls(head.header, roles, TargetFinder.for_rows(cells, language))
        roles = {"sentence1": candidates[0]}
        finder = TargetFinder.for_rows([_cells(row, roles) for row in rows], language)
        return cls(head.header, roles, finder if needs_usages else None)

    @property
    def unused(self) -> list[int]:
        return [column for column in range(len(self.header)) if column not in self.roles.values()]

    def passages(self, rows: Iterable[Row], problems: list[Problem]) -> Iterator[Passage]:
        """A row that cannot be read is added to the `problems`."""
        for row in rows:
            try:
                yield self._passage(row)
            except AnchorlensError as error:
                problems.append(Problem(row.line, printable(str(error))))

    def texts(self, rows: Iterable[Row], problems: list[Problem]) -> Iterator[Passage]:
        """Quicker, for a caller that needs no fields or targets. A row whose word cannot be found is still text."""
        bare = replace(self, header=[])
        for row in rows:
            if row.problem:
                problems.append(Problem(row.line, row.problem))
            else:
                text = Passage(row.cells[self.roles["sentence1"]], None, line=row.line)
                yield next(bare.passages([row], []), text) if self.finder else text

    def _passage(self, row: Row) -> Passage:
        """Its document is what a column names, or else a digest of its text, which may be a whole book."""
        if row.problem:
            raise AnchorlensError(row.problem)
        fields = {self.header[column]: printable(row.cells[column]) for column in self.unused}
        cells = _cells(row, self.roles)
        text: Usage | str = cells["sentence1"]
        word = lemma = ""
        doubt = None
        if self.finder:
            text, doubt = (_joined(cells), None) if self.node else _usage_in(cells, self.finder)
            lemma = printable(stated_word(cells, "1"))
            word = lemma or lemma_of(text.word, self.finder.language)
        named = [cell.strip() for name, cell in fields.items() if _names_documents(name)]
        document = next(filter(None, named), None) or _digest(text if isinstance(text, str) else text.text)
        return Passage(text, document, word, fields, doubt, row.line, lemma)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]


@lru_cache(maxsize=1000)
def _names_documents(name: str) -> bool:
    return plain(name) in DOCUMENT_NAMES


def _cells(row: Row, roles: Mapping[str, int]) -> dict[str, str]:
    return {role: row.cells[column] for role, column in roles.items()}


def _mostly(rows: Sequence[dict[str, str]], holds: Callable[[dict[str, str]], bool]) -> bool:
    return bool(rows) and sum(map(holds, rows)) >= len(rows) / 2


def _text_candidates(header: list[str], rows: Sequence[Row]) -> list[int]:
    """The columns that are named as text, those of sentences first. With none, the only column of sentences."""
    prose = [column for column in range(len(header)) if is_prose(row.cells[column] for row in rows)]
    named = [column for name in TEXT_NAMES for column, found in enumerate(header) if plain(found) == name]
    has_phrases = any(not row.cells[column].isascii() or " " in row.cells[column] for row in rows for column in named)
    if named and (has_phrases or len(prose) != 1):
        return sorted(named, key=lambda column: column not in prose)
    marked = [column for column in range(len(header)) if rows and all(marks_a_word(row.cells[column]) for row in rows)]
    for columns in (range(len(header)), marked, prose):
        if len(columns) == 1:
            return list(columns)
    cause = "has several columns of sentences" if prose else "is a table with no column of sentences"
    raise AnchorlensError(
        f"It {cause}. Its columns are {quoted_names(header)}. "
        "Name one of them text, or give its name or number: --text-column."
    )


def _borne_out_roles(header: list[str], rows: Sequence[Row], text: int, language: Language) -> dict[str, int]:
    sided = [f"{name} 1" for name in header]
    named = {role: list(columns_for(role, sided)) for role in ("word1", "range1", "start1", "end1", "token1")}
    roles = {"sentence1": text}

    def bears_out(more: dict[str, int], fits: Callable[[dict[str, str], TargetFinder], bool]) -> bool:
        cells = [
            _cells(row, roles | more) for row in rows if any(row.cells[column].strip() for column in more.values())
        ]
        finder = TargetFinder.for_rows(cells, language)
        return _mostly(cells, lambda row: fits(row, finder))

    for way in _OFFSET_ROLES:
        offsets = {role: named[role][0] for role in way if named[role]}
        word = {"word1": named["word1"][0]} if named["word1"] else {}
        is_whole_way = len(offsets) == len(way) and not (way == ("start1",) and named["end1"])
        if is_whole_way and bears_out(word | offsets, _offsets_hold_a_word):
            roles |= offsets
            break
    for column in named["word1"]:
        if bears_out({"word1": column}, _holds_its_word):
            return roles | {"word1": column}
    return roles


def _offsets_hold_a_word(cells: dict[str, str], finder: TargetFinder) -> bool:
    try:
        target = finder.in_sentence(cells, "1")
    except AnchorlensError:
        return False
    if not isinstance(target, Target) or target.found_by != OFFSETS:
        return False
    usage = _moved_by_one(target.usage, stated_word(cells, "1"), finder.language) or trimmed(target.usage)
    is_whole = is_word_boundary(usage.text, usage.start) and is_word_boundary(usage.text, usage.end)
    return (is_whole or usage.word == stated_word(cells, "1")) and len(usage.word.split()) <= MAX_TARGET_WORDS


def _holds_its_word(cells: dict[str, str], finder: TargetFinder) -> bool:
    """Where offsets or marks give the target, the word may be a lemma that is spelt quite otherwise."""
    word = stated_word(cells, "1")
    if not re.search(r"[^\W\d]", word):
        return False
    if len(cells) > 2 or marks_a_word(cells["sentence1"]):
        with suppress(AnchorlensError):
            found = _usage_in(cells, finder)[0].word
            return is_form(found, word, finder.language) or found[0].casefold() == word[0].casefold()
    return bool(occurrences(word, cells["sentence1"][:MAX_CHARACTERS], finder.language))


def _usage_in(cells: dict[str, str], finder: TargetFinder) -> tuple[Usage, str | None]:
    """The usage, and any doubt about it."""
    target = finder.in_sentence(cells, "1")
    if not isinstance(target, Target):
        raise AnchorlensError("No word is marked. Put brackets around one, or give offsets or a word column.")
    word = printable(stated_word(cells, "1"))
    if target.found_by == OFFSETS and (moved := _moved_by_one(target.usage, word, finder.language)):
        return trimmed(moved), f"Its offsets are off by one. The whole word, “{moved.word[:40]}”, is used."
    target = target._replace(usage=trimmed(target.usage))
    return target.usage, target.doubt(word, finder.language)


def _moved_by_one(usage: Usage, word: str, language: Language) -> Usage | None:
    """The stated word, if the span misses it by one character at either end or both."""
    if not word or usage.word.casefold() == word.casefold() or _is_whole_word(usage.text, usage.start, usage.end):
        return None
    for start in range(usage.start - 1, usage.start + 2):
        for end in range(usage.end - 1, usage.end + 2):
            if _is_whole_word(usage.text, start, end) and is_form(usage.text[start:end], word, language):
                return Usage(usage.text, start, end)
    return None


def _is_whole_word(text: str, start: int, end: int) -> bool:
    if not 0 <= start < end <= len(text) or not text[start].isalnum():
        return False
    if text[end - 1].isascii() and not text[end - 1].isalnum():
        return False
    return is_word_boundary(text, start) and is_word_boundary(text, end)


def _named_node(header: Sequence[str]) -> int | None:
    for column in range(1, len(header) - 1):
        if _LEFT.fullmatch(plain(header[column - 1])) and _RIGHT.fullmatch(plain(header[column + 1])):
            return column
    return None


def _node_column(header: list[str], rows: Sequence[Row]) -> int | None:
    """By its neighbours' names, or as one short word that recurs between two halves of a sentence."""
    if (named := _named_node(header)) is not None or names_texts()(header) or len(rows) < 2:
        return named
    for column in range(1, len(header) - 1):
        lefts, nodes, rights = ([row.cells[column + step].strip() for row in rows] for step in (-1, 0, 1))
        is_one_word = all(map(str.isalpha, nodes)) and len({node[:3].lower() for node in nodes}) <= len(rows) / 2
        goes_on = [" " in left + right and not right[:1].isupper() for left, right in zip(lefts, rights, strict=True)]
        if is_one_word and sum(goes_on) > 0.7 * len(rows) and any(" " in left for left in lefts) and is_prose(rights):
            return column
    return None


def _joined(cells: dict[str, str]) -> Usage:
    left, node, right = (" ".join(re.sub("</?s>", " ", printable(cell)).split()) for cell in cells.values())
    if not node:
        raise AnchorlensError("It has no word between its left and right contexts.")
    left += " " if left and not UNSPACED.match(left[-1]) else ""
    gap = " " if right and not UNSPACED.match(right) and right[0] not in ".,;:!?" else ""
    return Usage(left + node + gap + right, len(left), len(left) + len(node))
