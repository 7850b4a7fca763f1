"""Rewriting texts before a model sees them: marking the word, giving a text twice, and a prompt."""

import json
from pathlib import Path

import numpy as np

from anchorlens.encoders.tokens import Spans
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
