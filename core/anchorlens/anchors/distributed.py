"""The processes that share one run: one alone, or all that torchrun started."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

import torch
import torch.distributed as dist

from anchorlens.encoders.devices import choose_device
from anchorlens.errors import AnchorlensError

T = TypeVar("T")
TIMEOUT = timedelta(hours=24)  # the others wait while the main process plans


@dataclass(frozen=True)
class ProcessGroup:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def is_main(self) -> bool:
        return self.rank == 0

    def run_on_main(self, work: Callable[[], T]) -> T:
        """Run `work` in the main process, and give every process its small result or its error."""
        if self.size == 1:
            return work()
        outcome: list[Any] = [None]
        if self.is_main:
            try:
                outcome[0] = work()
            except AnchorlensError as error:
                outcome[0] = error
        dist.broadcast_object_list(outcome, src=0)
        if isinstance(outcome[0], AnchorlensError):
            raise outcome[0]
        return outcome[0]

    def all_reduce(self, tensor: torch.Tensor) -> torch.Tensor:
        """Sum a tensor over all processes, in place."""
        if self.size > 1:
            dist.all_reduce(tensor)
        return tensor

    def total(self, number: int) -> int:
        """The sum of every process's number."""
        return int(self.all_reduce(torch.tensor(number, device=self.device)))


@contextmanager
def join_process_group(device_name: str) -> Iterator[ProcessGroup]:
    """Join torchrun's process group, if there is one: NCCL on GPUs, one for each process, and gloo on CPUs."""
    device = choose_device(device_name)
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or "RANK" not in os.environ:
        yield ProcessGroup(device)
        return
    if device.type == "cuda":
        device = choose_device(f"cuda:{os.environ.get('LOCAL_RANK', 0)}")
        torch.cuda.set_device(device)
        dist.init_process_group("nccl", timeout=TIMEOUT)
    else:
        device = torch.device("cpu")
        dist.init_process_group("gloo", timeout=TIMEOUT)
    yield ProcessGroup(device, dist.get_rank(), dist.get_world_size())
    # Only after success: under NCCL this waits for the others. A process that fails exits, and torchrun ends the rest.
    dist.destroy_process_group()
