"""Devices that are not at hand are played by stand-ins."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from anchorlens import AnchorlensError
from anchorlens.encoders import devices
from anchorlens.encoders import encoder as encoder_module
from anchorlens.encoders.batching import BATCH_LIMITS, Batcher
from anchorlens.encoders.encoder import Encoder
from anchorlens.encoders.tokens import SpecialTokens, TokenRows, starts_of
from anchorlens.text.usage import as_usage


@pytest.fixture
def machine(monkeypatch):
    """Pretend to have these devices. On `broken` ones, any operation fails as on a GPU that is too old."""
    real_ones = torch.ones

    def have(cuda=0, mps=False, broken=()):
        def ones(*shape, device):
            if device.type in broken:
                raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore.")
            return real_ones(*shape)

        monkeypatch.setattr(torch.cuda, "is_available", lambda: bool(cuda))
        monkeypatch.setattr(torch.cuda, "device_count", lambda: cuda)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
        monkeypatch.setattr(torch, "ones", ones)

    devices.device_fault.cache_clear()
    yield have
    devices.device_fault.cache_clear()


@pytest.mark.parametrize(("cuda", "mps", "chosen"), [(1, True, "cuda"), (0, True, "mps"), (0, False, "cpu")])
def test_the_best_device_is_chosen(machine, cuda, mps, chosen):
    machine(cuda, mps)
    assert devices.choose_device().type == chosen


def test_a_gpu_that_torch_cannot_run_on_gives_way_to_the_cpu(machine):
    machine(cuda=1, broken=["cuda"])
    with pytest.warns(UserWarning, match="no kernel image.*so the CPU is used"):
        assert devices.choose_device().type == "cpu"
    with pytest.raises(AnchorlensError, match="cannot run on the device cuda"):
        devices.choose_device("cuda")


def test_the_variable_chooses_unless_a_flag_does(machine, monkeypatch):
    machine(cuda=2)
    monkeypatch.setenv("ANCHORLENS_DEVICE", "cpu")
    assert [str(devices.choose_device(name)) for name in ("auto", "cuda:1")] == ["cpu", "cuda:1"]


@pytest.mark.parametrize("native", [True, False])
def test_the_cpu_uses_bfloat16_only_where_it_has_it(monkeypatch, native):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
    assert devices.choose_dtype(torch.device("cpu")) == (torch.bfloat16 if native else torch.float32)


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (torch.OutOfMemoryError(), True),
        (MemoryError(), True),
        (RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"), True),
        (RuntimeError("DefaultCPUAllocator: not enough memory: you tried to allocate 8 bytes."), True),
        (RuntimeError("MPS backend out of memory"), True),
        (RuntimeError("Invalid buffer size: 12 GB"), True),
        (RuntimeError("mat1 and mat2 shapes cannot be multiplied"), False),
    ],
    ids=range(7),
)
def test_running_out_of_memory_is_known_in_each_wording(error, expected):
    assert devices.is_out_of_memory(error) == expected


def test_on_mps_two_models_never_run_at_once(tiny_model, monkeypatch):
    monkeypatch.setattr(encoder_module, "device_lock", lambda _: devices.device_lock(torch.device("mps")))
    encoders = [Encoder(str(tiny_model(family))) for family in ("bert", "roberta")]
    gpu = threading.Lock()
    alone = []

    def use_the_gpu(*_):
        alone.append(gpu.acquire(blocking=False))
        time.sleep(0.01)
        if alone[-1]:
            gpu.release()

    for encoder in encoders:
        encoder.model.module.register_forward_pre_hook(use_the_gpu)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda encoder: encoder.encode([as_usage("a [play]")]), encoders * 4))
    assert alone == [True] * 8


def test_on_cuda_cudnn_attention_is_turned_off(tiny_model, machine, monkeypatch):
    model = str(tiny_model())
    machine(cuda=1)
    monkeypatch.setattr(torch.nn.Module, "to", lambda module, *_: module)
    torch.backends.cuda.enable_cudnn_sdp(True)
    Encoder(model, dtype="float32")
    assert not torch.backends.cuda.cudnn_sdp_enabled()


def test_a_gpus_batches_are_full_and_of_few_shapes():
    lengths = np.random.default_rng(0).gamma(4, 7, 32768).astype(np.int64) + 3
    every = np.arange(len(lengths))
    starts = starts_of(lengths)
    rows = TokenRows(np.ones(lengths.sum(), np.int64), starts, lengths, every, every < 0, every, starts)
    batcher = Batcher(rows, SpecialTokens([0], [2], pad=1), window=512)
    batches = []
    while (done := sum(len(batch.ids) for batch in batches)) < len(batcher):
        batches.append(batcher.take(done, BATCH_LIMITS["cuda"]))
    assert sorted(np.concatenate([batch.spans for batch in batches])) == every.tolist()
    assert np.median([batch.tokens for batch in batches]) > 0.8 * BATCH_LIMITS["cuda"].tokens
    assert len({batch.ids.shape for batch in batches}) <= 12 < len(batches)


@pytest.mark.parametrize(("capability", "dtype"), [((7, 5), torch.float32), ((9, 0), torch.bfloat16)])
def test_no_gpu_gets_float16_unasked(monkeypatch, capability, dtype):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: capability)
    assert devices.choose_dtype(torch.device("cuda")) == dtype
