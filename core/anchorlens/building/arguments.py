"""From the arguments of `anchorlens.build` to a request."""

import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from anchorlens.building.pipeline import BuildRequest
from anchorlens.errors import AnchorlensError
from anchorlens.utils.arguments import as_path, check_text, wrong_type


def checked_request(
    model: Any,
    out: Any,
    corpus: Any,
    guide: Any,
    language: Any,
    size: Any,
    layers: Any,
    echo: Any,
    template: Any,
    device: Any,
    dtype: Any,
) -> BuildRequest:
    check_text(size, "The size")
    check_text(device, "The device")
    check_text(dtype, "The number type")
    if language is not None:
        check_text(language, "The language")
    if template is not None:
        check_text(template, "The template")
    if echo is not None and not isinstance(echo, bool):
        raise wrong_type("echo", "True, False or None", echo)
    return BuildRequest(
        model=_name(model, "The model"),
        out=as_path(out, "The bundle's folder"),
        corpus=_corpus(corpus),
        guides=_guides(guide),
        language=language,
        size=size,
        layers=_layers(layers),
        echo=echo,
        template=template,
        device=device,
        dtype=dtype,
        command="anchorlens.build",
    )


def _name(given: Any, what: str) -> str:
    """A hub name, a glob or a path, as text."""
    path = as_path(given, what)
    name = os.fspath(given)
    return str(path) if name.startswith("~") else name


def _corpus(given: Any) -> list[str]:
    if given is None:
        return []
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [_name(given, "The corpus")]
    return [_name(part, "A part of the corpus") for part in given]


def _guides(given: Any) -> dict[str, str]:
    """A lone source is named `own`, unless it says `NAME=SOURCE` or needs no file."""
    if given is None:
        return {}
    if isinstance(given, Mapping):
        return {str(name).lower(): _name(source, "A guide") for name, source in given.items()}
    source = _name(given, "The guide")
    name, equals, named_source = source.partition("=")
    if equals and name.isidentifier():
        return {name.lower(): named_source}
    if source in ("model", "corpus"):
        return {source: source}
    if source.startswith("topics:"):
        return {"topics": source}
    return {"own": source}


def _layers(given: Any) -> tuple[int, ...] | None:
    if given is None:
        return None
    layers = list(given) if isinstance(given, Iterable) else [given]
    if not layers or not all(isinstance(layer, Integral) for layer in layers):
        raise AnchorlensError(f"layers is {given!r}; it must be whole numbers, such as range(7, 13).")
    return tuple(sorted({int(layer) for layer in layers}))
