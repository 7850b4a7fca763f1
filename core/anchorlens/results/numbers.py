"""A number as the tables and sentences write it."""

import re
from dataclasses import dataclass

from anchorlens.results.records import Estimate


@dataclass(frozen=True)
class Number:
    """A score or count, or a signed difference that may have a 95% interval."""

    value: float
    digits: int = 3
    signed: bool = False
    low: float | None = None
    high: float | None = None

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
        if self.low is None or self.high is None:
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


def with_interval(estimate: Estimate) -> Number:
    return Number(estimate.value, 3, True, estimate.low, estimate.high)


def percent_with_interval(estimate: Estimate) -> Number:
    return Number(100 * estimate.value, 1, True, 100 * estimate.low, 100 * estimate.high)


def score_on(benchmark: str, value: float, signed: bool = False) -> Number:
    """WiC's accuracy is shown in percent."""
    if benchmark == "wic":
        return percent(value, signed)
    return Number(value, signed=signed)


def gain_on(benchmark: str, gain: Estimate) -> Number:
    if benchmark == "wic":
        return percent_with_interval(gain)
    return with_interval(gain)
