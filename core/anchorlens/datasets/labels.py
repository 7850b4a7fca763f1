"""What a label's spelling means."""

from dataclasses import dataclass

from anchorlens.datasets.columns import Roles, plain
from anchorlens.errors import AnchorlensError
from anchorlens.io.spreadsheet import as_number
from anchorlens.io.table import Table

_SAME = {"same", "samesense", "samemeaning", "s", "t", "true", "yes", "y", "wahr", "vrai", "verdadero"}
_DIFFERENT = {"different", "differentsense", "differentmeaning", "notsame", "diff", "d", "f", "false", "no", "n"}
_DIFFERENT |= {"falsch", "faux", "falso"}
_VERDICTS = _SAME | _DIFFERENT
_ABSENT = {"", "na", "nan", "null", "none"}

_RATING_NAMES = {"rating", "meanrating", "similarity", "score"}
_JUDGMENT_NAMES = {"judgment", "judgement"}
_DWUG_NAMES = {"identifier1", "indexestargettoken1"}


def could_be_label(cell: str) -> bool:
    word = plain(cell)
    return word in _VERDICTS or word in _ABSENT or as_number(cell) is not None


def is_verdict_word(cell: str) -> bool:
    return plain(cell) in _VERDICTS


@dataclass(frozen=True)
class LabelScheme:
    """`hidden` is the number that stands for no label, and `note` says so."""

    ratings: bool = False
    hidden: float | None = None
    note: str | None = None

    def read(self, cell: str) -> bool | float | None:
        word = plain(cell)
        number = as_number(cell)
        if word in _ABSENT or (number is not None and number == self.hidden):
            return None
        if self.ratings:
            if number is None:
                raise AnchorlensError(f"The label “{cell[:40]}” is not a number, as the other labels are.")
            return number
        if word in _SAME or number == 1:
            return True
        if word in _DIFFERENT or number in (0, -1):
            return False
        raise AnchorlensError(f"The label “{cell[:40]}” is not same or different (or T/F, yes/no, 1/0).")


HUB_LABELS = LabelScheme(hidden=-1, note="A label of -1 is read as hidden, as on the Hugging Face hub.")
DWUG_JUDGMENTS = LabelScheme(ratings=True, hidden=0, note="A judgment of 0 is read as “cannot decide”, as in DWUG.")


def label_scheme(table: Table, roles: Roles) -> LabelScheme:
    """What the labels mean, judged from the whole column."""
    if "label" not in roles:
        return LabelScheme()
    cells = table.cells(roles["label"])
    name = plain(table.header[roles["label"]])
    numbers = [number for number in map(as_number, cells) if number is not None]
    values = set(numbers)
    if name in _JUDGMENT_NAMES and _is_dwug(table.header) and values and values <= {0, 1, 2, 3, 4}:
        return DWUG_JUDGMENTS if 0 in values else LabelScheme(ratings=True)
    if values == {-1, 0, 1} and name in _RATING_NAMES:
        return LabelScheme(ratings=True)
    if -1 in values and values <= {-1, 0, 1}:
        return HUB_LABELS if _minus_one_is_hidden(table, roles, values) else LabelScheme()
    ratings = sum(number not in (0, 1) for number in numbers)
    verdicts = sum(plain(cell) in _VERDICTS for cell in cells)
    return LabelScheme(ratings=ratings > verdicts)


def _is_dwug(header: list[str]) -> bool:
    return any(plain(name) in _DWUG_NAMES for name in header)


def _minus_one_is_hidden(table: Table, roles: Roles, values: set[float]) -> bool:
    """It means "different" only where some pairs are the same and nothing else could mean it."""
    cells = table.cells(roles["label"])
    words = set(map(plain, cells))
    has_same = 1 in values or bool(words & _SAME)
    has_different = 0 in values or bool(words & _DIFFERENT)
    if has_different or not has_same:
        return True
    return "split" in roles and _fills_its_splits(cells, table.cells(roles["split"]))


def _fills_its_splits(labels: list[str], splits: list[str]) -> bool:
    """Whether no split has both -1 and another label."""
    with_minus_one = set()
    with_others = set()
    for label, split in zip(labels, splits, strict=True):
        if as_number(label) == -1:
            with_minus_one.add(split)
        else:
            with_others.add(split)
    return with_minus_one.isdisjoint(with_others)
