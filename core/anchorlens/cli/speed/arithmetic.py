"""How much arithmetic a model does, and how fast this machine can do it at best."""

import time
from typing import Any

import torch

from anchorlens.encoders.devices import choose_device, choose_dtype, dtype_name

# Rows, inner size and columns: one square product, and two of a transformer's own shapes.
SHAPES = {"cpu": [(2048, 2048, 2048), (1024, 768, 3072), (1024, 3072, 768)], "gpu": [(8192, 8192, 8192)]}


def flops_a_token(model: Any) -> int:
    """Two for each weight of a matrix that runs. Attention's own products, about 1% on sentences, are left out."""
    tables = {id(m.weight) for m in model.modules() if isinstance(m, torch.nn.Embedding)}
    weights = (p for name, p in model.named_parameters() if p.dim() > 1 and "pooler" not in name)
    packed = sum(m.panels.size for m in model.modules() if hasattr(m, "panels"))  # int16 layers
    return 2 * (packed + sum(p.numel() for p in weights if id(p) not in tables))


def clock(device: torch.device) -> float:
    """The time, once the device has finished its queue."""
    if device.type != "cpu":
        torch.accelerator.synchronize(device)
    return time.perf_counter()


def peaks(device_name: str, dtype: str, seconds: float) -> dict[str, float]:
    """The fastest single matrix product seen, in FLOP/s, for fp32 and for the chosen number type."""
    device, found = choose_device(device_name), {}
    shapes = SHAPES["cpu" if device.type == "cpu" else "gpu"]
    for kind in {torch.float32, choose_dtype(device, dtype)} - {torch.int16}:  # int16 is held against fp32's peak
        rates: list[float] = []
        for rows, inner, columns in shapes:
            a, b = (torch.randn(n, inner, device=device).to(kind) for n in (rows, columns))
            out = a @ b.T
            deadline = clock(device) + seconds / len(shapes)
            while (began := clock(device)) < deadline or not rates:
                torch.mm(a, b.T, out=out)
                rates.append(2 * rows * inner * columns / (clock(device) - began))
        found[dtype_name(kind)] = max(rates)
    return found
