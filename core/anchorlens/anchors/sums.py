"""Running sums over encoded usages, on the model's device. Saved, they are a run's checkpoint."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace

from anchorlens.anchors.distributed import ProcessGroup
from anchorlens.anchors.plan import Plan, Topics
from anchorlens.anchors.run import AnchorRun, RunManifest, RunTotals, UsageMoments, topic_word_range, usage_weights
from anchorlens.encoders.devices import memory_for, to_device
from anchorlens.encoders.tokens import ranges
from anchorlens.errors import AnchorlensError
from anchorlens.io.stored import Arrays, read_arrays


class UsageSums:
    """Each vector gets a last entry of 1, so that the same sums also hold the weights and the mean."""

    def __init__(self, plan: Plan, width: int, device: torch.device, widest_type: torch.dtype) -> None:
        words = plan.vocabulary.words
        topic_words = topic_word_range(plan.vocabulary.counts)
        self._device = device
        self.weights = usage_weights(np.bincount(plan.word, minlength=len(words)))
        self._topic_words = topic_words
        self.products = torch.zeros(width + 1, width + 1, dtype=widest_type, device=device)
        with memory_for(f"the topics of {topic_words.stop:,} words", device):
            self.topics = torch.zeros(topic_words.stop, width + 1, device=device)

    @property
    def tensors(self) -> dict[str, torch.Tensor]:
        return {"products": self.products, "topics": self.topics}

    def add(self, words: np.ndarray, vectors: torch.Tensor, texts: np.ndarray, topics: Topics) -> None:
        """Take in some usages, each with its word and the number of its text among the `topics`."""
        extended = torch.nn.functional.pad(vectors, (0, 1), value=1.0)
        weighted = extended * self._on_device(self.weights[words])[:, None]
        self.products += weighted.T @ extended
        self._add_to_topics(words, weighted, texts, topics)

    def _add_to_topics(self, words: np.ndarray, weighted: torch.Tensor, texts: np.ndarray, topics: Topics) -> None:
        """Every topic word of a sentence gets the sum of the sentence's usages, less those of the word itself."""
        sentences, sentence_of_usage = np.unique(texts, return_inverse=True)
        counts = topics.bounds[sentences + 1] - topics.bounds[sentences]
        topic_words = topics.ids[ranges(topics.bounds[sentences], counts)]
        sentence_of_word = np.repeat(np.arange(len(sentences)), counts)
        is_topic_word = (self._topic_words.start <= words) & (words < self._topic_words.stop)
        others = counts[sentence_of_usage] - is_topic_word
        shares = (others > 0) / np.sqrt(np.maximum(others, 1))
        shared = weighted * self._on_device(shares.astype(np.float32))[:, None]

        by_sentence = torch.zeros(len(sentences), shared.shape[1], device=self._device)
        by_sentence.index_add_(0, self._on_device(sentence_of_usage), shared)
        self.topics.index_add_(0, self._on_device(topic_words), by_sentence[self._on_device(sentence_of_word)])
        own = np.flatnonzero(is_topic_word)
        self.topics.index_add_(0, self._on_device(words[own]), -shared[self._on_device(own)])

    def _on_device(self, array: np.ndarray) -> torch.Tensor:
        return to_device(array, self._device)

    def finish(self, contexts: np.ndarray) -> UsageMoments:
        """`contexts` counts each word's usages that were added. A word with none has no anchor, and gets no row."""
        kept = np.flatnonzero(contexts)
        products = self.products.cpu().numpy().astype(np.float64)
        total_weight = float(products[-1, -1])
        mean = products[-1, :-1] / total_weight
        covariance = products[:-1, :-1] / total_weight - np.outer(mean, mean)
        topics = self.topics.cpu().numpy()[kept[kept < len(self.topics)]] / total_weight
        shares = topics[:, -1]
        return UsageMoments(
            mean=mean,
            covariance=covariance,
            word_weights=(self.weights * contexts / total_weight)[kept].astype(np.float32),
            topics=topics[:, :-1] - np.outer(shares, mean.astype(np.float32)),
            topic_shares=shares.copy(),
        )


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

    def add(
        self, usages: np.ndarray, words: np.ndarray, vectors: torch.Tensor, texts: np.ndarray, topics: Topics
    ) -> None:
        """Take in one batch. Nothing is read back from the device."""
        self.vectors.index_add_(0, to_device(words, self.vectors.device), vectors)
        self.squares += vectors.to(self.squares.dtype).square().sum(0)
        if self.usage_sums:
            self.usage_sums.add(words, vectors, texts, topics)
        self.done[usages] = True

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

    def snapshot(self) -> tuple[Arrays, dict[str, int]]:
        """A checkpoint's arrays and notes. They are copies, so work can go on while they are written."""
        arrays = {name: tensor.to("cpu", copy=True).numpy() for name, tensor in self.tensors.items()}
        return arrays | {"squares": self._finite_squares(), "done": self.done.copy()}, {"tokens": self.tokens}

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
