"""A task is a set of examples, each a label on one span or on a pair of spans (Tenney et al. 2019)."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from anchorlens.io.downloads import DataFile, Dataset
from anchorlens.text.usage import Usage

# The most examples in each split. They keep a task to a few minutes on a laptop.
MAX_TRAIN = 2500
MAX_DEV = 400
MAX_TEST = 1500


class Example(NamedTuple):
    """Examples of one `source`, such as a document, are not independent. They stay in one split."""

    spans: tuple[Usage, ...]
    label: str
    source: str


class Splits(NamedTuple):
    train: list[Example]
    dev: list[Example]
    test: list[Example]


@dataclass(frozen=True)
class Task(Dataset):
    """`read` takes the text of each file, in order. `question` says what is labelled."""

    question: str
    read: Callable[..., Splits]

    def load(self) -> Splits:
        """A fixed sample of each split, fetched first if it is absent."""
        train, dev, test = self.read(*(file.fetch().read_text(encoding="utf-8") for file in self.files))
        return Splits(shuffled(train)[:MAX_TRAIN], shuffled(dev)[:MAX_DEV], shuffled(test)[:MAX_TEST])


def task_files(folder: str, url: str, digests: dict[str, str]) -> tuple[DataFile, ...]:
    return tuple(DataFile(f"tasks/{folder}/{name}", digest, (f"{url}/{name}",)) for name, digest in digests.items())


def shuffled(examples: Iterable[Example]) -> list[Example]:
    """In an order that is arbitrary but the same everywhere, with each source's examples together."""
    return sorted(examples, key=lambda example: hashlib.sha256(example.source.encode()).digest())


def set_aside(examples: Sequence[Example], share: float) -> tuple[list[Example], list[Example]]:
    """The examples that remain, and those of a share of the sources."""
    sources = list(dict.fromkeys(example.source for example in shuffled(examples)))
    aside = set(sources[: round(share * len(sources))])
    remaining = [example for example in examples if example.source not in aside]
    return remaining, [example for example in examples if example.source in aside]


def whole(text: str) -> Usage:
    return Usage(text, 0, len(text))


def span_at(text: str, start: int, words: str) -> Usage:
    if not text.startswith(words, start):
        raise ValueError(f"{words!r} is not at character {start} of its text.")
    return Usage(text, start, start + len(words))


def token_span(tokens: Sequence[str], first: int, last: int) -> Usage:
    """The tokens from `first` to `last`, in their sentence written with spaces."""
    start = sum(len(token) + 1 for token in tokens[:first])
    return span_at(" ".join(tokens), start, " ".join(tokens[first : last + 1]))
