"""How fast this machine can do arithmetic at best."""

import time

import torch

from anchorlens.encoders.devices import choose_device, choose_dtype, dtype_name

# Rows, inner size and columns: one square product, and two of a transformer's own shapes.
SHAPES = {"cpu": [(2048, 2048, 2048), (1024, 768, 3072), (1024, 3072, 768)], "gpu": [(8192, 8192, 8192)]}


def clock(device: torch.device) -> float:
    """The time, once the device has finished its queue."""
    if device.type != "cpu":
        torch.accelerator.synchronize(device)
    return time.perf_counter()


def peaks(device_name: str, dtype: str, seconds: float) -> dict[str, float]:
    """The fastest single matrix product seen, in FLOP/s, for fp32 and for the chosen number type."""
    device = choose_device(device_name)
    shapes = SHAPES["cpu" if device.type == "cpu" else "gpu"]
    fastest = {}
    for kind in {torch.float32, choose_dtype(device, dtype)}:
        rates = [_fastest_product(shape, device, kind, seconds / len(shapes)) for shape in shapes]
        fastest[dtype_name(kind)] = max(rates)
    return fastest


def _fastest_product(shape: tuple[int, int, int], device: torch.device, dtype: torch.dtype, seconds: float) -> float:
    rows, inner, columns = shape
    left = torch.randn(rows, inner, device=device).to(dtype)
    right = torch.randn(columns, inner, device=device).to(dtype)
    out = left @ right.T
    deadline = clock(device) + seconds
    times: list[float] = []
    while not times or clock(device) < deadline:
        began = clock(device)
        torch.mm(left, right.T, out=out)
        times.append(clock(device) - began)
    return 2 * rows * inner * columns / min(times)
