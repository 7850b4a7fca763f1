"""Rewriting texts before a model sees them: marking the word with a template, and giving a text twice."""

import numpy as np

from anchorlens.encoders.tokens import Spans
from anchorlens.errors import AnchorlensError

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
