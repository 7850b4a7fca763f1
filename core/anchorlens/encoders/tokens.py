"""Turning texts into rows of tokens, and matching character spans to subwords by offsets alone."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`arange(start, start + length)` for each pair, joined."""
    return np.arange(lengths.sum()) + np.repeat(starts - starts_of(lengths), lengths)


def starts_of(lengths: np.ndarray) -> np.ndarray:
    """Where each part begins, when parts of these lengths are laid end to end."""
    return np.cumsum(lengths) - lengths


@dataclass(frozen=True)
class Spans:
    """Texts, and character spans in them: span i is `texts[text[i]][start[i]:end[i]]`."""

    texts: Sequence[str]
    text: np.ndarray
    start: np.ndarray
    end: np.ndarray


@dataclass(frozen=True)
class TokenizedTexts:
    """The tokens of several texts, laid end to end, each with its character offsets in its own text.

    With a `table`, the model is given the table's rows in place of the ids.
    """

    lengths: np.ndarray
    ids: np.ndarray
    offsets: np.ndarray
    table: np.ndarray | None = None


@dataclass(frozen=True)
class TokenRows:
    """The model's input without special tokens, and which tokens make up each span.

    Row r is `ids[row_start[r] : row_start[r] + row_length[r]]`. Span `subword_span[i]` has the token at
    `subword_index[i]` in `ids`. A span that holds no token has row -1.
    """

    ids: np.ndarray
    row_start: np.ndarray
    row_length: np.ndarray
    row_of_span: np.ndarray
    truncated: np.ndarray
    subword_span: np.ndarray
    subword_index: np.ndarray
    table: np.ndarray | None = None


@dataclass(frozen=True)
class SpecialTokens:
    """The ids that go before and after each row, and that pad it. `blanks` stand for white space alone.

    `suffix_types` are the suffix's token types, for a model that takes them.
    """

    prefix: list[int]
    suffix: list[int]
    pad: int
    suffix_types: list[int] | None = None
    blanks: list[int] = field(default_factory=list)

    @property
    def count(self) -> int:
        return len(self.prefix) + len(self.suffix)


class SpanTokenizer(ABC):
    """A model's tokenizer. Its settings never change, so threads can share it."""

    def __init__(self, special: SpecialTokens, window: int) -> None:
        self.special = special
        self.window = window
        self.max_length = window - special.count

    @abstractmethod
    def tokenize(self, texts: Sequence[str]) -> TokenizedTexts: ...

    @abstractmethod
    def lengths(self, texts: Sequence[str]) -> np.ndarray:
        """Tokens in each text, without special tokens."""

    @abstractmethod
    def subwords(self, rows: TokenRows, ids: np.ndarray) -> tuple[str, ...]: ...

    def cost(self, texts: Sequence[str], span_counts: np.ndarray) -> np.ndarray:
        """Tokens that the model is given for texts with so many spans each."""
        lengths = self.lengths(texts)
        return np.where(lengths > self.max_length, self.window * span_counts, lengths + self.special.count)

    def rows(self, spans: Spans) -> TokenRows:
        """One row for each text. In a text that outgrows the window, one around each span."""
        tokens = self.tokenize(spans.texts)
        first_token, token_count = _token_ranges(tokens, spans)
        token_count = np.minimum(token_count, self.max_length)

        subword_span = np.repeat(np.arange(len(first_token)), token_count)
        subword_index = ranges(first_token, token_count)
        offsets = tokens.offsets[subword_index]
        visible = (offsets[:, 1] > offsets[:, 0]) & ~np.isin(tokens.ids[subword_index], self.special.blanks)
        subword_span = subword_span[visible]
        subword_index = subword_index[visible]

        text_start = starts_of(tokens.lengths)
        truncated = tokens.lengths[spans.text] > self.max_length
        long_texts = spans.text[truncated]
        centred = first_token[truncated] - (self.max_length - token_count[truncated]) // 2
        latest = text_start[long_texts] + tokens.lengths[long_texts] - self.max_length
        window_start = np.clip(centred, text_start[long_texts], latest)

        row_of_span = spans.text.astype(np.int64)
        row_of_span[truncated] = len(spans.texts) + np.arange(len(long_texts))
        row_of_span[np.bincount(subword_span, minlength=len(row_of_span)) == 0] = -1
        return TokenRows(
            ids=tokens.ids,
            row_start=np.concatenate([text_start, window_start]),
            row_length=np.concatenate([tokens.lengths, np.full(len(long_texts), self.max_length)]),
            row_of_span=row_of_span,
            truncated=truncated,
            subword_span=subword_span,
            subword_index=subword_index,
            table=tokens.table,
        )


def _token_ranges(tokens: TokenizedTexts, spans: Spans) -> tuple[np.ndarray, np.ndarray]:
    """Each span's first token and number of tokens. With the texts laid end to end, two binary searches find all."""
    first_character = starts_of(np.array([len(text) + 1 for text in spans.texts], dtype=np.int64))
    shift = np.repeat(first_character, tokens.lengths)
    token_starts = np.maximum.accumulate(tokens.offsets[:, 0] + shift)
    token_ends = np.maximum.accumulate(tokens.offsets[:, 1] + shift)

    first = np.searchsorted(token_ends, first_character[spans.text] + spans.start, side="right")
    past_last = np.searchsorted(token_starts, first_character[spans.text] + spans.end, side="left")
    return first, np.maximum(past_last - first, 0)
