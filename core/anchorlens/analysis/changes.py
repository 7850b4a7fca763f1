"""The earlier name of `outcomes`."""

from anchorlens.analysis.outcomes import SIDES

__all__ = ["SIDES"]
