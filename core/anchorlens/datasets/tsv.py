"""What the readers of tab-separated benchmarks share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from anchorlens.errors import AnchorlensError
from anchorlens.text.usage import Usage


def tsv_rows(data: bytes) -> list[list[str]]:
    """Each line's fields. Quotation marks are text."""
    text = data.decode("utf-8-sig").rstrip("\r\n")
    return [line.split("\t") for line in re.split(r"\r?\n", text)]


@contextmanager
def errors_at(title: str, line: int) -> Iterator[None]:
    """Name the dataset and the line in any error."""
    try:
        yield
    except (ValueError, LookupError) as error:
        raise AnchorlensError(f"{title}, line {line}, cannot be read: {error}") from error


def tagged_usage(context: str, tag: str, word: str) -> Usage:
    """The usage of the tagged `word`, in the text without its tags or the spaces inside them."""
    parts = re.split(rf"<{tag}> *(.*?) *</{tag}>", context)  # the odd parts were inside tags
    for index in range(1, len(parts), 2):
        if parts[index].lower() == word.lower():
            start = len("".join(parts[:index]))
            return Usage("".join(parts), start, start + len(parts[index]))
    raise ValueError(f"no <{tag}> tag holds {word!r}.")


def token_usage(text: str, index: int) -> Usage:
    """The usage of a text's token at `index`, counted from 0 and split at white space."""
    tokens = list(re.finditer(r"\S+", text))
    if index >= len(tokens):
        raise ValueError(f"it points at token {index} of {len(tokens)}.")
    return Usage(text, *tokens[index].span())
