"""Finding the word that a sentence means: by offsets, tags, brackets or a word column."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from anchorlens.datasets.columns import SIDES
from anchorlens.datasets.offsets import Span, Unit, doubt_about, find_unit, given_spans, is_form, stated_word
from anchorlens.datasets.tags import Tagged, has_tag, remove_tags
from anchorlens.errors import AnchorlensError
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.targets import occurrences, only_usages
from anchorlens.text.usage import MAX_CHARACTERS, Usage, read_marks

# How a target was found, as the user is told.
OFFSETS = "offsets"
TAGS = "tags, which are removed"
BRACKETS = "brackets"
WORD_COLUMN = "the word column"
SHARED_WORD = "the word that the sentences share"

_VISIBLE = regex.compile(r"[^\p{C}\p{Z}\p{M}\ufffd]")  # tokenizers drop the rest


class Target(NamedTuple):
    usage: Usage
    found_by: str
    against_offsets: bool = False

    def doubt(self, word: str, language: Language = ENGLISH) -> str | None:
        if self.against_offsets:
            return f"Its offsets and its tags disagree. The tagged word, “{self.usage.word[:40]}”, is scored."
        if self.usage.more and self.found_by == TAGS and " " not in word:
            return "It tags several words. They are scored as the parts of one."
        return doubt_about(self.usage, word, by_offsets=self.found_by == OFFSETS, language=language)


@dataclass(frozen=True)
class TargetFinder:
    """A file's habits. With `marks_by_tags`, brackets are text; without, a tag may be mere emphasis."""

    unit: Unit
    marks_by_tags: bool
    language: Language = ENGLISH

    @classmethod
    def for_rows(cls, rows: Sequence[Mapping[str, str]], language: Language = ENGLISH) -> "TargetFinder":
        """Each row has its cells by role."""
        sentences = [row.get(f"sentence{side}", "")[:MAX_CHARACTERS] for row in rows for side in SIDES]
        bracketed = sum("[" in text for text in sentences)
        only_tagged = sum("[" not in text and has_tag(text) for text in sentences)
        return cls(find_unit(rows), only_tagged > bracketed, language)

    def find(self, row: Mapping[str, str]) -> list[Target]:
        """A row's two targets. White space around a sentence is dropped."""
        found: list[Target | str] = []
        for side in SIDES:
            try:
                found.append(self.in_sentence(row, side))
            except AnchorlensError as error:
                raise AnchorlensError(f"Sentence {side}: {error}") from None
        targets = _with_shared_word(found, self.language)
        if not all(_VISIBLE.search(target.usage.word) for target in targets):
            raise AnchorlensError("A marked word has no visible character.")
        return [target._replace(usage=trimmed(target.usage)) for target in targets]

    def in_sentence(self, row: Mapping[str, str], side: str) -> Target | str:
        """The text as it was typed, if only the other sentence can say which word is meant."""
        text = row[f"sentence{side}"]
        word = stated_word(row, side)
        _check_text(text)
        if spans := given_spans(row, side, self.unit):
            return self._at_offsets(text, spans)
        if self.marks_by_tags and (tagged := _by_tags(text, word, self.language)):
            return tagged
        if word:
            return _by_word(text, word, self.language)
        return _by_marks(text, self.language) or text

    def _at_offsets(self, written: str, spans: list[Span]) -> Target:
        """Offsets may count a tag's characters or not. Either way, a tag around the target is removed."""
        text, tags = remove_tags(written)
        for tag in tags:
            if spans[0] == (tag.start, tag.end):
                return _in_parts(text, spans, OFFSETS)
        for tag in tags:
            if tag.written_start <= spans[0].start and spans[0].end <= tag.written_end:
                return _in_parts(text, _tagged_spans(tags, spans), OFFSETS)
        if tags and self.marks_by_tags:
            return Target(Usage(text, tags[0].start, tags[0].end), TAGS, against_offsets=True)
        return _in_parts(written, spans, OFFSETS)


def _check_text(text: str) -> None:
    if not text.strip():
        raise AnchorlensError("The sentence is empty.")
    if len(text) > MAX_CHARACTERS:
        raise AnchorlensError(f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    if re.search("[\ud800-\udfff]", text):
        raise AnchorlensError(
            "The sentence holds bytes that are not valid Unicode. Save it as UTF-8, or give its --encoding."
        )


def _in_parts(text: str, spans: list[Span], found_by: str) -> Target:
    """Parts with only white space between them are one."""
    parts = [(spans[0].start, spans[0].end)]
    for start, end in spans[1:]:
        if text[parts[-1][1] : start].strip():
            parts.append((start, end))
        else:
            parts[-1] = (parts[-1][0], max(parts[-1][1], end))
    return Target(Usage(text, *parts[0], tuple(parts[1:])), found_by)


def _tagged_spans(tags: Sequence[Tagged], spans: list[Span]) -> list[Span]:
    """The tagged words that hold these spans of the text as it was written."""
    holding = [
        tag for tag in tags if any(tag.written_start <= start and end <= tag.written_end for start, end in spans)
    ]
    return [Span(tag.start, tag.end) for tag in holding]


def _by_tags(written: str, word: str, language: Language) -> Target | None:
    text, tags = remove_tags(written)
    usages = [Usage(text, tag.start, tag.end) for tag in tags]
    if not usages:
        return None
    if word and " " not in word:
        exact = [usage for usage in usages if usage.word.casefold() == word.casefold()]
        usages = exact or [usage for usage in usages if is_form(usage.word, word, language)] or usages
    if len(usages) > 1 and len({usage.word.casefold() for usage in usages}) == 1:
        raise AnchorlensError(f"It tags “{usages[0].word[:40]}” {len(usages)} times. Tag one of them.")
    return _in_parts(text, [Span(usage.start, usage.end) for usage in usages], TAGS)


def _by_marks(text: str, language: Language) -> Target | None:
    try:
        marked = read_marks(text)
    except AnchorlensError:
        if not has_tag(text):
            raise
        marked = text
    if isinstance(marked, Usage):
        return Target(marked, BRACKETS)
    return _by_tags(marked, "", language)


def _by_word(written: str, word: str, language: Language) -> Target:
    """Brackets or tags around something else, such as [sic], are part of the sentence."""
    try:
        marked = read_marks(written)
    except AnchorlensError:
        marked = written
    if isinstance(marked, Usage) and is_form(marked.word, word, language):
        return Target(marked, BRACKETS)
    text = marked if isinstance(marked, str) else written
    tagged = _by_tags(text, word, language)
    if tagged and is_form(tagged.usage.word, word, language):
        return tagged
    places = occurrences(word, text, language)
    if len(places) == 1:
        return Target(places[0], WORD_COLUMN)
    if not places and isinstance(marked, Usage):
        return Target(marked, BRACKETS)
    if not places and tagged:
        return tagged
    cause = f"“{word[:40]}” {len(places)} times" if places else f"no form of “{word[:40]}”"
    raise AnchorlensError(f"It has {cause}. Put brackets around the word, or give offsets.")


def _with_shared_word(found: list[Target | str], language: Language) -> list[Target]:
    targets = [target for target in found if isinstance(target, Target)]
    if len(targets) == len(found):
        return targets
    usages = only_usages([target.usage if isinstance(target, Target) else target for target in found], language)
    return [
        target if isinstance(target, Target) else Target(usage, SHARED_WORD)
        for target, usage in zip(found, usages, strict=True)
    ]


def trimmed(usage: Usage) -> Usage:
    word = usage.word.strip()
    indent = len(usage.text) - len(usage.text.lstrip())
    start = usage.start + usage.word.index(word) - indent
    more = tuple((first - indent, min(last, len(usage.text.rstrip())) - indent) for first, last in usage.more)
    return Usage(usage.text.strip(), start, start + len(word), more)
