"""What a label's spelling means."""

from collections.abc import Sequence

from anchorlens.datasets.pairfiles.columns import plain
from anchorlens.errors import AnchorlensError
from anchorlens.utils.spreadsheet import as_number

_SAME = {"same", "samesense", "samemeaning", "s", "t", "true", "yes", "y", "wahr", "vrai", "verdadero"}
_DIFFERENT = {"different", "differentsense", "differentmeaning", "notsame", "diff", "d", "f", "false", "no", "n"}
_DIFFERENT |= {"falsch", "faux", "falso"}
_VERDICTS = _SAME | _DIFFERENT
_ABSENT = {"", "na", "nan", "null", "none"}


def could_be_label(cell: str) -> bool:
    word = plain(cell)
    return word in _VERDICTS or word in _ABSENT or as_number(cell) is not None


def are_ratings(cells: Sequence[str]) -> bool:
    """Numbers are ratings, unless they are only 1 with 0 or -1, or words such as "same" outnumber them."""
    numbers = [number for number in map(as_number, cells) if number is not None]
    if set(numbers) <= {0, 1} or set(numbers) <= {-1, 1}:
        return False
    ratings = sum(number not in (0, 1) for number in numbers)
    verdicts = sum(plain(cell) in _VERDICTS for cell in cells)
    return ratings > verdicts


def read_label(cell: str, ratings: bool) -> bool | float | None:
    word = plain(cell)
    number = as_number(cell)
    if word in _ABSENT:
        return None
    if ratings:
        if number is None:
            raise AnchorlensError(f"The label “{cell[:40]}” is not a number, as the other labels are.")
        return number
    if word in _SAME or number == 1:
        return True
    if word in _DIFFERENT or number in (0, -1):
        return False
    raise AnchorlensError(f"The label “{cell[:40]}” is not same or different (or T/F, yes/no, 1/0).")
