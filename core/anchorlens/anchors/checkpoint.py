"""Running sums over encoded usages. Saved, they are a run's checkpoint."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace

from anchorlens.anchors.distributed import ProcessGroup
from anchorlens.anchors.plan import Plan
from anchorlens.anchors.run import AnchorRun, RunManifest, RunTotals
from anchorlens.anchors.usage_sums import UsageSums
from anchorlens.encoders.devices import memory_for, to_device
from anchorlens.errors import AnchorlensError
from anchorlens.utils.arrays import read_arrays, write_arrays


@dataclass
class RunningSums:
    """Each word's sum of vectors, each dimension's sum of squares, and which of the plan's usages are in them.

    `usage_sums` is None in a run that was begun by a release which did not gather them.
    """

    vectors: torch.Tensor
    squares: torch.Tensor
    usage_sums: UsageSums | None
    done: np.ndarray
    tokens: int = 0

    @classmethod
    def empty(cls, plan: Plan, width: int, device: torch.device) -> "RunningSums":
        words = len(plan.vocabulary.words)
        widest_type = torch.float32 if device.type == "mps" else torch.float64  # MPS has no fp64
        with memory_for(f"the anchors of {words:,} words", device):
            vectors = torch.zeros(words, width, device=device)
        squares = torch.zeros(width, dtype=widest_type, device=device)
        usage_sums = UsageSums(plan, width, device, widest_type)
        return cls(vectors, squares, usage_sums, done=np.zeros(len(plan.word), dtype=bool))

    @property
    def tensors(self) -> dict[str, torch.Tensor]:
        """By their names in a checkpoint."""
        tensors = {"sums": self.vectors, "squares": self.squares}
        if self.usage_sums:
            tensors |= self.usage_sums.tensors
        return tensors

    def add(self, usages: np.ndarray, words: np.ndarray, vectors: torch.Tensor, tokens: int) -> None:
        """Take in one batch. Nothing is read back from the device."""
        self.vectors.index_add_(0, to_device(words, self.vectors.device), vectors)
        self.squares += vectors.to(self.squares.dtype).square().sum(0)
        if self.usage_sums:
            self.usage_sums.add(usages, vectors)
        self.done[usages] = True
        self.tokens += tokens

    def merge(self, group: ProcessGroup) -> None:
        """Move every process's sums to the main one. All learn which usages are done."""
        if group.size == 1:
            return
        for tensor in self.tensors.values():
            group.all_reduce(tensor)
        done = torch.from_numpy(self.done.astype(np.int32)).to(group.device)
        self.done = group.all_reduce(done).cpu().numpy() > 0
        self.tokens = group.total(self.tokens)
        if not group.is_main:
            for tensor in self.tensors.values():
                tensor.zero_()
            self.tokens = 0

    def save(self, path: Path) -> None:
        arrays = {name: tensor.cpu().numpy() for name, tensor in self.tensors.items()}
        arrays |= {"squares": self._finite_squares(), "done": self.done}
        write_arrays(path, arrays, {"tokens": self.tokens})

    def restore(self, path: Path, group: ProcessGroup) -> None:
        arrays, notes = read_arrays(path)
        self.done = arrays["done"]
        if "topics" not in arrays:
            self.usage_sums = None
        if group.is_main:
            for name, tensor in self.tensors.items():
                tensor.copy_(torch.from_numpy(arrays[name]).to(tensor.dtype))
            self.tokens = notes["tokens"]

    def finish(self, plan: Plan, manifest: RunManifest) -> AnchorRun:
        """The anchors of the words that got a context."""
        contexts = np.bincount(plan.word[self.done], minlength=len(self.vectors))
        usage_count = int(contexts.sum())
        if not usage_count:
            raise AnchorlensError("The model's tokenizer makes no subword of any word in the corpus.")
        kept = np.flatnonzero(contexts)
        vectors = self.vectors.cpu().numpy()[kept]
        mean = vectors.sum(0, dtype=np.float64) / usage_count
        variance = self._finite_squares() / usage_count - mean**2
        vectors /= contexts[kept, None]

        corpus = replace(manifest.corpus, words=plan.vocabulary.corpus_words)
        totals = RunTotals(words=len(kept), contexts=usage_count, tokens=self.tokens)
        return AnchorRun(
            words=[plan.vocabulary.words[row] for row in kept],
            vectors=vectors,
            counts=plan.vocabulary.counts[kept],
            contexts=contexts[kept],
            usage_mean=mean,
            usage_sd=np.sqrt(np.maximum(variance, 0)),
            manifest=replace(manifest, corpus=corpus, totals=totals),
            moments=self.usage_sums.finish(contexts) if self.usage_sums else None,
        )

    def _finite_squares(self) -> np.ndarray:
        squares = self.squares.cpu().numpy().astype(np.float64)
        if not np.isfinite(squares).all():
            raise AnchorlensError("The model's output overflowed. Start a new run with --dtype float32.")
        return squares
