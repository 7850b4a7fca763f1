"""A fitted transform as a torch module."""

import numpy as np
import torch
from torch.nn import functional


class TorchTransform(torch.nn.Module):
    """Takes raw vectors of shape (..., width), and gives them after the transform, in the same number type.

    The map is held in buffers, so it follows `.to(device)` and is not trained. Gradients pass through it.
    """

    shift: torch.Tensor
    scale: torch.Tensor
    centre: torch.Tensor
    matrix: torch.Tensor

    def __init__(self, shift: np.ndarray, scale: np.ndarray, centre: np.ndarray, matrix: np.ndarray) -> None:
        super().__init__()
        for name, array in {"shift": shift, "scale": scale, "centre": centre, "matrix": matrix}.items():
            self.register_buffer(name, torch.tensor(array, dtype=torch.float32))

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        # Centring takes one nearly equal vector from another, which 16 bits cannot do.
        dtype = torch.promote_types(vectors.dtype, torch.float32)
        scaled = (vectors.to(dtype) - self.shift.to(dtype)) / self.scale.to(dtype)
        before = functional.normalize(scaled, dim=-1) - self.centre.to(dtype)
        after = before @ self.matrix.to(dtype)
        if vectors.is_floating_point():
            return after.to(vectors.dtype)
        return after
