"""What is kept of a trained head. Reading it needs no torch."""

from msgspec import Struct

from anchorlens.utils.statistics import Estimate


class ProbeScore(Struct, frozen=True):
    """Means over the seeds. `accuracy` is on the test split, and `by_epoch` on the dev split."""

    labels: int
    accuracy: Estimate
    by_epoch: list[float]
    weights: list[float]  # of the layers, in the mix at the head's input
    gamma: float
