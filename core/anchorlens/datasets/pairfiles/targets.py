"""Finding a row's two usages: by offsets, token numbers, brackets or a word column."""

import re
from collections.abc import Mapping

import regex

from anchorlens.errors import AnchorlensError
from anchorlens.text.forms import forms_of
from anchorlens.text.targets import occurrences, only_usages
from anchorlens.text.usage import MAX_CHARACTERS, Usage, read_marks
from anchorlens.utils.spreadsheet import as_number

_VISIBLE = regex.compile(r"[^\p{C}\p{Z}\p{M}\ufffd]")  # tokenizers drop the rest


def find_usages(row: Mapping[str, str]) -> list[Usage]:
    """`row` has the cells by role. White space around a sentence is dropped."""
    found: list[Usage | str] = []
    for side in "12":
        try:
            found.append(_usage(row, side))
        except AnchorlensError as error:
            raise AnchorlensError(f"Sentence {side}: {error}") from None
    usages = [u for u in found if isinstance(u, Usage)]
    usages = usages if len(usages) == 2 else only_usages(found)
    if not all(_VISIBLE.search(usage.word) for usage in usages):
        raise AnchorlensError("A marked word has no visible character.")
    return [_trimmed(usage) for usage in usages]


def stated_word(row: Mapping[str, str], side: str) -> str:
    return (row.get(f"word{side}", "").strip() or row.get("word", "").strip()).replace("_", " ")


def doubt_about(usage: Usage, word: str) -> str | None:
    """Offsets are often off by one, so a span that does not look like the stated word is named."""
    left, found, right = usage.parts
    if not word or found.casefold() == word.casefold():
        return None
    inside = any(re.fullmatch("[A-Za-z]{2}", edge) for edge in (left[-1:] + found[0], found[-1] + right[:1]))
    if inside or not _is_form(found, word):
        return f"It marks “{found[:40]}”, which may not be a form of “{word[:40]}”. It is scored as marked."
    return None


def _is_form(found: str, word: str) -> bool:
    return found[:3].casefold() == word[:3].casefold() or bool(forms_of(found) & forms_of(word))


def _trimmed(usage: Usage) -> Usage:
    left, word, _ = usage.parts
    start = len((left + word[: len(word) - len(word.lstrip())]).lstrip())
    return Usage(usage.text.strip(), start, start + len(word.strip()))


def _usage(row: Mapping[str, str], side: str) -> Usage | str:
    """A string, as typed, if only the other sentence can say which word is meant."""
    text = row[f"sentence{side}"]
    word = stated_word(row, side)
    _check_text(text)
    if span := _span(row, side, text):
        return Usage(text, *span)
    try:
        marked = read_marks(text)
    except AnchorlensError:
        if not word:
            raise
        marked = text
    if not word:
        return marked if isinstance(marked, Usage) else text
    if isinstance(marked, Usage) and _is_form(marked.word, word):
        return marked
    # Brackets around something else, such as [sic], are part of the sentence.
    places = occurrences(word, marked if isinstance(marked, str) else text)
    if len(places) == 1:
        return places[0]
    if not places and isinstance(marked, Usage):
        return marked
    cause = f"“{word[:40]}” {len(places)} times" if places else f"no form of “{word[:40]}”"
    raise AnchorlensError(f"It has {cause}. Put brackets around the word, or give offsets.")


def _check_text(text: str) -> None:
    if not text.strip():
        raise AnchorlensError("The sentence is empty.")
    if len(text) > MAX_CHARACTERS:
        raise AnchorlensError(f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    if re.search("[\ud800-\udfff]", text):
        raise AnchorlensError("The sentence holds bytes that are not valid Unicode. Save it as UTF-8.")


def _span(row: Mapping[str, str], side: str, text: str) -> tuple[int, int] | None:
    if match := re.fullmatch(r"(\d{1,6})-(\d{1,6})", row.get("tokens", "").strip()):
        tokens, index = list(re.finditer(r"\S+", text)), int(match[int(side)])
        if index >= len(tokens):
            raise AnchorlensError(f"It has no token {index}; it has {len(tokens)}, counted from 0.")
        return tokens[index].span()
    given = [row.get(f"{end}{side}", "").strip() for end in ("start", "end")]
    if written := row.get(f"range{side}", "").strip():
        given = re.findall(r"\d+", written)
        if len(given) != 2:
            raise AnchorlensError(f"The range “{written[:40]}” is not one stretch of the text, such as 12-17.")
    if not any(given):
        return None
    start, end = map(as_number, given)
    if start is None or end is None or start % 1 or end % 1:
        raise AnchorlensError(f"The offsets “{given[0][:20]}” and “{given[1][:20]}” are not two whole numbers.")
    return int(start), int(end)
