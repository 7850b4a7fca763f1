"""CoSimLex's layout: a row has two contexts, and each tags both words of the pair."""

from dataclasses import replace

from anchorlens.datasets.pairfiles.columns import SIDES, best_columns
from anchorlens.datasets.pairfiles.grid import Grid, Row
from anchorlens.datasets.pairfiles.tags import Tagged, remove_tags
from anchorlens.datasets.pairfiles.words import is_form

_NEEDED = {"word1", "word2", "context1", "context2"}
_FORMS = ("word1_context1", "word2_context1", "word1_context2", "word2_context2")
_SOURCES = ("context", "context1", "context2", "sim1", "sim2", *_FORMS)
_ADDED = ["context", "sentence1", "start1", "end1", "sentence2", "start2", "end2"]


def has_two_words_a_context(grid: Grid) -> bool:
    if not set(grid.header) >= _NEEDED:
        return False
    column = grid.header.index("context1")
    if best_columns("sentence1", grid.header) != [column]:
        return False
    rows = grid.sample(20)
    with_two = [row for row in rows if len(remove_tags(row.cells[column])[1]) == 2]
    return len(with_two) > len(rows) / 2


def one_row_a_context(grid: Grid) -> Grid:
    """Each row twice, with columns added for the pair that lies inside one of its contexts."""
    rated = "sim1" in grid.header and "sim2" in grid.header
    rows = []
    for row in grid.rows:
        named = dict(zip(grid.header, row.cells, strict=True))
        for context in SIDES:
            rows.append(_row(row, named, context, rated))
    header = grid.header + _ADDED
    if rated:
        header.append("rating")
    doubled = Grid.of(header, rows, [*grid.how, "a pair inside each context, as in CoSimLex"])
    return replace(doubled, sources=_SOURCES)


def _row(row: Row, named: dict[str, str], context: str, rated: bool) -> Row:
    text, tags = remove_tags(named[f"context{context}"])
    if row.problem:
        return row
    if len(tags) != 2:
        return row._replace(problem=f"Context {context} must tag two words, and it tags {len(tags)}.")
    words = [named.get(f"word{side}_context{context}") or named[f"word{side}"] for side in SIDES]
    if _likeness(text, tags[::-1], words) > _likeness(text, tags, words):
        tags.reverse()
    cells = [*row.cells, context]
    for tag in tags:
        cells += [text, str(tag.start), str(tag.end)]
    if rated:
        cells.append(named[f"sim{context}"])
    return Row(row.line, cells)


def _likeness(text: str, tags: list[Tagged], words: list[str]) -> int:
    """How well the tagged words match the named ones, in this order."""
    score = 0
    for tag, word in zip(tags, words, strict=True):
        found = text[tag.start : tag.end]
        if found.casefold() == word.casefold():
            score += 2
        elif is_form(found, word):
            score += 1
    return score
