"""Choosing a device and a number type, and moving arrays there."""

import numpy as np
import torch

from anchorlens.encoders.spec import DTYPES
from anchorlens.errors import AnchorlensError


def choose_device(name: str = "auto") -> torch.device:
    """CUDA, else Apple's MPS, else the CPU; or the named device, if this machine has it."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        device = torch.device(name)
    except RuntimeError as error:
        raise AnchorlensError(f"{name!r} is not a device. Use auto, cpu, cuda, cuda:N or mps.") from error
    present = {"cpu": 1, "cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available())}
    if (device.index or 0) >= present.get(device.type, 0):
        raise AnchorlensError(f"This machine, or this build of torch, has no device {name}.")
    return device


def choose_dtype(device: torch.device, name: str = "auto") -> torch.dtype:
    """bf16 where the hardware has it. Emulated, it is slower than fp32."""
    if name not in DTYPES:
        raise AnchorlensError(f"{name!r} is not a number type. Use {', '.join(DTYPES)}.")
    if name == "int16":
        return torch.float32
    if name != "auto":
        return getattr(torch, name)
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.get_device_capability(device) >= (8, 0) else torch.float16
    if device.type == "cpu":
        features = torch.cpu.get_capabilities()
        native = any(features.get(flag) for flag in ("avx512_bf16", "amx_bf16", "bf16"))
        if native and torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported():
            return torch.bfloat16
    return torch.float32


def dtype_name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def to_device(array: np.ndarray, device: torch.device) -> torch.Tensor:
    """Copy an array to the device. On CUDA the host does not wait for the copy."""
    tensor = torch.from_numpy(array)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor.to(device)


def is_out_of_memory(error: RuntimeError) -> bool:
    # MPS and the CPU's allocator raise a plain RuntimeError.
    return isinstance(error, torch.OutOfMemoryError) or any(
        sign in str(error) for sign in ("out of memory", "can't allocate memory")
    )
