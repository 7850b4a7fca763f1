"""A quicker model for a few short texts on an x86 CPU, still in fp32.

torch lays each weight matrix out afresh for every product, which for one sentence takes longer than the arithmetic.
Here oneDNN lays them out once, through the operations that torch's own compiler uses for a frozen model.
"""

from functools import partial

import torch

TYPICAL_TOKENS = 32
MAX_WEIGHTS = 150_000_000  # the packed weights are a second copy, so a large model goes without


def pack_linear_layers(module: torch.nn.Module) -> None:
    """The module must be in fp32 on the CPU. Afterwards it cannot be trained or moved."""
    is_x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    layers = [layer for layer in module.modules() if type(layer) is torch.nn.Linear]
    if not is_x86 or not torch.backends.mkldnn.is_available():
        return
    if sum(layer.weight.numel() for layer in layers) > MAX_WEIGHTS:
        return
    for layer in layers:
        packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), TYPICAL_TOKENS)
        layer.forward = partial(_packed_product, packed, layer.bias)  # type: ignore[method-assign]


def _packed_product(packed: torch.Tensor, bias: torch.Tensor | None, inputs: torch.Tensor) -> torch.Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs, packed, bias, "none", [], "")
