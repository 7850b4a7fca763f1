"""Running each method in a process of its own, so that its peak memory is its own, and comparing them."""

import importlib.util
import multiprocessing
import platform
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np

from anchorlens.cli.speed.workload import Timing, Workload
from anchorlens.errors import AnchorlensError
from anchorlens.text.usage import Usage
from anchorlens.utils.vectors import paired_cosines

METHODS = ("authors", "minicons", "sorted_loop", "ours")


def _measure(name: str, work: Workload) -> dict[str, Any]:
    import torch

    from anchorlens.cli.speed import arithmetic, methods
    from anchorlens.encoders.devices import choose_device

    timing, device = getattr(methods, name)(work), choose_device(work.device)
    on_cuda = device.type == "cuda"
    return {
        "timing": timing,
        "memory_mb": _peak_memory_mb(),
        "gpu_memory_mb": torch.cuda.max_memory_allocated(device) / 1e6 if on_cuda else None,
        "peaks": arithmetic.peaks(work.device, work.dtype, work.sample_seconds / 8),
        "machine": {
            "device": str(device),
            "name": torch.cuda.get_device_name(device)
            if on_cuda
            else torch.cpu.get_capabilities().get("cpu_name", platform.machine()),
            "threads": torch.get_num_threads(),
            "torch": str(torch.__version__),
        },
    }


def _peak_memory_mb() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def run_bench(work: Workload, tell: Callable[[str], None]) -> dict[str, Any]:
    measured, skipped = {}, {}
    for name in METHODS:
        if name == "minicons" and not importlib.util.find_spec("minicons"):
            skipped[name] = "it is not installed (pip install minicons)"
            continue
        tell(f"Timing {name}...")
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            try:
                measured[name] = process.submit(_measure, name, work).result()
            except Exception as error:
                if name != "minicons":
                    raise (
                        error if isinstance(error, AnchorlensError) else AnchorlensError(f"{name} failed: {error}")
                    ) from None
                skipped[name] = f"it failed: {error!r}"
    peaks = {kind: max(m["peaks"][kind] for m in measured.values()) for kind in measured["ours"]["peaks"]}
    reference = measured["sorted_loop"]["timing"].probes
    return {
        "model": work.model,
        "sentences": len(work.sentences),
        "machine": measured["ours"]["machine"],
        "peak_gflops": {kind: peak / 1e9 for kind, peak in peaks.items()},
        "methods": {
            name: _figures(m["timing"], peaks, reference) | {key: m[key] for key in ("memory_mb", "gpu_memory_mb")}
            for name, m in measured.items()
        },
        "skipped": skipped,
    }


def _figures(timing: Timing, peaks: dict[str, float], reference: dict[Usage, np.ndarray]) -> dict[str, Any]:
    """Agreement is judged on centred vectors, because raw ones all have cosines near 1."""
    centre = np.mean(list(reference.values()), 0)
    both = np.array([(vector, reference[u]) for u, vector in timing.probes.items() if u in reference]) - centre
    return {
        "dtype": timing.dtype,
        "contexts": timing.contexts,
        "tokens": timing.tokens,
        "seconds": timing.seconds,
        "contexts_per_second": timing.contexts / timing.seconds,
        "tokens_per_second": timing.tokens / timing.seconds,
        "share_of_peak": timing.flops / timing.seconds / peaks.get(timing.dtype, peaks["float32"]),
        "agreement": float(paired_cosines(both[:, 0], both[:, 1]).mean()),
    }


def as_table(report: dict[str, Any]) -> str:
    machine, ours = report["machine"], report["methods"]["ours"]["contexts_per_second"]
    peaks = ", ".join(f"{peak:,.0f} GFLOP/s in {kind}" for kind, peak in report["peak_gflops"].items())
    lines = [
        f"{report['model']}, {report['sentences']:,} sentences, on {machine['name']} "
        f"({machine['device']}, {machine['threads']} threads). Matrix-multiply peak: {peaks}.",
        "method       dtype     contexts/s  tokens/s  of peak  memory MB  agreement  ours is",
    ]
    for name, m in report["methods"].items():
        lines.append(
            f"{name:13}{m['dtype']:9}{m['contexts_per_second']:11,.1f}{m['tokens_per_second']:10,.0f}"
            f"{m['share_of_peak']:9.1%}{m['gpu_memory_mb'] or m['memory_mb'] or np.nan:11,.0f}"
            f"{m['agreement']:11.4f}{ours / m['contexts_per_second']:8.2f}x"
        )
    return "\n".join([*lines, *(f"{name} was skipped: {why}." for name, why in report["skipped"].items())])
