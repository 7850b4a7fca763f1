"""The processes that share one run: one alone, or all that torchrun started."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

import torch
import torch.distributed as dist

from anchorlens.encoders.devices import choose_device
from anchorlens.errors import AnchorlensError

T = TypeVar("T")
PATIENCE = timedelta(hours=24)  # the others wait while the leader plans


@dataclass(frozen=True)
class ProcessGroup:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def from_leader(self, work: Callable[[], T]) -> T:
        """Run `work` on the leader, and give every process its small result or its error."""
        if self.size == 1:
            return work()
        outcome: list = [None]
        if self.leads:
            try:
                outcome = [work()]
            except AnchorlensError as error:
                outcome = [error]
        dist.broadcast_object_list(outcome, src=0)
        if isinstance(outcome[0], AnchorlensError):
            raise outcome[0]
        return outcome[0]

    def total(self, tensor: torch.Tensor) -> torch.Tensor:
        """Sum a tensor over all processes, in place."""
        if self.size > 1:
            dist.all_reduce(tensor)
        return tensor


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
    else:
        device = torch.device("cpu")
    dist.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=PATIENCE)
    try:
        yield ProcessGroup(device, dist.get_rank(), dist.get_world_size())
    finally:
        dist.destroy_process_group()
