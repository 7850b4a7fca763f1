"""Settling each column's role, from its name, its cells and the user's corrections."""

import re
from collections.abc import Sequence

from anchorlens.datasets.pairfiles.columns import ROLES, SIDES, Corrections, best_columns, corrected_roles, quoted_names
from anchorlens.datasets.pairfiles.grid import Grid
from anchorlens.errors import AnchorlensError

Roles = dict[str, int]

# A name such as position1 may mean many things, so these roles also need a cell that looks right.
_LOOKS = {
    "range": re.compile(r"\d\D{1,4}\d"),
    "token": re.compile(r"^\s*\d+\s*$"),
    "tokens": re.compile(r"^\s*\d+-\d+\s*$"),
}
# Each of these is a whole way to give one sentence's target.
_WAYS = (("tokens",), ("range{}",), ("start{}", "end{}"), ("token{}",))


def find_roles(grid: Grid, corrections: Corrections) -> Roles:
    """The column of each role that has one."""
    chosen = corrected_roles(grid.header, corrections)
    roles = {}
    for role in ROLES:
        column = chosen[role] if role in chosen else _guess(grid, role, chosen)
        if column is not None:
            roles[role] = column
    if "sentence1" not in roles or "sentence2" not in roles:
        raise AnchorlensError(
            f"It has no columns named sentence1 and sentence2; its columns are {quoted_names(grid.header)}. "
            "Say which hold the two sentences."
        )
    for side in SIDES:
        _keep_one_way(roles, side, chosen)
    return roles


def likely_roles(grid: Grid) -> Roles:
    """A first column for each role that names suggest, for a file whose roles cannot be settled."""
    roles: Roles = {}
    for role in ROLES:
        if columns := _candidates(grid, role):
            roles[role] = columns[0]
    return roles


def _candidates(grid: Grid, role: str) -> list[int]:
    columns = best_columns(role, grid.header)
    if look := _LOOKS.get(role.rstrip("12")):
        return [column for column in columns if _has_cell_like(look, grid.cells(column))]
    return columns


def _has_cell_like(look: re.Pattern[str], cells: list[str]) -> bool:
    return any(look.search(cell[:100]) for cell in cells)


def _guess(grid: Grid, role: str, chosen: dict[str, int | None]) -> int | None:
    columns = [column for column in _candidates(grid, role) if column not in chosen.values()]
    if len(columns) > 1:
        both = f"“{grid.header[columns[0]]}” and “{grid.header[columns[1]]}”"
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


def unused_columns(grid: Grid, roles: Roles) -> list[int]:
    used = set(roles.values())
    return [column for column, name in enumerate(grid.header) if column not in used and name not in grid.sources]
