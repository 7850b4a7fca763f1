"""Grouping rows of like length into batches under a token budget."""

import math
from dataclasses import dataclass

import numpy as np

from anchorlens.encoders.tokens import SpecialTokens, TokenRows, ranges


@dataclass(frozen=True)
class BatchLimits:
    """The most tokens in a batch, and the most of them that are padding. Its width is a multiple of `width_step`."""

    tokens: int
    padding: float
    width_step: int = 1


# A CPU pays for every padded token. A GPU pays for every half-empty batch and every new shape.
BATCH_LIMITS = {
    "cpu": BatchLimits(1536, padding=64),
    "mps": BatchLimits(4096, padding=math.inf, width_step=8),
    "cuda": BatchLimits(32768, padding=math.inf, width_step=8),
}


@dataclass(frozen=True)
class Batch:
    """The model's input, and how to pool its output.

    Subword i is at `positions[i]` in the flattened output, and adds `weights[i]` times its vector to the span
    `spans[targets[i]]`. `mask` is None when nothing is padded, and `tokens` leaves padding out.
    """

    ids: np.ndarray
    types: np.ndarray | None
    mask: np.ndarray | None
    tokens: int
    spans: np.ndarray
    positions: np.ndarray
    targets: np.ndarray
    weights: np.ndarray

    @property
    def size(self) -> int:
        """In tokens, padding included."""
        return self.ids.shape[0] * self.ids.shape[1]


class Batcher:
    """Hands out the rows that hold a span, longest first, so that too large a batch fails at once."""

    def __init__(self, rows: TokenRows, special: SpecialTokens, window: int) -> None:
        self._rows = rows
        self._special = special
        self._window = window
        used = np.unique(rows.row_of_span[rows.row_of_span >= 0])
        self._order = used[np.argsort(-rows.row_length[used], kind="stable")]

        # Subwords are sorted as their rows are, so that a batch's are one slice.
        rank_of_row = np.zeros(len(rows.row_length), dtype=np.int64)
        rank_of_row[self._order] = np.arange(len(self._order))
        subword_rank = rank_of_row[rows.row_of_span[rows.subword_span]]
        by_rank = np.argsort(subword_rank, kind="stable")
        self._subword_rank = subword_rank[by_rank]
        self._subword_span = rows.subword_span[by_rank]
        self._subword_index = rows.subword_index[by_rank]

    def __len__(self) -> int:
        return len(self._order)

    def take(self, start: int, limits: BatchLimits) -> Batch:
        """The batch that begins at the `start`th row. It has at least one row, whatever the limits."""
        chosen, width = self._choose(start, limits)
        row_start = self._rows.row_start[chosen]
        lengths = self._rows.row_length[chosen]
        ids, types = self._pad(row_start, lengths, width)
        mask = np.arange(width) < (lengths + self._special.count)[:, None]

        first, past_last = np.searchsorted(self._subword_rank, [start, start + len(chosen)])
        line = self._subword_rank[first:past_last] - start
        column = len(self._special.prefix) + self._subword_index[first:past_last] - row_start[line]
        spans, targets, counts = np.unique(self._subword_span[first:past_last], return_inverse=True, return_counts=True)
        return Batch(
            ids=ids if self._rows.table is None else self._rows.table[ids],
            types=types,
            mask=None if mask.all() else mask.astype(np.int64),
            tokens=int(mask.sum()),
            spans=spans,
            positions=line * width + column,
            targets=targets,
            weights=(1 / counts[targets]).astype(np.float32),
        )

    def _choose(self, start: int, limits: BatchLimits) -> tuple[np.ndarray, int]:
        """A batch's rows, and its width."""
        longest = int(self._rows.row_length[self._order[start]])
        width = math.ceil((longest + self._special.count) / limits.width_step) * limits.width_step
        width = min(width, self._window)
        candidates = self._order[start : start + max(1, limits.tokens // width)]
        padding = np.cumsum(longest - self._rows.row_length[candidates])
        return candidates[padding <= limits.padding], width

    def _pad(self, row_start: np.ndarray, lengths: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray | None]:
        """The rows' ids between their special tokens, padded on the right, and their token types."""
        special = self._special
        lines = np.arange(len(lengths))
        ids = np.full((len(lengths), width), special.pad, dtype=np.int64)
        ids[:, : len(special.prefix)] = special.prefix
        ids.flat[ranges(lines * width + len(special.prefix), lengths)] = self._rows.ids[ranges(row_start, lengths)]
        suffix_columns = len(special.prefix) + lengths[:, None] + np.arange(len(special.suffix))
        ids[lines[:, None], suffix_columns] = special.suffix
        if special.suffix_types is None:
            return ids, None
        types = np.zeros_like(ids)
        types[lines[:, None], suffix_columns] = special.suffix_types
        return ids, types
