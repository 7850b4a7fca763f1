"""Reading a file or a data frame of pairs. A row that cannot be read is listed with its cause, and the rest go on."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from anchorlens.datasets.columns import (
    Corrections,
    Roles,
    cells_by_role,
    column_choices,
    find_roles,
    quoted_names,
    unused_columns,
)
from anchorlens.datasets.labels import LabelScheme, label_scheme
from anchorlens.datasets.offsets import looks_like_offsets, stated_pos, stated_word
from anchorlens.datasets.pairs import Pair, PairSet, part_of_speech
from anchorlens.datasets.published import (
    companion_beside,
    has_two_words_a_context,
    main_file,
    missing_companion,
    one_row_a_context,
    pair_table,
    with_companion,
)
from anchorlens.datasets.targets import OFFSETS, SHARED_WORD, WORD_COLUMN, Target, TargetFinder
from anchorlens.errors import AnchorlensError
from anchorlens.io.records import frame_table
from anchorlens.io.source import FileLimits, Problem, Source, printable
from anchorlens.io.table import Row, Table
from anchorlens.text.forms import lemma_of
from anchorlens.text.languages import ENGLISH, Language

if TYPE_CHECKING:
    import pandas as pd

# A file that has given no pair by either of these is read no further.
HOPELESS_ROWS = 2_000
HOPELESS_CHARACTERS = 500_000

Files = Mapping[str, bytes]
WIDEST = FileLimits()


@dataclass(frozen=True, eq=False)
class PairFile:
    """`places` gives each pair's row in the table. Every other row is among the `problems`.

    `found_by` lists the ways in which targets were found, `notes` other choices that were made in reading, and
    `warning` says why many rows may be misread.
    """

    table: Table
    roles: Roles
    pairs: PairSet
    places: list[int]
    problems: list[Problem]
    found_by: list[str]
    notes: list[str]
    warning: str | None

    @property
    def row_doubts(self) -> list[Problem]:
        return [Problem(pair.line, pair.doubt) for pair in self.pairs.pairs if pair.doubt]

    @property
    def doubts(self) -> list[Problem]:
        """Those about single rows, after the warning, which stands at the first pair's line."""
        doubts = self.row_doubts
        if self.warning:
            doubts.insert(0, Problem(self.pairs.pairs[0].line, self.warning))
        return doubts


class ReadRow(NamedTuple):
    place: int
    pair: Pair
    targets: list[Target]


def read_pairs(table: Table, name: str, corrections: Corrections, language: Language) -> PairFile:
    roles = find_roles(table, corrections)
    if not table.rows:
        raise AnchorlensError("It has a header but no rows.")
    finder = TargetFinder.for_rows([cells_by_role(row.cells, roles) for row in table.sample()], language)
    labels = label_scheme(table, roles)
    read, problems = _read_rows(table, roles, finder, labels)
    return PairFile(
        table=table,
        roles=roles,
        pairs=PairSet(name, tuple(row.pair for row in read), columns=_other_columns(table, roles, read)),
        places=[row.place for row in read],
        problems=problems,
        found_by=_ways_found(read, roles, finder),
        notes=_notes(read, labels, language),
        warning=_warning(table, roles, read),
    )


def _read_rows(
    table: Table, roles: Roles, finder: TargetFinder, labels: LabelScheme
) -> tuple[list[ReadRow], list[Problem]]:
    read = []
    problems = []
    wasted = 0
    for place, row in enumerate(table.rows):
        try:
            read.append(_read_row(place, row, roles, finder, labels))
        except AnchorlensError as error:
            problems.append(Problem(row.line, printable(str(error))))
            wasted += sum(map(len, row.cells))
        if not read and (len(problems) >= HOPELESS_ROWS or wasted >= HOPELESS_CHARACTERS):
            break
    if not read:
        which = "No row" if len(problems) == len(table.rows) else f"None of the first {len(problems):,} rows"
        raise AnchorlensError(f"{which} can be read. Line {problems[0].line}: {problems[0].cause}")
    return read, problems


def _read_row(place: int, row: Row, roles: Roles, finder: TargetFinder, labels: LabelScheme) -> ReadRow:
    if row.problem:
        raise AnchorlensError(row.problem)
    cells = cells_by_role(row.cells, roles)
    first, second = finder.find(cells)
    first_word = printable(stated_word(cells, "1"))
    second_word = printable(stated_word(cells, "2"))
    first_lemma = first_word or lemma_of(first.usage.word, finder.language)
    second_lemma = second_word or lemma_of(second.usage.word, finder.language)
    pair = Pair(
        word=first_lemma,
        first=first.usage,
        second=second.usage,
        label=labels.read(cells.get("label", "")),
        split=printable(cells.get("split", "").strip()) or "all",
        line=row.line,
        doubt=first.doubt(first_word, finder.language) or second.doubt(second_word, finder.language),
        pos=part_of_speech(printable(stated_pos(cells))),
        other_word=None if second_lemma == first_lemma else second_lemma,
    )
    return ReadRow(place, pair, [first, second])


def _other_columns(table: Table, roles: Roles, read: list[ReadRow]) -> dict[str, list[str]]:
    names = column_choices(table.header)
    rows = [table.rows[row.place] for row in read]
    return {names[column]: [row.cells[column] for row in rows] for column in unused_columns(table, roles)}


def _ways_found(read: list[ReadRow], roles: Roles, finder: TargetFinder) -> list[str]:
    """The commonest first."""
    counts: Counter[str] = Counter()
    for row in read:
        counts.update(target.found_by for target in row.targets)
    has_offsets = "tokens" not in roles and ("start1" in roles or "range1" in roles)
    offsets = finder.unit.name if has_offsets else "token numbers"
    return [offsets if way == OFFSETS else way for way, _ in counts.most_common()]


def _notes(read: list[ReadRow], labels: LabelScheme, language: Language) -> list[str]:
    notes = []
    if labels.note:
        notes.append(labels.note)
    if any(_was_searched(row) for row in read):
        notes.append(f"A word that is not marked is found by its forms in {language.name}, the bundle's language.")
    in_parts = [row for row in read if any(target.usage.more for target in row.targets)]
    if in_parts:
        notes.append(f"A target in several parts is the mean of them all, as on line {in_parts[0].pair.line:,}.")
    return notes


def _warning(table: Table, roles: Roles, read: list[ReadRow]) -> str | None:
    searched = [row for row in read if _was_searched(row)][:100]
    rows = [table.rows[row.place] for row in searched]
    pairs = [row.pair for row in searched]
    names = []
    for column in unused_columns(table, roles):
        if looks_like_offsets(table.header[column], column, rows, pairs):
            names.append(table.header[column])
    if not names:
        return None
    return printable(
        f"These columns look like offsets but are not used: {quoted_names(names)}. "
        "The words were searched for instead, which can find the wrong one. Correct the columns to use them."
    )


def _was_searched(row: ReadRow) -> bool:
    return any(target.found_by in (WORD_COLUMN, SHARED_WORD) for target in row.targets)


class ColumnsError(AnchorlensError):
    """The file is a table, but it gives no pairs with its columns as they are understood."""

    def __init__(self, message: str, table: Table) -> None:
        super().__init__(printable(message))
        self.table = table


def files_at(path: Path) -> Files:
    """A file's content, and that of the file beside it that completes it, if there is one."""
    files = {}
    for file in filter(None, [path, companion_beside(path)]):
        source = Source.at(file)
        with source.naming():
            files[file.name] = source.in_memory().content or b""
    return files


def read_files(
    files: Files,
    name: str = "own",
    limits: FileLimits = WIDEST,
    columns: Corrections | None = None,
    language: Language = ENGLISH,
    encoding: str | None = None,
) -> PairFile:
    """One file of pairs, perhaps with a second that holds its labels or its sentences.

    `columns` gives roles their columns, by name or by number from 1, with None for a role that has no column.
    `language` decides how a word is found where it is not marked.
    """
    sources = {}
    for file, content in files.items():
        source = Source.of(file, content, encoding)
        with source.naming():
            for member in source.in_memory(limits.size).members():
                sources[member.name] = member if member.content is not None else member.in_memory(limits.size)
    main = sources.pop(main_file(sources))
    with main.naming():
        table = pair_table(main, limits.rows)
        for other in sources.values():
            table = with_companion(table, other, limits.rows)
        return _read(table, name, columns, language)


def read_frame(frame: "pd.DataFrame", columns: Corrections | None = None, language: Language = ENGLISH) -> PairFile:
    """Lines count the frame's rows from 1."""
    return _read(frame_table(frame), "own", columns, language)


def _read(table: Table, name: str, columns: Corrections | None, language: Language) -> PairFile:
    if has_two_words_a_context(table):
        table = one_row_a_context(table)
    try:
        return read_pairs(table, name, {} if columns is None else columns, language)
    except AnchorlensError as error:
        raise ColumnsError(f"{error}{missing_companion(table)}", table) from None
