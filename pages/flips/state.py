"""What the parts of the Flips page share."""

from dataclasses import dataclass

import numpy as np

from anchorlens.evaluation.flips import Flips
from anchorlens.evaluation.sides import LoadedSide
from anchorlens.workspace.notebook import Notebook
from pages.shared.view import View

# Names in the address, grouped by what makes them stale.
LIST_POSITION = "pair row page"
SELECTION = f"cell box {LIST_POSITION}"
THRESHOLDS = "t_before t_after"
FILTERS = "show why q tag noted sample"
SWEEP = "sweep first second"
OF_THE_PAIRS = f"split slice fit correct {FILTERS} {SWEEP} {THRESHOLDS} {SELECTION}"
NAMES = f"pairs before after tab seed notebook explain {OF_THE_PAIRS}"


@dataclass(frozen=True)
class Workbench:
    """`flips` are the pairs of the chosen split and slice. A side that no bundle holds has its title in `given`."""

    view: View
    dataset_title: str
    sides: dict[str, LoadedSide]
    given: dict[str, str]
    flips: Flips
    notebook: Notebook
    fit: bool  # whether the visitor asked for thresholds from these pairs


def open_pair(view: View, flips: Flips, row: int) -> None:
    """The key finds a pair again in any file. The row tells it from its repeats."""
    keys = flips.pairs.keys
    view.set(pair=keys[row], row=None if keys.index(keys[row]) == row else row)


def open_row(view: View, flips: Flips) -> int | None:
    """It may be outside the selection, but both sides must have something to say of it."""
    rows = Flips(flips.changes, np.flatnonzero(flips.changes.scored)).with_keys([view.get("pair")]).rows.tolist()
    return view.choice("row", rows, rows[0]) if rows else None
