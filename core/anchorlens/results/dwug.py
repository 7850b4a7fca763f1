"""The shipped figures for DWUG: how well word change and senses match people's judgments."""

from dataclasses import dataclass
from functools import cache

from anchorlens.analysis.wording import guide_title
from anchorlens.results.numbers import Number, with_interval
from anchorlens.results.rendering import Cell, Table
from anchorlens.results.shipped import FiguresFile
from anchorlens.utils.statistics import Estimate

MEASURES = {
    "score": "Change, by score (Spearman)",
    "difference": "Change, by difference (Spearman)",
    "senses": "Senses (adjusted Rand index)",
}


@dataclass(frozen=True)
class DwugRow:
    """One measure under one recipe. `gain` is after less before."""

    recipe: str
    measure: str
    raw: float
    before: float
    after: float
    gain: Estimate


@dataclass(frozen=True)
class Dwug:
    """`held_out` is the senses' index after the paper's transform, each word under settings chosen on the others.

    `one_sense` is the index for never splitting a word.
    """

    encoder: str
    guide: str
    words: int
    usages: int
    rows: list[DwugRow]
    held_out: float
    one_sense: float


DWUG_FILE = FiguresFile("dwug", Dwug)


@cache
def shipped_dwug() -> Dwug:
    return DWUG_FILE.read()


def dwug_table(dwug: Dwug) -> Table:
    rows: list[list[Cell]] = []
    for row in dwug.rows:
        scores = [Number(row.raw), Number(row.before), Number(row.after)]
        rows.append([MEASURES[row.measure], row.recipe, *scores, with_interval(row.gain)])
    note = (
        f"{dwug.usages:,} usages of {dwug.words} words from DWUG EN (Schlechtweg et al. 2021), with {dwug.encoder} and "
        f"{guide_title(dwug.guide)} at strength 0.5. Change is set against the published graded change, and senses "
        "against the published clusters, word by word. The 95% intervals resample words. The clustering's two settings "
        "were chosen on these words: choosing them again without each word in turn gives "
        f"{Number(dwug.held_out)} after the paper's transform, "
        f"and never splitting a word gives {Number(dwug.one_sense)}."
    )
    if any(row.recipe == "blended" for row in dwug.rows):
        note += " The blended recipe was tuned partly on these words' judgments."
    return Table("Word change and senses: DWUG", ["Measure", "Recipe", "Raw", "Before", "After", "Gain"], rows, note)
