"""Fitting on usages in place of anchors, from the moments that a run gathered."""

from dataclasses import dataclass

import numpy as np

from anchorlens.anchors.moments import UsageMoments
from anchorlens.anchors.run import AnchorRun
from anchorlens.errors import AnchorlensError
from anchorlens.transform import Preparation, Transform, procrustes

MIN_RIDGE = 0.001  # layer normalisation leaves directions that hold only rounding noise


def moments_of(run: AnchorRun) -> UsageMoments:
    if run.moments is None:
        raise AnchorlensError(
            "It is fitted on usages, and these anchors come without them: a bundle keeps none, and nor does a run from "
            "an earlier release. Extract the anchors again, into a new folder."
        )
    return run.moments


@dataclass(frozen=True, eq=False)
class PreparedUsages:
    """`matrix` does to a usage's difference from the mean what `prepare` does to the usage.

    Sums cannot scale each usage to length 1, so all are divided by their typical length.
    """

    prepare: Preparation
    matrix: np.ndarray
    covariance: np.ndarray

    @classmethod
    def of(cls, moments: UsageMoments, prepare: Preparation, ridge: float = MIN_RIDGE) -> "PreparedUsages":
        """`ridge` times the mean variance is added in every direction."""
        mean = (moments.mean - prepare.shift) / prepare.scale
        square_length = mean @ mean + np.sum(moments.covariance.diagonal() / prepare.scale**2)
        matrix = np.diag(1 / prepare.scale) / np.sqrt(square_length)
        if mean @ mean > square_length / 2:
            # Vectors share one large part, and scaling them to length 1 takes away their spread along it.
            matrix -= np.outer(matrix @ mean, mean) / (mean @ mean)
        matrix = prepare.damped(matrix)
        covariance = matrix.T @ moments.covariance @ matrix
        covariance += ridge * covariance.diagonal().mean() * np.eye(len(covariance))
        return cls(prepare, matrix, covariance)

    def pull_towards(self, raw_cross: np.ndarray, power: float = 1.0) -> Transform:
        """The paper's rotation and least squares, from the covariance of raw usages with their targets.

        Least squares pulls hardest in the directions that it predicts best. Each direction's pull is raised to `power`
        and their total is kept, so a power under 1 evens them out.
        """
        cross = self.matrix.T @ raw_cross
        left = np.linalg.solve(self.covariance, cross)
        if power != 1:
            variances, directions = np.linalg.eigh(cross.T @ left)
            variances = np.maximum(variances, 1e-9 * variances[-1])
            scales = variances ** ((power - 1) / 2)
            scales *= np.sqrt(variances.sum() / np.sum(variances * scales**2))
            left = left @ (directions * scales) @ directions.T
        return Transform(self.prepare, left, procrustes(cross))
