"""How a usage is put to a model: templates, echoes, prompts, and rows for a causal model."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from anchorlens.encoders.spec import EncoderSpec
from anchorlens.encoders.tokens import Spans, SpanTokenizer, TokenRows, ranges, starts_of
from anchorlens.errors import AnchorlensError, ModelUnavailableError

PLACEHOLDER = "{word}"


def check_template(template: str) -> None:
    if not isinstance(template, str) or template.count(PLACEHOLDER) != 1:
        raise AnchorlensError(
            f"A template holds {PLACEHOLDER} once, as in '<t> {PLACEHOLDER} </t>', unlike {template!r}."
        )


def with_template(spans: Spans, template: str) -> Spans:
    """One text for each span, with its word marked."""
    opening, _, closing = template.partition(PLACEHOLDER)
    texts = []
    for index, start, end in zip(spans.text.tolist(), spans.start.tolist(), spans.end.tolist(), strict=True):
        text = spans.texts[index]
        texts.append(text[:start] + opening + text[start:end] + closing + text[end:])
    return Spans(texts, np.arange(len(texts)), spans.start + len(opening), spans.end + len(opening))


def with_echo(spans: Spans) -> Spans:
    """Each text twice, with the spans in the second copy (Springer et al., 2024).

    A causal model has then seen the whole text by the time that it reaches the word.
    """
    shift = np.array([len(text) + 1 for text in spans.texts])[spans.text]
    texts = [f"{text} {text}" for text in spans.texts]
    return Spans(texts, spans.text, spans.start + shift, spans.end + shift)


def with_prompt(spans: Spans, prompt: str) -> Spans:
    return Spans(
        [prompt + text for text in spans.texts], spans.text, spans.start + len(prompt), spans.end + len(prompt)
    )


def default_prompt(path: Path) -> str:
    """What sentence-transformers puts before each text, from a model's settings, if it has any."""
    if not path.is_file():
        return ""
    try:
        settings = json.loads(path.read_bytes())
        name = settings.get("default_prompt_name")
        return str(settings["prompts"][name]) if name else ""
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise ModelUnavailableError(f"its default prompt cannot be read from {path.name}") from error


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


@dataclass(frozen=True)
class RowMaker:
    """Makes what a model is given. It holds no weights, so worker processes can have a copy.

    `start_token` is for a causal model whose tokenizer puts nothing before a text.
    """

    tokenizer: SpanTokenizer
    spec: EncoderSpec
    is_causal: bool
    start_token: int | None

    def __call__(self, spans: Spans) -> TokenRows:
        if self.spec.template:
            spans = with_template(spans, self.spec.template)
        if self.spec.echo:
            spans = with_echo(spans)
        if self.spec.prompt:
            spans = with_prompt(spans, self.spec.prompt)
        rows = self.tokenizer.rows(spans)
        if self.start_token is not None:
            rows = away_from_first_position(rows, self.start_token)
        return without_unseen_tokens(rows) if self.is_causal else rows
