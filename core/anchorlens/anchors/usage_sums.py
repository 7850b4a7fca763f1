"""Gathering a run's `UsageMoments` batch by batch, on the model's device."""

import numpy as np
import torch

from anchorlens.anchors.moments import UsageMoments, topic_word_range, usage_weights
from anchorlens.anchors.plan import Plan
from anchorlens.encoders.devices import memory_for, to_device
from anchorlens.text.words import words_of


class UsageSums:
    """Each vector gets a last entry of 1, so that the same sums also hold the weights and the mean."""

    def __init__(self, plan: Plan, width: int, device: torch.device, widest_type: torch.dtype) -> None:
        words = plan.vocabulary.words
        topic_words = topic_word_range(plan.vocabulary.counts)
        self._plan = plan
        self._device = device
        self.weights = usage_weights(np.bincount(plan.word, minlength=len(words)))
        self._topic_ids = {words[index]: index for index in topic_words}
        self.products = torch.zeros(width + 1, width + 1, dtype=widest_type, device=device)
        with memory_for(f"the topics of {topic_words.stop:,} words", device):
            self.topics = torch.zeros(topic_words.stop, width + 1, device=device)

    @property
    def tensors(self) -> dict[str, torch.Tensor]:
        return {"products": self.products, "topics": self.topics}

    def add(self, usages: np.ndarray, vectors: torch.Tensor) -> None:
        """Take in some of the plan's usages, in any order. Nothing is read back from the device."""
        words = self._plan.word[usages].astype(np.int64)
        extended = torch.nn.functional.pad(vectors, (0, 1), value=1.0)
        weighted = extended * self._on_device(self.weights[words])[:, None]
        self.products += weighted.T @ extended
        self._add_to_topics(usages, words, weighted)

    def _add_to_topics(self, usages: np.ndarray, words: np.ndarray, weighted: torch.Tensor) -> None:
        """Every topic word of a sentence gets the sum of the sentence's usages, less those of the word itself."""
        sentence_numbers = np.searchsorted(self._plan.usage_bounds, usages, side="right") - 1
        sentences, sentence_of_usage = np.unique(sentence_numbers, return_inverse=True)
        topic_words, sentence_of_word = self._topic_words(sentences)
        is_topic_word = np.isin(words, topic_words)
        others = np.bincount(sentence_of_word, minlength=len(sentences))[sentence_of_usage] - is_topic_word
        shares = (others > 0) / np.sqrt(np.maximum(others, 1))
        shared = weighted * self._on_device(shares.astype(np.float32))[:, None]

        by_sentence = torch.zeros(len(sentences), shared.shape[1], device=self._device)
        by_sentence.index_add_(0, self._on_device(sentence_of_usage), shared)
        self.topics.index_add_(0, self._on_device(topic_words), by_sentence[self._on_device(sentence_of_word)])
        own = np.flatnonzero(is_topic_word)
        self.topics.index_add_(0, self._on_device(words[own]), -shared[self._on_device(own)])

    def _topic_words(self, sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each sentence's topic words once, laid end to end, and for each the place of its sentence."""
        ids: list[int] = []
        counts = []
        for sentence in sentences.tolist():
            words = dict.fromkeys(words_of(self._plan.sentence(sentence), self._plan.language))
            found = [self._topic_ids[word] for word in words if word in self._topic_ids]
            ids += found
            counts.append(len(found))
        return np.array(ids, np.int64), np.repeat(np.arange(len(sentences)), counts)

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
