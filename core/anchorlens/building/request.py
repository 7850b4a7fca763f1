"""The one record of what to build, which the commands, the lens and the Build page all fill in."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from anchorlens.arguments import as_path
from anchorlens.building.guides import default_guides, with_named_topics
from anchorlens.datasets.corpora import CORPORA, open_corpus
from anchorlens.datasets.corpus import AS_DETECTED, Reading
from anchorlens.encoders.spec import checked_layer_list
from anchorlens.errors import AnchorlensError
from anchorlens.text.languages import ENGLISH, get_language, guess_language

BASE_OPERATIONS_A_TOKEN = 170e6  # roberta-base's
MIN_TOKEN_SHARE = 0.8  # a large model takes longer instead, since it needs more anchors and not fewer
MAX_TOKEN_SHARE = 2.0


@dataclass(frozen=True)
class Size:
    """`corpus` is the default for English, and `tokens` the budget for a model like roberta-base."""

    corpus: str
    words: int
    tokens: int

    def tokens_for(self, operations_a_token: float) -> int:
        """It follows the model's arithmetic and not this machine's speed, so a resumed build gets the same."""
        share = BASE_OPERATIONS_A_TOKEN / operations_a_token
        share = min(max(share, MIN_TOKEN_SHARE), MAX_TOKEN_SHARE)
        return int(round(self.tokens * share, -3))


SIZES = {
    "quick": Size("gensim-sample", words=6_000, tokens=50_000),
    "full": Size("wikipedia", words=30_500, tokens=550_000),
}


class BuildRequest(Struct, frozen=True, omit_defaults=True):
    """What a user asked for. Whatever is empty or None is chosen for them.

    `anchors` names a finished run or a bundle, which is fitted in place of a new extraction from `model`. A new run is
    kept in `run`. The bundle opens with `recipe`, and is scored on `benchmarks`.
    """

    out: str
    model: str = ""
    anchors: str = ""
    corpus: tuple[str, ...] = ()
    reading: Reading = AS_DETECTED
    language: str | None = None
    size: str = "quick"
    words: int | None = None
    max_tokens: int | None = None
    layers: tuple[int, ...] | None = None
    echo: bool | None = None
    template: str | None = None
    run: str | None = None
    guides: dict[str, str] = {}
    terms: dict[str, str] = {}
    recipe: str | None = None
    keep: int = 10_000
    maps: bool = True
    benchmarks: tuple[str, ...] = ()
    device: str = "auto"
    dtype: str = "auto"
    command: str = ""


def with_choices(request: BuildRequest) -> BuildRequest:
    """With all that can be chosen before the model is loaded. The number of tokens waits for that."""
    if request.size not in SIZES:
        raise AnchorlensError(f"There is no size {request.size!r}. Use {' or '.join(SIZES)}.")
    for name in request.guides:
        if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,39}", name):
            raise AnchorlensError(
                f"{name!r} cannot name a guide. Use up to 40 letters, digits, dots, dashes or underscores."
            )
    if unknown := request.terms.keys() - request.guides.keys():
        raise AnchorlensError(f"--terms names {min(unknown)}, which is not one of the guides.")
    if request.anchors:
        return replace(request, guides=with_named_topics(request.guides))
    size = SIZES[request.size]
    corpus = request.corpus or (size.corpus,)
    is_built_in = all(name in CORPORA and not Path(name).exists() for name in corpus)
    if request.language is not None:
        language = get_language(request.language)
    else:
        language = ENGLISH if is_built_in else guess_language(open_corpus(corpus, request.reading).sentences())
    if is_built_in and language != ENGLISH:
        raise AnchorlensError(f"The built-in corpora are English. Give a corpus in {language.name}.")
    guides = with_named_topics(request.guides) or default_guides(language)
    return replace(request, corpus=corpus, language=language.code, words=request.words or size.words, guides=guides)


def from_arguments(model: Any, out: Any, corpus: Any, guide: Any, layers: Any, **others: Any) -> BuildRequest:
    """From the arguments of `anchorlens.build`."""
    fields = {"model": _name(model, "The model"), "out": str(as_path(out, "The bundle's folder"))}
    given = {"corpus": _corpus(corpus), "guides": _guides(guide), "layers": checked_layer_list(layers)}
    try:
        return msgspec.convert(fields | given | others | {"command": "anchorlens.build"}, BuildRequest)
    except msgspec.ValidationError as error:
        raise AnchorlensError(f"An argument has the wrong type. {str(error).replace('$.', '')}.") from None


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
