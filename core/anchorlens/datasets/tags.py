"""Tags that mark a target, such as <b>play</b>."""

import re
from collections import Counter
from typing import NamedTuple

TARGET_TAGS = ("b", "strong", "em", "u", "mark", "t", "w", "word", "target", "tgt", "head")
STYLE_TAGS = ("i", "span", "font", "a")  # these mark the target only where no other tag does
LAYOUT_TAGS = ("p", "div", "sub", "sup", "small")

_TAG = re.compile(rf"<(/?)({'|'.join(TARGET_TAGS + STYLE_TAGS + LAYOUT_TAGS)})(?: [^<>]*+|/)?>", re.IGNORECASE)


class Tagged(NamedTuple):
    """A tagged word: its place in the text without tags, and the place of it and its tags as they were written."""

    start: int
    end: int
    written_start: int
    written_end: int


def has_tag(text: str) -> bool:
    return bool(remove_tags(text)[1])


def remove_tags(written: str) -> tuple[str, list[Tagged]]:
    """The text without its tags or the spaces inside them, and the words that they held. Nested tags count once."""
    if "</" in written:
        for marking in (TARGET_TAGS, STYLE_TAGS):
            text, tagged = _without_tags(written, marking)
            if tagged:
                return text, tagged
    return written, []


def _without_tags(written: str, marking: tuple[str, ...]) -> tuple[str, list[Tagged]]:
    text = ""
    tagged = []
    opening = None
    start = 0
    done = 0
    tags = list(_TAG.finditer(written))
    closed = Counter(tag[2].lower() for tag in tags if tag[1])
    opened = Counter(tag[2].lower() for tag in tags if not tag[1])
    for tag in tags:
        is_closing, name = bool(tag[1]), tag[2].lower()
        if not (opened[name] and closed[name]):  # a stray one is text
            continue
        text += written[done : tag.start()]
        done = tag.end()
        if opening is None and name in marking and not is_closing:
            if name == "word" and text.endswith("  "):  # AM2iCo puts a second space before each tag
                text = text[:-1]
            opening, start = tag, len(text)
        elif opening and is_closing and name == opening[2].lower():
            text = text[:start] + text[start:].strip()
            if len(text) > start:
                tagged.append(Tagged(start, len(text), opening.start(), tag.end()))
            opening = None
    return text + written[done:], tagged
