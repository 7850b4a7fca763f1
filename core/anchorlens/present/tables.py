"""Numbers and tables of them, as Markdown, HTML, CSV or LaTeX."""

import html
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from anchorlens.io.spreadsheet import as_csv
from anchorlens.statistics import Estimate


@dataclass(frozen=True)
class Number:
    """A score or count, or a signed difference that may have a 95% interval."""

    value: float
    digits: int = 3
    signed: bool = False
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, estimate: Estimate, in_percent: bool = False, is_gain: bool = True) -> "Number":
        """A gain has a sign, and its interval if there is one."""
        scale, digits = (100, 1) if in_percent else (1, 3)
        if not is_gain or math.isnan(estimate.low):
            return cls(scale * estimate.value, digits, is_gain)
        return cls(scale * estimate.value, digits, True, scale * estimate.low, scale * estimate.high)

    @property
    def value_text(self) -> str:
        return self._format(self.value)

    @property
    def interval_text(self) -> str:
        if self.low is None or self.high is None:
            return ""
        return f"({self._format(self.low)}, {self._format(self.high)})"

    @property
    def significant(self) -> bool:
        """Whether it has an interval that leaves out 0."""
        if self.low is None or self.high is None or not self.signed:
            return False
        return self.low > 0 or self.high < 0

    def __str__(self) -> str:
        return f"{self.value_text} {self.interval_text}".strip()

    def _format(self, value: float) -> str:
        sign = "+" if self.signed else ""
        text = f"{value:{sign},.{self.digits}f}".replace("-", "−")
        if self.digits > 1:
            return re.sub(r"^([+−]?)0\.", r"\1.", text)
        return text


def percent(share: float, signed: bool = False) -> Number:
    return Number(100 * share, 1, signed)


Cell = Number | str | None

_LATEX_SYMBOLS = {"→": r"$\to$", "−": "$-$", "<": "$<$", ">": "$>$", "“": "``", "”": "''", "|": "$|$"}
_LATEX_SYMBOLS |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "[": "{[}"}
_LATEX_ESCAPES = str.maketrans(_LATEX_SYMBOLS | {character: "\\" + character for character in "&%$#_{}"})
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"


@dataclass(frozen=True)
class Table:
    """A difference whose interval leaves out 0 is set in bold."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str

    def markdown(self) -> str:
        lines = []
        for row in (self.header, ["---"] * len(self.header), *self.rows):
            cells = " | ".join(_markdown_cell(cell) for cell in row)
            lines.append(f"| {cells} |")
        return "\n".join([*lines, "", self.note])

    def html(self) -> str:
        header = "".join(f"<th>{html.escape(name)}</th>" for name in self.header)
        body = "".join(_html_row(row) for row in self.rows)
        return f'<div class="al-table"><table><tr>{header}</tr>{body}</table></div>'

    def csv(self) -> str:
        """Numbers, with an interval's ends in columns of their own."""
        header = []
        columns = []
        for name, cells in zip(self.header, zip(*self.rows, strict=True), strict=True):
            values, lows, highs = zip(*map(_value_and_ends, cells), strict=True)
            header.append(name)
            columns.append(values)
            if any(low is not None for low in lows):
                header += [f"{name} low", f"{name} high"]
                columns += [lows, highs]
        return as_csv(header, zip(*columns, strict=True))

    def latex(self) -> str:
        """It needs the booktabs and graphicx packages."""
        header, *rows = (" & ".join(map(_latex_cell, row)) + r" \\" for row in (self.header, *self.rows))
        caption = _latex_cell(f"{self.title}. {self.note}")
        lines = [
            r"\begin{table*}",
            r"\centering",
            _SHRINK_TO_FIT + "{%",
            rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}}",
            rf"\caption{{{caption}}}",
            r"\end{table*}",
        ]
        return "\n".join(lines) + "\n"


def _markdown_cell(cell: Cell) -> str:
    if isinstance(cell, Number) and cell.significant:
        return f"**{cell.value_text}** {cell.interval_text}"
    return str(cell or "")


def _html_row(row: Sequence[Cell]) -> str:
    cells = "".join(f"<td>{_html_cell(cell)}</td>" for cell in row)
    if "published" in str(row[0]).lower():
        return f'<tr class="al-published">{cells}</tr>'
    return f"<tr>{cells}</tr>"


def _html_cell(cell: Cell) -> str:
    if not isinstance(cell, Number):
        return html.escape(cell or "")
    text = f"<b>{cell.value_text}</b>" if cell.significant else cell.value_text
    if cell.interval_text:
        text += f"<small>{cell.interval_text}</small>"
    return text


def _latex_cell(cell: Cell) -> str:
    if isinstance(cell, Number) and cell.significant:
        return rf"\textbf{{{_latex_cell(cell.value_text)}}} {_latex_cell(cell.interval_text)}"
    return str(cell or "").translate(_LATEX_ESCAPES)


def _value_and_ends(cell: Cell) -> list[float | str | None]:
    if not isinstance(cell, Number):
        return [cell, None, None]
    return [None if part is None else round(part, cell.digits + 1) for part in (cell.value, cell.low, cell.high)]
