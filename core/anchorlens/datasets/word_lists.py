"""A list of words to rank, as people type or save one."""

import re

from anchorlens.datasets.pairfiles.words import stated_word
from anchorlens.errors import AnchorlensError

MAX_WORDS = 5_000


def read_word_list(text: str, limit: int = MAX_WORDS) -> list[str]:
    """One word a line or between commas, each once. A line may be a # remark, and plane_nn stands for plane."""
    words: dict[str, str] = {}
    for line in text.splitlines():
        if line.lstrip().startswith("#"):
            continue
        for typed in re.split("[,;，、]", line.strip().partition("\t")[0]):
            if word := stated_word({"word": typed}, "1"):
                words.setdefault(word.casefold(), word)
    if not words:
        raise AnchorlensError("The list of words is empty. Give one word a line.")
    if len(words) > limit:
        raise AnchorlensError(f"The list has {len(words):,} words, and the limit is {limit:,}.")
    return list(words.values())
