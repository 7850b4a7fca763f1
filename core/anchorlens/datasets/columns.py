"""Which column plays which role: by its name and its cells, or as the user says."""

import re
from collections.abc import Mapping, Sequence

from anchorlens.errors import AnchorlensError
from anchorlens.io.table import Table

# For a role, a column's name or its number from 1. None or "" says that no column has the role.
Corrections = Mapping[str, str | int | None]

SIDES = ("1", "2")
LONGEST_NAME = 200
MAX_NAMES_LISTED = 30
_NESTED_RANK = 100  # worse than any plain name

_ORDINALS = {"1": ("1", "a", "one", "first", "left"), "2": ("2", "b", "two", "second", "right")}
# Spellings, best first. Each of these takes an ordinal, before or after it.
_SIDED_ROLES = {
    "sentence": "sentence sent context text usage example s tweet",
    "word": "word target lemma targetword",
    "start": "start begin charstart startchar textstart targetstart wordstart spanstart startindex startidx "
    "startoffset startpos offsetstart",
    "end": "end stop charend endchar textend targetend wordend spanend endindex endidx endoffset endpos offsetend",
    "range": "range ranges span indexestargettoken indicestargettoken targetspan charspan "
    "targetwordlocation location offsets offset positions position",
    "token": "tokenidx tokenindex wordidx wordindex targetidx targetindex",
}
_SHARED_ROLES = {
    "word": "word targetword target lemma targetlemma keyword",
    "label": "label labels goldlabel gold samesense same issame samedifferent rating meanrating similarity "
    "judgement judgment score tag answer class goldlabelbinary",
    "pos": "pos partofspeech upos postag",
    "split": "split",
    "tokens": "tokens indices",
}
_INSIDE_A_SIDE = re.compile(r"(?:\D*(?P<digit>[12])[\W_]|.*[_ ](?P<letter>[ab])\.)(?P<inner>\D+)", re.IGNORECASE)
Roles = dict[str, int]

# A name such as position1 may mean many things, so these roles also need a cell that looks right.
_LOOKS = {
    "range": re.compile(r"\d\D{1,4}\d"),
    "token": re.compile(r"^\s*\d+\s*$"),
    "tokens": re.compile(r"^\s*\d+-\d+\s*$"),
}
# Each of these is a whole way to give one sentence's target.
_WAYS = (("tokens",), ("range{}",), ("start{}", "end{}"), ("token{}",))


def _spellings() -> dict[str, dict[str, int]]:
    """For each role, its spellings with their ranks. The lowest rank wins."""
    roles = {}
    for role, stems in _SIDED_ROLES.items():
        for side in SIDES:
            roles[role + side] = _with_ordinals(stems.split(), _ORDINALS[side])
    for role, names in _SHARED_ROLES.items():
        roles[role] = {name: rank for rank, name in enumerate(names.split())}
    return roles


def _with_ordinals(stems: list[str], ordinals: Sequence[str]) -> dict[str, int]:
    ranks = {}
    for rank, stem in enumerate(stems):
        for ordinal in ordinals:
            ranks[stem + ordinal] = rank
            ranks[ordinal + stem] = rank
    return ranks


_SPELLINGS = _spellings()
ROLES = tuple(_SPELLINGS)


def plain(name: str) -> str:
    """In lower case, with only its letters and digits."""
    return re.sub(r"[\W_]+", "", name.casefold())


def _rank(role: str, name: str) -> int | None:
    """How well a column's name fits a role, if at all. A remark in parentheses does not count."""
    if len(name) > LONGEST_NAME:
        return None
    name = re.sub(r"(?<=.)\((?!\w\)).*\)", "", name)
    spellings = _SPELLINGS[role]
    if plain(name) in spellings:
        return spellings[plain(name)]
    nested = _nested_spelling(name)
    if nested in spellings:
        return _NESTED_RANK + spellings[nested]
    return None


def _nested_spelling(name: str) -> str | None:
    """Such as charstart1 for location_1.char_start, or start2 for sentence2_start."""
    match = _INSIDE_A_SIDE.fullmatch(name)
    if not match:
        return None
    innermost = match["inner"].rpartition(".")[2]
    return plain(innermost + (match["digit"] or match["letter"]))


def columns_for(role: str, header: Sequence[str]) -> dict[int, int]:
    """The columns whose names fit a role, best first, with their ranks."""
    ranks = {column: rank for column, name in enumerate(header) if (rank := _rank(role, name)) is not None}
    return dict(sorted(ranks.items(), key=lambda entry: entry[1]))


def best_columns(role: str, header: Sequence[str]) -> list[int]:
    """More than one is a tie."""
    ranks = columns_for(role, header)
    return [column for column, rank in ranks.items() if rank == min(ranks.values())]


def names_pairs(cells: Sequence[str]) -> bool:
    return bool(best_columns("sentence1", cells) and best_columns("sentence2", cells))


def corrected_roles(header: Sequence[str], corrections: Corrections) -> dict[str, int | None]:
    """The columns that the user chose, checked."""
    if not isinstance(corrections, Mapping):
        raise AnchorlensError("Give the columns as a dict from role to name, such as {'sentence1': 'premise'}.")
    roles: dict[str, int | None] = {}
    for role, name in corrections.items():
        if role not in ROLES:
            raise AnchorlensError(f"There is no role “{role}”. The roles are {', '.join(ROLES)}.")
        roles[role] = None if name is None or name == "" else column_named(header, str(name))
    return roles


def column_named(header: Sequence[str], name: str) -> int:
    columns = [column for column, found in enumerate(header) if found == name]
    if not columns:
        columns = [column for column, found in enumerate(header) if plain(found) == plain(name)]
    if len(columns) == 1:
        return columns[0]
    if columns:
        raise AnchorlensError(f"Several columns are named “{name}”. Give the column's number, from 1.")
    numbers = [str(column + 1) for column in range(len(header))]
    if name in numbers:
        return numbers.index(name)
    raise AnchorlensError(f"It has no column “{name}”. Its columns are {quoted_names(header)}.")


def column_choices(header: Sequence[str]) -> list[str]:
    """What a correction calls each column: its name or, if that will not do, its number."""
    choices = []
    for column, name in enumerate(header):
        usable = header.count(name) == 1 and name.isprintable() and len(name) <= LONGEST_NAME
        choices.append(name if usable else str(column + 1))
    return choices


def quoted_names(names: Sequence[str]) -> str:
    more = f" and {len(names) - MAX_NAMES_LISTED:,} more" if len(names) > MAX_NAMES_LISTED else ""
    return ", ".join(f"“{name[:40]}”" for name in names[:MAX_NAMES_LISTED]) + more


def find_roles(table: Table, corrections: Corrections) -> Roles:
    """The column of each role that has one."""
    chosen = corrected_roles(table.header, corrections)
    roles = {}
    for role in ROLES:
        column = chosen[role] if role in chosen else _guess(table, role, chosen)
        if column is not None:
            roles[role] = column
    if "sentence1" not in roles or "sentence2" not in roles:
        raise AnchorlensError(
            f"It has no columns named sentence1 and sentence2; its columns are {quoted_names(table.header)}. "
            "Say which hold the two sentences."
        )
    for side in SIDES:
        _keep_one_way(roles, side, chosen)
    return roles


def likely_roles(table: Table) -> Roles:
    """A first column for each role that names suggest, for a file whose roles cannot be settled."""
    roles: Roles = {}
    for role in ROLES:
        if columns := _candidates(table, role):
            roles[role] = columns[0]
    return roles


def _candidates(table: Table, role: str) -> list[int]:
    columns = best_columns(role, table.header)
    if look := _LOOKS.get(role.rstrip("12")):
        return [column for column in columns if _has_cell_like(look, table.cells(column))]
    return columns


def _has_cell_like(look: re.Pattern[str], cells: list[str]) -> bool:
    return any(look.search(cell[:100]) for cell in cells)


def _guess(table: Table, role: str, chosen: dict[str, int | None]) -> int | None:
    columns = [column for column in _candidates(table, role) if column not in chosen.values()]
    if len(columns) > 1:
        both = f"“{table.header[columns[0]]}” and “{table.header[columns[1]]}”"
        raise AnchorlensError(f"The columns {both} could each be {role}. Say which, or rename one.")
    return columns[0] if columns else None


def _keep_one_way(roles: Roles, side: str, chosen: dict[str, int | None]) -> None:
    """Offsets that the user chose replace those that were guessed, which could otherwise outrank them."""
    guessed = []
    corrected = False
    for way in _WAYS:
        names = [name.format(side) for name in way]
        if any(chosen.get(name) is not None for name in names):
            corrected = True
        else:
            guessed += names
    if corrected:
        for role in guessed:
            roles.pop(role, None)


def cells_by_role(cells: Sequence[str], roles: Roles) -> dict[str, str]:
    return {role: cells[column] for role, column in roles.items()}


def unused_columns(table: Table, roles: Roles) -> list[int]:
    used = set(roles.values())
    return [column for column, name in enumerate(table.header) if column not in used and name not in table.sources]
