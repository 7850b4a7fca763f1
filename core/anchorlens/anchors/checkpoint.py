"""Running sums over encoded usages. Saved, they are a run's checkpoint."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace

from anchorlens.anchors.distributed import ProcessGroup
from anchorlens.anchors.plan import Plan
from anchorlens.anchors.run import AnchorRun, RunManifest, RunTotals
from anchorlens.encoders.devices import to_device
from anchorlens.errors import AnchorlensError
from anchorlens.utils.arrays import read_arrays, write_arrays


@dataclass
class RunningSums:
    """Each word's sum of vectors, each dimension's sum of squares, and which usages are in them."""

    sums: torch.Tensor
    squares: torch.Tensor
    done: np.ndarray
    tokens: int = 0

    @classmethod
    def empty(cls, plan: Plan, width: int, device: torch.device) -> "RunningSums":
        wide = torch.float32 if device.type == "mps" else torch.float64  # MPS has no fp64
        return cls(
            torch.zeros(len(plan.vocabulary.words), width, device=device),
            torch.zeros(width, dtype=wide, device=device),
            np.zeros(len(plan.word), dtype=bool),
        )

    def add(self, usages: np.ndarray, words: np.ndarray, vectors: torch.Tensor, tokens: int) -> None:
        """Take in one batch. Nothing is read back from the device."""
        self.sums.index_add_(0, to_device(words, self.sums.device), vectors)
        self.squares += vectors.to(self.squares.dtype).square().sum(0)
        self.done[usages] = True
        self.tokens += tokens

    def merge(self, team: ProcessGroup) -> None:
        """Move every process's sums to the leader. All learn which usages are done."""
        if team.size == 1:
            return
        team.total(self.sums)
        team.total(self.squares)
        done = torch.from_numpy(self.done.astype(np.int32)).to(team.device)
        self.done = team.total(done).cpu().numpy() > 0
        self.tokens = int(team.total(torch.tensor(self.tokens, device=team.device)))
        if not team.leads:
            self._forget_sums()

    def _forget_sums(self) -> None:
        self.sums.zero_()
        self.squares.zero_()
        self.tokens = 0

    def save(self, path: Path) -> None:
        arrays = {"sums": self.sums.cpu().numpy(), "squares": self._finite_squares(), "done": self.done}
        write_arrays(path, arrays, {"tokens": self.tokens})

    def restore(self, path: Path, team: ProcessGroup) -> None:
        arrays, notes = read_arrays(path)
        self.done = arrays["done"]
        if team.leads:
            self.sums.copy_(torch.from_numpy(arrays["sums"]))
            self.squares.copy_(torch.from_numpy(arrays["squares"]).to(self.squares.dtype))
            self.tokens = notes["tokens"]

    def _finite_squares(self) -> np.ndarray:
        squares = self.squares.cpu().numpy().astype(np.float64)
        if not np.isfinite(squares).all():
            raise AnchorlensError("The model's output overflowed. Start a new run with --dtype float32.")
        return squares

    def finish(self, plan: Plan, manifest: RunManifest) -> AnchorRun:
        """The anchors of the words that got a context."""
        contexts = np.bincount(plan.word[self.done], minlength=len(self.sums))
        kept, usages = np.flatnonzero(contexts), int(contexts.sum())
        if not usages:
            raise AnchorlensError("The model's tokenizer makes no subword of any word in the corpus.")
        vectors = self.sums.cpu().numpy()[kept]
        mean = vectors.sum(0, dtype=np.float64) / usages
        sd = np.sqrt(np.maximum(self._finite_squares() / usages - mean**2, 0))
        vectors /= contexts[kept, None]
        totals = RunTotals(len(kept), usages, self.tokens)
        corpus = replace(manifest.corpus, words=plan.vocabulary.corpus_words)
        return AnchorRun(
            words=[plan.vocabulary.words[i] for i in kept],
            vectors=vectors,
            counts=plan.vocabulary.counts[kept],
            contexts=contexts[kept],
            usage_mean=mean,
            usage_sd=sd,
            manifest=replace(manifest, corpus=corpus, totals=totals),
        )
