"""Judging whether a span holds a whole word, and the word that its row names."""

import re
import unicodedata
from collections.abc import Mapping

import regex

from anchorlens.text.forms import forms_of
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.usage import Usage
from anchorlens.text.words import words_of

ENGLISH_SHARE = 0.85  # of a sentence's words that the English dictionary must know

_POS_SUFFIX = re.compile(r"(.+?)(?:_(nn|vb|jj|rb|noun|verb|adj|adv|NOUN|VERB|ADJ|ADV)|\.([nvar]))")
# Other scripts have no spaces, or join small words to the next, so a span may rightly end between two letters.
_INSIDE_A_WORD = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}][\p{Latin}\p{Cyrillic}\p{Greek}\p{Mn}]")
_MARKS = regex.compile(r"[\p{Mn}\u0640]")  # the last stretches an Arabic word


def stated_word(row: Mapping[str, str], side: str) -> str:
    """The word that a row names for one sentence, without a part of speech such as that of bark_nn."""
    word = _word_cell(row, side)
    if match := _POS_SUFFIX.fullmatch(word):
        word = match[1]
    return word.replace("_", " ")


def stated_pos(row: Mapping[str, str]) -> str:
    if written := row.get("pos", "").strip():
        return written
    if match := _POS_SUFFIX.fullmatch(_word_cell(row, "1")):
        return match[2] or match[3]
    return ""


def _word_cell(row: Mapping[str, str], side: str) -> str:
    return row.get(f"word{side}", "").strip() or row.get("word", "").strip()


def _folded(text: str) -> str:
    """In lower case, without accents and vowel marks."""
    if text.isascii():
        return text.lower()
    return _MARKS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def is_form(found: str, word: str, language: Language = ENGLISH) -> bool:
    found_letters = _folded(found)
    word_letters = _folded(word)
    if found_letters[:3] == word_letters[:3]:
        return True
    if not word_letters.isascii() and word_letters in found_letters:  # with a clitic in front, say
        return True
    return bool(forms_of(found, language) & forms_of(word, language))


def is_word_boundary(text: str, index: int) -> bool:
    return index == 0 or not _INSIDE_A_WORD.match(text, index - 1)


def doubt_about(usage: Usage, word: str, by_offsets: bool, language: Language = ENGLISH) -> str | None:
    """Offsets are often off by one, so a span that does not look like the stated word is named."""
    found = usage.word[:40]
    is_the_word = usage.word.casefold() == word.casefold()
    cut_before = not is_word_boundary(usage.text, usage.start)
    cut_after = not is_word_boundary(usage.text, usage.end) and not is_the_word
    if (by_offsets or (word and not is_the_word)) and (cut_before or cut_after):
        return f"It marks “{found}”, which cuts a word in two. It is scored as marked."
    if not word or is_the_word or is_form(usage.word, word, language):
        return None
    # Only in English are the irregular forms all known, and a pair in two languages names the word of only one.
    if _is_beside(usage, word) or (language == ENGLISH and word.isascii() and _is_english(usage.text)):
        return f"It marks “{found}”, which may not be a form of “{word[:40]}”. It is scored as marked."
    return None


def _is_beside(usage: Usage, word: str) -> bool:
    """Whether the word overlaps the span, or stands right next to it."""
    reach = len(word) + 1
    nearby = usage.text[max(0, usage.start - reach) : usage.end + reach]
    return _folded(word) in _folded(nearby)


def _is_english(text: str) -> bool:
    import simplemma

    words = [word for word in words_of(text[:1000]) if word.isalpha() and not word[0].isupper()]
    known = sum(word.isascii() and simplemma.is_known(word, lang="en") for word in words)
    return known >= ENGLISH_SHARE * len(words)
