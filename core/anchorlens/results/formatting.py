"""A table of figures, written as Markdown, HTML, CSV or LaTeX."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from anchorlens.utils.spreadsheet import as_csv

_LATEX = {"→": r"$\to$", "−": "$-$", "<": "$<$", ">": "$>$", "“": "``", "”": "''"} | {c: f"\\{c}" for c in "&%$#_{}"}


class Entry(NamedTuple):
    """A figure, perhaps a signed difference with its 95% interval."""

    value: float
    digits: int = 3
    signed: bool = False
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, measure: str, value: float, *ends: float, signed: bool = False) -> "Entry":
        """WiC's accuracy is shown in percent."""
        scale, digits = (100, 1) if measure == "wic" else (1, 3)
        return cls(scale * value, digits, signed or bool(ends), *(scale * end for end in ends))

    def _shown(self, value: float) -> str:
        text = f"{value:{'+' * self.signed},.{self.digits}f}".replace("-", "−")
        return re.sub(r"^([+−]?)0\.", r"\1.", text) if self.digits > 1 else text

    @property
    def figure(self) -> str:
        return self._shown(self.value)

    @property
    def interval(self) -> str:
        return "" if self.low is None or self.high is None else f"({self._shown(self.low)}, {self._shown(self.high)})"

    @property
    def clear(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high

    def __str__(self) -> str:
        return f"{self.figure} {self.interval}".strip()


Cell = Entry | str | None


@dataclass(frozen=True)
class Table:
    """A difference whose interval leaves out 0 is set in bold."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str

    def _texts(self, bold: str, small: str = " {}") -> Iterator[list[str]]:
        for row in self.rows:
            yield [
                (bold if cell.clear else "{}").format(cell.figure)
                + (small.format(cell.interval) if cell.interval else "")
                if isinstance(cell, Entry)
                else cell or ""
                for cell in row
            ]

    def markdown(self) -> str:
        lines = (self.header, ["---"] * len(self.header), *self._texts("**{}**"))
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines) + f"\n\n{self.note}"

    def html(self) -> str:
        rows = [f"<tr>{''.join(f'<th>{html.escape(name)}</th>' for name in self.header)}</tr>"]
        for row, texts in zip(self.rows, self._texts("<b>{}</b>", "<small>{}</small>"), strict=True):
            cells = (t if isinstance(cell, Entry) else html.escape(t) for cell, t in zip(row, texts, strict=True))
            look = ' class="al-published"' if "published" in texts[0].lower() else ""
            rows.append(f"<tr{look}>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>")
        return f'<div class="al-table"><table>{"".join(rows)}</table></div>'

    def csv(self) -> str:
        """Numbers, with an interval's ends in columns of their own."""
        ranged = [
            any(isinstance(cell, Entry) and cell.interval for cell in column) for column in zip(*self.rows, strict=True)
        ]
        header = [
            name + end
            for name, wide in zip(self.header, ranged, strict=True)
            for end in ("", " low", " high")[: 1 + 2 * wide]
        ]
        return as_csv(
            header,
            (
                [x for cell, wide in zip(row, ranged, strict=True) for x in _parts(cell)[: 1 + 2 * wide]]
                for row in self.rows
            ),
        )

    def latex(self) -> str:
        """It needs the booktabs and graphicx packages."""
        rows = [" & ".join(map(_for_latex, cells)) + r" \\" for cells in (self.header, *self._texts("\0{}\1"))]
        body = "\n".join([r"\toprule", rows[0], r"\midrule", *rows[1:], r"\bottomrule"])
        return (
            "\\begin{table*}\n\\centering\n"
            "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
            f"\\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}\n{body}\n\\end{{tabular}}}}\n"
            f"\\caption{{{_for_latex(f'{self.title}. {self.note}')}}}\n\\end{{table*}}\n"
        )


def _parts(cell: Cell) -> list[object]:
    if not isinstance(cell, Entry):
        return [cell, None, None]
    return [None if x is None else round(x, cell.digits + 1) for x in (cell.value, cell.low, cell.high)]


def _for_latex(text: str) -> str:
    return text.translate(str.maketrans(_LATEX | {"\0": r"\textbf{", "\1": "}"}))
