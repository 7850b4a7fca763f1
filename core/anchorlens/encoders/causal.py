"""Rows of tokens for a causal model, which sees only what comes before each word."""

from dataclasses import replace

import numpy as np

from anchorlens.encoders.tokens import TokenRows, ranges, starts_of


def without_unseen_tokens(rows: TokenRows) -> TokenRows:
    """End each row at its last wanted subword. What follows cannot change a vector."""
    row_of_subword = rows.row_of_span[rows.subword_span]
    lengths = np.zeros_like(rows.row_length)
    np.maximum.at(lengths, row_of_subword, rows.subword_index - rows.row_start[row_of_subword] + 1)
    return replace(rows, row_length=lengths)


def away_from_first_position(rows: TokenRows, start_token: int) -> TokenRows:
    """Give each span that opens its row a row of its own, after a start token.

    The first position holds a huge vector that is much the same for every word, so no word is taken from there.
    """
    row_of_subword = rows.row_of_span[rows.subword_span]
    opening_spans = rows.subword_span[rows.subword_index == rows.row_start[row_of_subword]]
    old_rows = rows.row_of_span[opening_spans]
    last_subword = np.searchsorted(rows.subword_span, opening_spans, side="right") - 1
    lengths = rows.subword_index[last_subword] - rows.row_start[old_rows] + 1

    new_ids = np.insert(rows.ids[ranges(rows.row_start[old_rows], lengths)], starts_of(lengths), start_token)
    new_starts = len(rows.ids) + starts_of(lengths + 1)
    row_of_span = rows.row_of_span.copy()
    row_of_span[opening_spans] = len(rows.row_start) + np.arange(len(opening_spans))
    shift_of_span = np.zeros_like(row_of_span)
    shift_of_span[opening_spans] = new_starts + 1 - rows.row_start[old_rows]
    return replace(
        rows,
        ids=np.concatenate([rows.ids, new_ids]),
        row_start=np.concatenate([rows.row_start, new_starts]),
        row_length=np.concatenate([rows.row_length, lengths + 1]),
        row_of_span=row_of_span,
        subword_index=rows.subword_index + shift_of_span[rows.subword_span],
    )
