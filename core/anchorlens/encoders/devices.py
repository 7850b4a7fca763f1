"""Choosing a device and a number type, and moving arrays there."""

import os
import platform
import threading
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache

import numpy as np
import torch

from anchorlens.encoders.spec import DTYPES
from anchorlens.errors import AnchorlensError

DEVICE_VARIABLE = "ANCHORLENS_DEVICE"
# Only CUDA's own allocator raises torch.OutOfMemoryError. The others raise a plain RuntimeError.
OUT_OF_MEMORY_SIGNS = (
    "out of memory",
    "not enough memory",
    "can't allocate memory",
    "cannot allocate memory",
    "alloc_failed",
    "allocation_failed",
    "bad_alloc",
    "bad allocation",
    "invalid buffer size",
)

_MPS_LOCK = threading.RLock()


def choose_device(name: str = "auto") -> torch.device:
    """The named device, or else that of ANCHORLENS_DEVICE, or else the best one that works."""
    if name == "auto":
        name = os.environ.get(DEVICE_VARIABLE) or "auto"
    if name == "auto":
        return _best_device()
    try:
        device = torch.device(name)
    except (RuntimeError, TypeError) as error:
        raise AnchorlensError(f"{name!r} is not a device. Use auto, cpu, cuda, cuda:N or mps.") from error
    if (device.index or 0) >= device_count(device.type):
        raise AnchorlensError(f"This machine, or this build of torch, has no device {name}.")
    if fault := device_fault(device):
        raise AnchorlensError(f"This build of torch cannot run on the device {name}: {fault}.")
    return device


def _best_device() -> torch.device:
    for kind in ("cuda", "mps"):
        if device_count(kind):
            fault = device_fault(torch.device(kind))
            if fault is None:
                return torch.device(kind)
            warnings.warn(f"This build of torch cannot run on the GPU ({fault}), so the CPU is used.", stacklevel=1)
    return torch.device("cpu")


def device_count(kind: str) -> int:
    if kind == "cuda":
        return torch.cuda.device_count() if torch.cuda.is_available() else 0
    if kind == "mps":
        return int(torch.backends.mps.is_available())
    return int(kind == "cpu")


@cache
def device_fault(device: torch.device) -> str | None:
    """Why one small product fails there, if it does. An old GPU is "available" to a torch with no kernels for it."""
    try:
        with device_lock(device):
            ones = torch.ones(8, 8, device=device)
            (ones @ ones).sum().item()
    except (RuntimeError, AssertionError) as error:
        return str(error).strip().split("\n")[0].rstrip(".")
    return None


def device_title(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return torch.cpu.get_capabilities().get("cpu_name", platform.machine())


def device_lock(device: torch.device) -> AbstractContextManager[object]:
    """A lock for one user of a device. All users of Apple's MPS share one: two threads there abort the process."""
    return _MPS_LOCK if device.type == "mps" else threading.RLock()


def choose_dtype(device: torch.device, name: str = "auto") -> torch.dtype:
    """bf16 where the hardware has it. Emulated, it is slower than fp32, and fp16 overflows in some models."""
    if name not in DTYPES:
        raise AnchorlensError(f"{name!r} is not a number type. Use {', '.join(DTYPES)}.")
    if name != "auto":
        return getattr(torch, name)
    if device.type == "cuda" and torch.cuda.get_device_capability(device) >= (8, 0):
        return torch.bfloat16
    if device.type == "cpu" and _cpu_has_bfloat16():
        return torch.bfloat16
    return torch.float32


def _cpu_has_bfloat16() -> bool:
    features = torch.cpu.get_capabilities()
    native = any(features.get(flag) for flag in ("avx512_bf16", "amx_bf16", "bf16"))
    return native and torch.backends.mkldnn.is_available()


def dtype_name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def to_device(array: np.ndarray, device: torch.device) -> torch.Tensor:
    """Copy an array to the device. On CUDA the host does not wait for the copy."""
    tensor = torch.from_numpy(array)
    if device.type == "cuda":
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


def is_out_of_memory(error: Exception) -> bool:
    if isinstance(error, torch.OutOfMemoryError | MemoryError):
        return True
    return any(sign in str(error).lower() for sign in OUT_OF_MEMORY_SIGNS)


@contextmanager
def memory_for(what: str, device: torch.device) -> Iterator[None]:
    """Turn running out of memory into a message."""
    try:
        yield
    except (RuntimeError, MemoryError) as error:
        if is_out_of_memory(error):
            raise AnchorlensError(f"The device {device} has too little free memory for {what}.") from error
        raise
