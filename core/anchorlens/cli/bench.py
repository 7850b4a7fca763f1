"""Running each method in a process of its own, so that its peak memory is its own, and comparing them."""

import importlib.util
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import numpy as np
import torch

from anchorlens.cli import timing as timing_methods
from anchorlens.cli.timing import Timing, Workload
from anchorlens.encoders.devices import choose_device, device_title
from anchorlens.errors import AnchorlensError
from anchorlens.io.progress import note
from anchorlens.text.usage import Usage
from anchorlens.vectors import paired_cosines

METHODS = ("authors", "minicons", "sorted_loop", "ours")


@dataclass(frozen=True)
class Machine:
    device: str
    name: str
    threads: int
    torch: str


@dataclass(frozen=True)
class Measurement:
    """What one method's process sends back. `peaks` are the machine's FLOP/s by number type."""

    timing: Timing
    memory_mb: float | None
    gpu_memory_mb: float | None
    peaks: dict[str, float]
    machine: Machine


@dataclass(frozen=True)
class MethodFigures:
    dtype: str
    contexts: int
    tokens: int
    seconds: float
    contexts_per_second: float
    tokens_per_second: float
    share_of_peak: float
    agreement: float
    memory_mb: float | None
    gpu_memory_mb: float | None


@dataclass(frozen=True)
class SpeedReport:
    """The field names are the keys of `anchorlens bench --json`."""

    model: str
    sentences: int
    machine: Machine
    peak_gflops: dict[str, float]
    methods: dict[str, MethodFigures]
    skipped: dict[str, str]


def run_bench(work: Workload) -> SpeedReport:
    measurements = {}
    skipped = {}
    for name in METHODS:
        if name == "minicons" and not importlib.util.find_spec("minicons"):
            skipped[name] = "it is not installed (pip install minicons)"
            continue
        note(f"Timing {name}...")
        try:
            measurements[name] = _measure_in_new_process(name, work)
        except AnchorlensError as error:
            if name != "minicons":
                raise
            skipped[name] = str(error)

    peaks = {}
    for dtype in measurements["ours"].peaks:
        peaks[dtype] = max(measurement.peaks[dtype] for measurement in measurements.values())
    reference = measurements["sorted_loop"].timing.probes
    return SpeedReport(
        model=work.model,
        sentences=len(work.sentences),
        machine=measurements["ours"].machine,
        peak_gflops={dtype: peak / 1e9 for dtype, peak in peaks.items()},
        methods={name: _figures(measurement, peaks, reference) for name, measurement in measurements.items()},
        skipped=skipped,
    )


def as_table(report: SpeedReport) -> str:
    machine = report.machine
    peaks = ", ".join(f"{peak:,.0f} GFLOP/s in {dtype}" for dtype, peak in report.peak_gflops.items())
    lines = [
        f"{report.model}, {report.sentences:,} sentences, on {machine.name} "
        f"({machine.device}, {machine.threads} threads). Matrix-multiply peak: {peaks}.",
        "method       dtype     contexts/s  tokens/s  of peak  memory MB  agreement  ours is",
    ]
    for name, method in report.methods.items():
        memory = method.gpu_memory_mb or method.memory_mb or np.nan
        speed_up = report.methods["ours"].contexts_per_second / method.contexts_per_second
        lines.append(
            f"{name:13}{method.dtype:9}{method.contexts_per_second:11,.1f}{method.tokens_per_second:10,.0f}"
            f"{method.share_of_peak:9.1%}{memory:11,.0f}{method.agreement:11.4f}{speed_up:8.2f}x"
        )
    for name, why in report.skipped.items():
        lines.append(f"{name} was skipped: {why}.")
    return "\n".join(lines)


def _measure_in_new_process(name: str, work: Workload) -> Measurement:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        try:
            return process.submit(_measure, name, work).result()
        except AnchorlensError:
            raise
        except Exception as error:  # another library's fault, or a process that ran out of memory
            raise AnchorlensError(f"{name} failed: {error!r}") from None


def _measure(name: str, work: Workload) -> Measurement:

    timing = getattr(timing_methods, name)(work)
    device = choose_device(work.device)
    return Measurement(
        timing=timing,
        memory_mb=_peak_memory_mb(),
        gpu_memory_mb=torch.cuda.max_memory_allocated(device) / 1e6 if device.type == "cuda" else None,
        peaks=timing_methods.peaks(work.device, work.dtype, work.sample_seconds / 8),
        machine=Machine(str(device), device_title(device), torch.get_num_threads(), str(torch.__version__)),
    )


def _peak_memory_mb() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    bytes_a_unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_a_unit / 1e6


def _figures(measurement: Measurement, peaks: dict[str, float], reference: dict[Usage, np.ndarray]) -> MethodFigures:
    timing = measurement.timing
    return MethodFigures(
        dtype=timing.dtype,
        contexts=timing.contexts,
        tokens=timing.tokens,
        seconds=timing.seconds,
        contexts_per_second=timing.contexts / timing.seconds,
        tokens_per_second=timing.tokens / timing.seconds,
        share_of_peak=timing.flops / timing.seconds / peaks.get(timing.dtype, peaks["float32"]),
        agreement=_agreement(timing.probes, reference),
        memory_mb=measurement.memory_mb,
        gpu_memory_mb=measurement.gpu_memory_mb,
    )


def _agreement(probes: dict[Usage, np.ndarray], reference: dict[Usage, np.ndarray]) -> float:
    """The mean cosine with the reference's vectors. They are centred, because raw ones all have cosines near 1."""
    centre = np.mean(list(reference.values()), 0)
    usages = [usage for usage in probes if usage in reference]
    found = np.array([probes[usage] for usage in usages])
    expected = np.array([reference[usage] for usage in usages])
    return float(paired_cosines(found - centre, expected - centre).mean())
