"""Numbers as spreadsheets write them, and CSV that one opens without running a cell as a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from numbers import Real

import numpy as np

_FORMULA = re.compile(r"'*(\s*[=+@-]|[\t\r])")
# Python's float() reads 1_000, which is no number in a spreadsheet.
_NUMBER_SIGNS = str.maketrans({",": ".", "．": ".", "−": "-", "－": "-", "_": "?"})


def as_number(cell: str) -> float | None:
    """A finite number, with a decimal point or comma."""
    try:
        number = float(cell.translate(_NUMBER_SIGNS))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def guarded(cell: str) -> str:
    """With an apostrophe before anything that could start a formula. A number needs none."""
    return "'" + cell if _FORMULA.match(cell) and as_number(cell) is None else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def as_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """None and NaN are empty cells."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(guarded, header))
    for row in rows:
        writer.writerow(map(_for_csv, row))
    return out.getvalue()


def _for_csv(value: object) -> object:
    if isinstance(value, str):
        return guarded(value)
    if isinstance(value, Real) and math.isnan(value):
        return None
    if isinstance(value, float) and abs(value) < 1e30 and float(np.float32(value)) == value:
        return float(str(np.float32(value)))  # it was 32 bits wide, so it is 0.7 and not 0.699999988079071
    return value
