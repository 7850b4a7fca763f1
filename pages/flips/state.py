"""What the parts of the Flips page share."""

from dataclasses import dataclass

from anchorlens.analysis.flips import Flips
from anchorlens.analysis.sides import Side
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import StoredScores
from anchorlens.workspace.notebook import Notebook
from pages.shared.view import View

# Choices in the address, grouped by what makes them stale.
PLACE = "pair page"
PICKED = f"cell box {PLACE}"
THRESHOLDS = "t_before t_after"
OF_THE_PAIRS = f"split slice show why fit {THRESHOLDS} {PICKED}"
NAMES = f"pairs before after tab q tag sample seed notebook {OF_THE_PAIRS}"


@dataclass(frozen=True)
class Scored:
    """One side, with its bundle and that bundle's cosines for the chosen pairs."""

    side: Side
    bundle: Bundle
    scores: StoredScores


@dataclass(frozen=True)
class Workbench:
    """`flips` are the pairs of the chosen split and slice."""

    view: View
    title: str
    sides: dict[str, Scored]
    flips: Flips
    notebook: Notebook
