"""What the parts of the Flips page share."""

from dataclasses import dataclass

from anchorlens.analysis.flips import Flips
from anchorlens.analysis.sides import LoadedSide
from anchorlens.workspace.notebook import Notebook
from pages.shared.view import View

# Names in the address, grouped by what makes them stale.
LIST_POSITION = "pair page"
SELECTION = f"cell box {LIST_POSITION}"
THRESHOLDS = "t_before t_after"
FILTERS = "show why q tag noted sample"
OF_THE_PAIRS = f"split slice show why fit correct {THRESHOLDS} {SELECTION}"
NAMES = f"pairs before after tab q tag noted sample seed notebook explain {OF_THE_PAIRS}"


@dataclass(frozen=True)
class Workbench:
    """`flips` are the pairs of the chosen split and slice.

    `predictions` names another system's, where those stand in place of the side before. `sides` then lacks that one.
    """

    view: View
    dataset_title: str
    sides: dict[str, LoadedSide]
    predictions: str | None
    flips: Flips
    notebook: Notebook
    fit: bool  # whether the visitor asked for thresholds from these pairs
