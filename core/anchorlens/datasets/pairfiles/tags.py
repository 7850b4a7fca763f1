"""Tags that mark a target, such as <b>play</b>."""

import re
from typing import NamedTuple

TAG_NAMES = ("b", "strong", "em", "u", "mark", "t", "w", "word", "target", "tgt", "head")

_TAG = re.compile(rf"<(?P<name>{'|'.join(TAG_NAMES)})(?: [^<>]*+)?>(?P<inside>[^<>]++)</(?P=name)>", re.IGNORECASE)


class Tagged(NamedTuple):
    """A tagged word: its place in the text without tags, and the place of it and its tags as they were written."""

    start: int
    end: int
    written_start: int
    written_end: int


def has_tag(text: str) -> bool:
    return _TAG.search(text) is not None


def remove_tags(written: str) -> tuple[str, list[Tagged]]:
    """The text without its tags or the spaces inside them, and the words that they held."""
    text = ""
    tagged = []
    done = 0
    for match in _TAG.finditer(written):
        text += written[done : match.start()]
        if match["name"] == "word" and text.endswith("  "):  # AM2iCo puts a second space before each tag
            text = text[:-1]
        word = match["inside"].strip()
        if word:
            tagged.append(Tagged(len(text), len(text) + len(word), *match.span()))
        text += word
        done = match.end()
    return text + written[done:], tagged
