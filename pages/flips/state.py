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
OF_THE_PAIRS = f"split slice show why fit {THRESHOLDS} {SELECTION}"
NAMES = f"pairs before after tab q tag sample seed notebook {OF_THE_PAIRS}"


@dataclass(frozen=True)
class Workbench:
    """`flips` are the pairs of the chosen split and slice."""

    view: View
    dataset_title: str
    sides: dict[str, LoadedSide]
    flips: Flips
    notebook: Notebook
