"""A measured value, with its uncertainty."""

from msgspec import Struct


class Estimate(Struct, frozen=True, array_like=True):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    def negated(self) -> "Estimate":
        return Estimate(-self.value, -self.high, -self.low)
